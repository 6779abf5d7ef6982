import { eachLine, write } from "../plain.mjs";
import { below, letters, pick, scaled } from "../random.mjs";

export function input() {
  const tags = Array.from({ length: 50 }, () => `<tag>${letters(5, 97)}</tag>`);
  return {
    file: "in.txt",
    row: (i) =>
      `<book id="${i}" lang="en"><title>${letters(6, 97)} ${pick(["&amp;", "of", "in"])} ${letters(8, 97)}</title>` +
      `<price>${scaled(below(9000), 2)}</price>${Array.from({ length: 1 + below(3) }, () => pick(tags)).join("")}</book>`,
  };
}

export function port() {
  const entities = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
  const unescaped = (text) => text.replace(/&(\w+);/g, (_, name) => entities[name]);
  eachLine("in.txt", (line) => {
    const book = { title: "", price: 0, tags: [] };
    for (const [, name, attributes, text] of line.matchAll(/<(\w+)([^>]*)>([^<]*)/g)) {
      if (name === "book") book.id = +/ id="([^"]*)"/.exec(attributes)[1];
      else if (name === "title") book.title = unescaped(text);
      else if (name === "price") book.price = +text;
      else if (name === "tag") book.tags.push(unescaped(text));
    }
    write(`${book.id},"${book.title}",${book.price},[${book.tags.map((tag) => `"${tag}"`).join(",")}]`);
  });
}
