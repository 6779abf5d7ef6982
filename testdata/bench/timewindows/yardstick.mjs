import { eachLine, float, write } from "../plain.mjs";
import { below, scaled, START_MILLIS } from "../random.mjs";

export function input() {
  let millis = START_MILLIS;
  return { file: "in.csv", row: () => `${below(1000)},${(millis += below(20))},${scaled(below(100000), 2)}` };
}

export function port() {
  const sensors = new Map();
  eachLine("in.csv", (line) => {
    const f = line.split(",");
    const millis = +f[1];
    let readings = sensors.get(f[0]);
    if (!readings) sensors.set(f[0], (readings = []));
    readings.push({ millis, level: +f[2] });
    while (millis - readings[0].millis > 300000) readings.shift();
    let high = -Infinity;
    for (const { level } of readings) high = Math.max(high, level);
    write(`${f[0]},${f[1]},${readings.length},${float(high)}`);
  });
}
