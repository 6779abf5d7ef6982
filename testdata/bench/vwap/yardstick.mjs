import { eachLine, float, write } from "../plain.mjs";
import { below, letters, pick, scaled, START_MILLIS } from "../random.mjs";

export function input() {
  const stocks = Array.from({ length: 200 }, () => ({ name: letters(4, 65), cents: 2000 + below(30000) }));
  let millis = START_MILLIS;
  return {
    file: "in.csv",
    row() {
      const stock = pick(stocks);
      stock.cents = Math.max(100, stock.cents + below(21) - 10);
      millis += below(20);
      const head = `"${stock.name}",${millis}`;
      const kind = below(100);
      if (kind === 0) return `${head},"Halt",0,0,0,0`;
      if (kind < 40) return `${head},"Trade",${scaled(stock.cents, 2)},${100 * (1 + below(50))},0,0`;
      return `${head},"Quote",0,0,${scaled(stock.cents + below(20), 2)},${1 + below(40)}`;
    },
  };
}

export function port() {
  const stocks = new Map();
  eachLine("in.csv", (line) => {
    const f = line.split(",");
    if (f[2] === '"Halt"') return;
    let stock = stocks.get(f[0]);
    if (f[2] === '"Trade"') {
      if (!stock) stocks.set(f[0], (stock = { trades: [], vwap: NaN, spread: NaN }));
      stock.trades.push({ price: +f[3], volume: +f[4] });
      if (stock.trades.length > 8) stock.trades.shift();
      if (stock.trades.length < 8) return;
      let turnover = 0, shares = 0, low = Infinity, high = -Infinity;
      for (const { price, volume } of stock.trades) {
        turnover += price * volume;
        shares += volume;
        low = Math.min(low, price);
        high = Math.max(high, price);
      }
      stock.vwap = turnover / shares;
      stock.spread = high - low;
    } else if (stock && stock.vwap > +f[5]) {
      const ask = +f[5];
      write(`${f[0]},${f[1]},${float(stock.vwap)},${float(stock.spread)},${float(ask)},${float((stock.vwap - ask) * f[6])}`);
    }
  });
}
