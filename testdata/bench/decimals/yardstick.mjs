import { eachLine, write } from "../plain.mjs";
import { below, pick, scaled } from "../random.mjs";

export function input() {
  return { file: "in.csv", row: () => `${below(5000)},${1 + below(20)},${scaled(100 + below(50000), 2)},${pick(["0.07", "0.19", "0.21"])}` };
}

export function port() {
  const balances = new Map();
  const units = (text) => BigInt(text.replace(".", ""));
  const fixed = (n, places) => {
    const digits = String(n).padStart(places + 1, "0");
    return `${digits.slice(0, -places)}.${digits.slice(-places)}`;
  };
  eachLine("in.csv", (line) => {
    const f = line.split(",");
    const net = units(f[2]) * BigInt(f[1]);
    const tax = net * units(f[3]);
    const balance = (balances.get(f[0]) ?? 0n) + net * 100n + tax;
    balances.set(f[0], balance);
    write(`${f[0]},${fixed(net, 2)},${fixed(tax, 4)},${fixed(balance, 4)}`);
  });
}
