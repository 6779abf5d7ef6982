import { eachLine, write } from "../plain.mjs";
import { below, letters, pick, skewed } from "../random.mjs";

export function input() {
  const vocabulary = Array.from({ length: 50000 }, () => letters(2 + below(8), 97));
  return {
    file: "in.txt",
    row() {
      const words = Array.from({ length: 4 + below(10) }, () => vocabulary[skewed(vocabulary.length)] + (below(9) ? "" : ","));
      const text = words.join(" ");
      return text[0].toUpperCase() + text.slice(1) + pick([".", ".", ".", "!", "?", ";"]);
    },
  };
}

export function port() {
  const seen = new Map();
  eachLine("in.txt", (line) => {
    for (const word of line.toLowerCase().split(/[ ,.;!?]+/)) {
      if (word) seen.set(word, (seen.get(word) ?? 0) + 1);
    }
  });
  for (const word of [...seen.keys()].sort()) write(`"${word}",${seen.get(word)}`);
}
