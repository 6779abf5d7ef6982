import { eachLine, write } from "../plain.mjs";
import { below, pad, pick } from "../random.mjs";

export function input() {
  return { file: "in.csv", row: (i) => `${pick(["order", "payment"])},AC-${pad(below(100000), 6)},${i},${below(90000)}` };
}

export function port() {
  const recent = Array.from({ length: 50000 });
  const byAccount = new Map();
  let count = 0;
  eachLine("in.csv", (line) => {
    const [kind, account, id, cents] = line.split(",");
    if (kind !== "order") {
      for (const order of byAccount.get(account) ?? []) write(`"${account}",${order.id},${id},${order.cents - cents}`);
      return;
    }
    const slot = count++ % recent.length;
    const oldest = recent[slot];
    if (oldest) {
      const orders = byAccount.get(oldest.account);
      orders.shift();
      if (orders.length === 0) byAccount.delete(oldest.account);
    }
    const order = (recent[slot] = { account, id: +id, cents: +cents });
    const orders = byAccount.get(account);
    if (orders) orders.push(order);
    else byAccount.set(account, [order]);
  });
}
