import { eachLine, float, write } from "../plain.mjs";
import { below, letters, pick } from "../random.mjs";

export function input() {
  const cities = Array.from({ length: 300 }, () => letters(4 + below(8), 97));
  return { file: "in.txt", row: (i) => `{id=${i},city="${pick(cities)}",valid=${below(10) > 0},celsius=${(below(500) - 150) / 10}}` };
}

export function port() {
  eachLine("in.txt", (line) => {
    const [, id, city, valid, celsius] = /^\{id=(\d+),city=("[^"]*"),valid=(\w+),celsius=(.*)\}$/.exec(line);
    if (valid === "true") write(`{id=${id},city=${city},fahrenheit=${float(celsius * 1.8 + 32)},frost=${celsius < 0}}`);
  });
}
