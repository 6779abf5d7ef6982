import { eachChunk, writeBytes } from "../plain.mjs";
import { below, pick } from "../random.mjs";

export function input() {
  const alphabets = ["abcdefghiklmnoprstu", "abcdeilmnorstuéèäöü", "абвгдеиклмнопрст"].map((alphabet) => [...alphabet]);
  const words = Array.from({ length: 3000 }, (_, i) => Array.from({ length: 3 + below(6) }, () => pick(alphabets[i % 3])).join(""));
  return {
    file: "in.csv",
    row: (i) => Buffer.from(`${i},"${pick(words)}","${Array.from({ length: 3 + below(8) }, () => pick(words)).join(" ")}"`).toString("latin1"),
  };
}

export function port() {
  const decoder = new TextDecoder();
  let rest = "";
  eachChunk("in.csv", (chunk) => {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = lines.pop();
    let digests = "";
    for (const line of lines) {
      const f = line.split(",");
      const message = f[2].slice(1, -1);
      digests += `${f[0]},${f[1].toUpperCase()},${message.length},${message.split(" ").length},"${message.slice(0, 12)}"\n`;
    }
    writeBytes(digests);
  });
}
