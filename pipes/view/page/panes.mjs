// The texts of a box, side by side: the original program, the SPL or Pipes block, and the JavaScript.
/** @import { Excerpt, Page } from "./scene.d.ts" */
import { element, LEXERS, listing, throughBraces } from "./listing.mjs";

/** The height of a line of a listing. */
const ROW = 18;

/** @param {string} text */
function linesOf(text) {
  return text.replace(/^\ufeff|\r?\n$/g, "").split(/\r?\n/);
}

/**
 * @param {string} heading
 * @param {string} place
 * @param {HTMLElement} content
 */
function pane(heading, place, content) {
  const [title, scroller] = [element("span", "place", element("bdi", "", place)), element("div", "scroller", content)];
  title.title = place;
  scroller.tabIndex = 0;
  return element("section", "pane", element("h3", "", heading, title), scroller);
}

/** @param {string} text */
function remark(text) {
  return element("p", "remark", text);
}

/**
 * @param {Page} page
 * @param {Excerpt[]} originals
 */
function originalPane(page, originals) {
  const found = originals.find(({ file }) => file >= 0);
  const place = [...new Set(originals.map(({ title }) => title))].join(" · ");
  if (!found) {
    const why = place ? `From ${place}\n${originals[0].absence ?? ""}` : "No note says where this came from.";
    return pane("Original", place, remark(why));
  }
  const lines = originals.filter(({ file }) => file === found.file).flatMap(({ line, last = 0 }) => [line, Math.max(line, last)]);
  return pane("Original", place, listing(linesOf(page.files[found.file]), Math.min(...lines), Math.max(...lines), /\.py\b/.test(found.title) ? LEXERS.python : LEXERS.braces));
}

/**
 * @param {Page} page
 * @param {Excerpt[]} sources
 */
function sourcePane(page, sources) {
  const heading = page.function ? "Pipes block" : "SPL";
  const known = sources.filter(({ file, line }) => file >= 0 && file === sources[0].file && line > 0).sort((a, b) => a.line - b.line);
  if (known.length === 0) return pane(heading, sources[0]?.title ?? "", remark("The graph does not hold this text."));
  const lines = linesOf(page.files[known[0].file]);
  const { line, column = 1 } = known[known.length - 1];
  const rest = [[...(lines[line - 1] ?? "")].slice(column - 1).join(""), ...lines.slice(line)].join("\n");
  const body = throughBraces(rest, 0, Boolean(page.function));
  if (page.function) {
    // A graph is often saved as one line, so a block is shown by itself, without its place in the editor.
    const block = JSON.stringify({ ...JSON.parse(body || "{}"), pos: undefined, size: undefined, flags: undefined, order: undefined }, null, 2);
    return pane(heading, known[0].title, listing(linesOf(block), 1, Infinity, LEXERS.braces));
  }
  let first = known[0].line;
  while (first > 1 && /^\s*@/.test(lines[first - 2])) first--;
  return pane(heading, known[0].title, listing(lines, first, line + body.split("\n").length - 1, LEXERS.spl));
}

/**
 * @param {Page} page
 * @param {Excerpt[]} sections
 */
function generatedPane(page, sections) {
  if (sections.length === 0) return pane("JavaScript", "", remark(page.failure ?? "This became no code of its own, or nothing uses its result."));
  sections.sort((a, b) => a.line - b.line);
  const last = Math.max(...sections.map((section) => section.last ?? 0));
  return pane("JavaScript", sections[0].title, listing(linesOf(page.files[sections[0].file]), sections[0].line, last, LEXERS.braces));
}

/**
 * Fills a container with the panes of a box. What a group lacks itself, it takes from its members.
 * @param {HTMLElement} container
 * @param {Page} page
 * @param {number} id
 */
export function showPanes(container, page, id) {
  /** @type {(id: number, part: "originals" | "source" | "generated") => Excerpt[]} */
  const gather = (id, part) => {
    const own = page.details[id][part];
    return own ? [own].flat() : (page.boxes[id].inside?.members ?? []).flatMap((member) => gather(member, part));
  };
  container.replaceChildren(
    ...(page.details.some(({ originals }) => originals) ? [originalPane(page, gather(id, "originals"))] : []),
    sourcePane(page, gather(id, "source")),
    generatedPane(page, gather(id, "generated")),
  );
  for (const scroller of container.querySelectorAll(".scroller")) {
    const marked = /** @type {NodeListOf<HTMLElement>} */ (scroller.querySelectorAll(".marked"));
    if (marked.length === 0) continue;
    const spare = scroller.clientHeight - [...marked].reduce((sum, row) => sum + row.offsetHeight, 0);
    scroller.scrollTop = marked[0].offsetTop - Math.max(Math.floor(spare / 3 / ROW) * ROW, 0);
  }
}
