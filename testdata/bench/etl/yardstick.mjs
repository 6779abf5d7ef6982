import { eachLine, float, write } from "../plain.mjs";
import { below, letters, pad, pick, scaled, START_MILLIS } from "../random.mjs";

export function input() {
  const countries = ["de", "DE", "fr", "us", "US", "jp", "br", "in", "gb", "aq"];
  const notes = ["", "", "", "gift", "  leave at door ", "call first, then ring", "test order", "fragile "];
  return {
    file: "in.csv",
    header: "id,customer,country,sku,quantity,unitPrice,placedAt,note",
    row: (i) =>
      [5000000000 + i, below(1000000), pick(countries), `${letters(3, 65)}-${pad(below(10000), 4)}`, below(25) - 1,
        scaled(below(20000), 2), START_MILLIS + i * 700 + below(700), `"${pick(notes)}"`].join(","),
  };
}

export function port() {
  let header = true;
  eachLine("in.csv", (line) => {
    if (header) return void (header = false);
    const quote = line.indexOf('"');
    const f = line.slice(0, quote - 1).split(",");
    const id = +f[0], customer = +f[1], quantity = +f[4], unitPrice = +f[5], placedAt = +f[6];
    if (!(quantity > 0 && unitPrice > 0)) return;
    const country = f[2].toUpperCase();
    const note = line.slice(quote + 1, -1).trim();
    if (country === "AQ" || note.includes("test") || id % 10 === 3) return;
    const gross = quantity * unitPrice;
    const cents = Math.trunc(unitPrice * 100 + 0.5) * quantity;
    const day = Math.trunc(placedAt / 86400000), hour = Math.trunc(placedAt / 3600000) % 24;
    const shard = ((customer * 31 + quantity) ^ (customer >> 3)) & 63;
    const net = gross / (country === "DE" ? 1.19 : country === "FR" ? 1.2 : 1);
    const tier = gross >= 2000 ? "gold" : gross >= 500 ? "silver" : "basic";
    write(`${id},"${country}-${f[3].slice(0, 3)}-${customer}",${day},${hour},${shard},${cents},${float(net)},"${tier}","${note}"`);
  });
}
