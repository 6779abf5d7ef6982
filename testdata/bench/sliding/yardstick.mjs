import { eachLine, float, write } from "../plain.mjs";
import { below, scaled, START_MILLIS } from "../random.mjs";

export function input() {
  let millis = START_MILLIS;
  return { file: "in.csv", row: () => `${below(1000)},${(millis += below(20))},${scaled(below(100000), 2)}` };
}

export function port() {
  const levels = [];
  let count = 0;
  eachLine("in.csv", (line) => {
    const f = line.split(",");
    levels.push(+f[2]);
    if (++count % 200 > 0 || count < 20000) return;
    levels.splice(0, levels.length - 20000);
    let total = 0, low = Infinity, high = -Infinity;
    for (const level of levels) {
      total += level;
      if (level < low) low = level;
      if (level > high) high = level;
    }
    write(`${f[1]},${float(total)},${float(low)},${float(high)}`);
  });
}
