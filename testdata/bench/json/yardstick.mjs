import { eachLine, write } from "../plain.mjs";
import { below, letters, pick } from "../random.mjs";

export function input() {
  const cities = Array.from({ length: 300 }, () => letters(4 + below(8), 97));
  const item = () => ({ sku: letters(6, 65), quantity: 1 + below(9), cents: below(20000) });
  return {
    file: "in.txt",
    row: (i) =>
      JSON.stringify({
        id: 5000000000 + i,
        status: pick(["paid", "paid", "open", "void"]),
        buyer: { name: letters(5 + below(12), 97), city: pick(cities) },
        items: Array.from({ length: 1 + below(3) }, item),
        weight: below(4000) / 100,
      }),
  };
}

export function port() {
  eachLine("in.txt", (line) => {
    const { id, status, buyer, items, weight } = JSON.parse(line);
    if (status === "void") return;
    const total = items.reduce((sum, item) => sum + item.quantity * item.cents, 0);
    write(JSON.stringify({ total, city: buyer.city, name: buyer.name, id, heavy: weight > 20 }));
  });
}
