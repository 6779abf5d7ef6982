import { eachLine, float, write } from "../plain.mjs";
import { below, letters, pick, skewed, START_MILLIS } from "../random.mjs";

export function input() {
  // The ids exceed 2^53 and differ in their low bits, so a float64 cannot tell them apart.
  const users = Array.from({ length: 50000 }, (_, i) => String(7000000000000000000n + BigInt(i) * 37n));
  const pages = Array.from({ length: 40 }, () => `/${letters(3 + below(6), 97)}`);
  const online = Array.from({ length: 500 }, () => pick(users));
  let millis = START_MILLIS;
  return {
    file: "in.csv",
    row() {
      const slot = below(online.length);
      if (below(8) === 0) online[slot] = pick(users);
      millis += below(400);
      return `${online[slot]},${millis},${pages[skewed(pages.length)]},${below(10) ? 0 : below(5000)}`;
    },
  };
}

export function port() {
  const open = new Map();
  const between = (a, b) => {
    const millis = a.millis - b.millis;
    return Math.trunc(millis / 1000) + ((millis % 1000) * 1e6) / 1e9;
  };
  const summarise = (user, visits) => {
    const first = visits[0], last = visits.at(-1);
    const began = `(${Math.trunc(first.millis / 1000)},${(first.millis % 1000) * 1e6},0)`;
    const pages = new Set(visits.map((v) => v.page)).size;
    const total = visits.reduce((sum, v) => sum + v.value, 0);
    write(`${user},${began},${float(between(last, first))},${visits.length},${pages},${total},"${first.page}","${last.page}"`);
  };
  eachLine("in.csv", (line) => {
    const f = line.split(",");
    const now = { millis: +f[1], page: f[2], value: +f[3] };
    const visits = open.get(f[0]);
    if (!visits) return void open.set(f[0], [now]);
    if (between(now, visits.at(-1)) > 1800) {
      summarise(f[0], visits);
      visits.length = 0;
    }
    visits.push(now);
  });
  for (const user of [...open.keys()].sort()) summarise(user, open.get(user));
}
