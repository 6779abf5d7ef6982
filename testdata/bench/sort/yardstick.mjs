import { eachLine, write } from "../plain.mjs";
import { below, letters, pick, scaled } from "../random.mjs";

export function input() {
  const teams = Array.from({ length: 100 }, () => letters(4 + below(5), 97));
  return { file: "in.csv", row: (i) => `${i},${pick(teams)},${scaled(below(100000), 2)}` };
}

export function port() {
  const results = [];
  eachLine("in.csv", (line) => {
    const f = line.split(",");
    if (results.push({ id: +f[0], team: f[1], score: +f[2] }) < 10000) return;
    results.sort((a, b) => (a.team < b.team ? -1 : a.team > b.team ? 1 : b.score - a.score || a.id - b.id));
    for (const { id, team, score } of results) write(`${id},"${team}",${score}`);
    results.length = 0;
  });
}
