import assert from "node:assert/strict";
import { test } from "node:test";
import { encoding, Recoder } from "../formats/recoding.mjs";

/** Converts bytes one at a time. */
function convert(from, to, hex) {
  const recoder = new Recoder(from, to);
  const bytes = [...Buffer.from(hex, "hex").toString("latin1")].map((byte) => recoder.push(byte)).join("") + recoder.end();
  return Buffer.from(bytes, "latin1").toString("hex");
}

test("the order of bytes and the BOM are those of glibc's iconv", () => {
  const written = { "UTF-16": "fffee900", "UTF-32": "fffe0000e9000000", "UCS-2": "e900", "UCS-4": "000000e9", "UTF-16BE": "00e9", "ISO-8859-1": "e9" };
  for (const [name, hex] of Object.entries(written)) assert.equal(convert("UTF-8", name, "c3a9"), hex, name);
  for (const [name, hex] of [...Object.entries(written), ["UTF-16", "e900"], ["UTF-16", "feff00e9"], ["UTF-32", "e9000000"], ["UTF-32", "0000feff000000e9"]]) {
    assert.equal(convert(name, "UTF-8", hex), "c3a9", `${name} ${hex}`);
  }
  assert.equal(convert("UTF-16LE", "UTF-8", "fffefdff"), "efbbbfefbfbd");
});

test("CharacterTransform substitutes nothing", () => {
  for (const to of ["ISO-8859-1", "ASCII", "Shift_JIS"]) assert.throws(() => convert("UTF-8", to, "41e282ac"), /the character "€", which .* lacks/);
  for (const [from, hex] of [["UTF-8", "41e941"], ["UTF-8", "c3"], ["ASCII", "e9"], ["UTF-16", "41"], ["UTF-16BE", "dc00"], ["Shift_JIS", "8120"]]) {
    assert.throws(() => convert(from, "UTF-8", hex), /is not valid/, `${from} ${hex}`);
  }
});

test("a sink goes on past the characters that its encoding lacks, with one warning", () => {
  const [logged, written] = [[], []];
  const app = { host: { log: (line) => logged.push(line) } };
  const sink = encoding(app, { write: (bytes) => written.push(...bytes), close() {} }, "ISO-8859-1");
  const bytes = Buffer.from("€é€");
  sink.write(bytes, bytes.length);
  sink.close();
  assert.equal(Buffer.from(written).toString("latin1"), "?é?");
  assert.equal(logged.length, 1);
});
