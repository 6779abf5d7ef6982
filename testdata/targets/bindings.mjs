export function com_acme_checksum(text) {
  if (text === "bad") throw new Error("no checksum");
  return text.length;
}
