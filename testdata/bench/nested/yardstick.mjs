import { eachLine, write } from "../plain.mjs";
import { below, letters, pick } from "../random.mjs";

export function input() {
  const sites = Array.from({ length: 50 }, () => letters(6, 97));
  return { file: "in.csv", row: () => `${pick(sites)},${below(40)},[${Array.from({ length: 1 + below(6) }, () => below(10000))}]` };
}

export function port() {
  const held = new Map();
  eachLine("in.csv", (line) => {
    const bracket = line.indexOf("[");
    const [site, probe] = line.slice(0, bracket).split(",");
    let probes = held.get(site);
    if (!probes) held.set(site, (probes = new Map()));
    let samples = probes.get(probe);
    if (!samples) probes.set(probe, (samples = []));
    if (samples.push(...JSON.parse(line.slice(bracket))) < 20) return;
    samples.sort((a, b) => a - b);
    write(`"${site}",${probe},${samples.reduce((a, b) => a + b)},[${samples.slice(-3)}]`);
    samples.length = 0;
  });
}
