import { eachLine, float, write } from "../plain.mjs";
import { below, letters, pad, pick, scaled, skewed } from "../random.mjs";

export function input() {
  const sections = ["api", "static", "shop", "search", "account", "blog", "help", "admin"];
  const methods = ["GET", "GET", "GET", "GET", "GET", "POST", "POST", "PUT", "HEAD"];
  const statuses = [200, 200, 200, 200, 200, 200, 200, 304, 304, 404, 500];
  return {
    file: "in.txt",
    row(i) {
      if (below(100) === 0) return `-- worker ${below(16)} restarted --`;
      const client = skewed(20000);
      const second = Math.floor(i / 50) % 86400;
      const clock = [Math.floor(second / 3600), Math.floor(second / 60) % 60, second % 60].map((n) => pad(n, 2)).join(":");
      const request = `${pick(methods)} /${pick(sections)}/${below(5000)}?ref=${letters(4, 97)} HTTP/1.1`;
      return `10.0.${client >> 8}.${client & 255} - - [14/Nov/2023:${clock} +0000] "${request}" ` +
        `${pick(statuses)} ${skewed(500000)} ${scaled(1 + skewed(8000), 3)}`;
    },
  };
}

// The groups of a window come in another order than IBM's.
export function port() {
  const request = /^(\S+) - \S+ \[[^\]]+\] "([A-Z]+) \/([a-z]+)\S* HTTP\/1\.[01]" (\d{3}) (\d+) ([0-9.]+)$/;
  const groups = new Map();
  let count = 0;
  eachLine("in.txt", (line) => {
    const m = request.exec(line);
    if (!m || m[2] === "HEAD") return;
    const key = `"${m[3]}",${m[4]}`;
    let group = groups.get(key);
    if (!group) groups.set(key, (group = { hits: 0, clients: new Set(), traffic: 0, mean: 0, worst: 0 }));
    const seconds = +m[6];
    group.hits++;
    group.clients.add(m[1]);
    group.traffic += +m[5];
    group.mean += (seconds - group.mean) / group.hits;
    group.worst = Math.max(group.worst, seconds);
    if (++count % 1000 > 0) return;
    for (const [k, g] of groups) write(`${k},${g.hits},${g.clients.size},${g.traffic},${float(g.mean)},${float(g.worst)}`);
    groups.clear();
  });
}
