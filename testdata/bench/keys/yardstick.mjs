import { eachLine, write } from "../plain.mjs";
import { below, letters, pick } from "../random.mjs";

export function input() {
  const depots = Array.from({ length: 60 }, () => letters(3, 65));
  return { file: "in.csv", row: () => `${pick(depots)},${pick(depots)},${below(3)},${below(20000)}` };
}

export function port() {
  const loads = new Map();
  eachLine("in.csv", (line) => {
    const f = line.split(",");
    const lane = `"${f[0]}","${f[1]}",${f[2]}`;
    let load = loads.get(lane);
    if (!load) loads.set(lane, (load = { parcels: 0, grams: 0 }));
    load.parcels++;
    load.grams += +f[3];
    if (load.grams <= 50000) return;
    write(`${lane},${load.parcels},${load.grams}`);
    loads.delete(lane);
  });
}
