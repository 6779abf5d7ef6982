// Shows numbered lines of source. The colours are a reading aid, so the lexers are rough.

const CONTEXT = 150;
const LONGEST_EXCERPT = 3000;
const LONGEST_LINE = 300;

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const SHARED_KEYWORDS = "as break class continue else for if import in return try while";
const TOKEN_CLASSES = ["", "comment", "string", "keyword", "number"];

/**
 * @param {string} comment
 * @param {string} keywords
 */
function lexer(comment, keywords) {
  const words = `${SHARED_KEYWORDS} ${keywords}`.replaceAll(" ", "|");
  return new RegExp(String.raw`(${comment})|(${STRING})|(@\w+|(?<![.\w])(?:${words})\b)|(\b\d[\w.]*)`, "g");
}
const SLASHES = String.raw`//.*|/\*.*?\*/`;
export const LEXERS = {
  python: lexer("#.*", "and def elif except False from is lambda None not or True with yield"),
  spl: lexer(SLASHES, "composite config false graph input logic mutable namespace onProcess onPunct onTuple output param public state stream true type use window"),
  // Java, JavaScript and JSON.
  braces: lexer(SLASHES, "case catch const export false final function let new null of private public static switch throw true void yield"),
};

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} content
 */
export function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

/**
 * Returns the text from the first brace at or after an offset to the brace that closes it.
 * In SPL the braces of a body follow the `=` of the invocation.
 * @param {string} text
 * @param {number} offset
 * @param {boolean} json
 */
export function throughBraces(text, offset, json) {
  const tokens = new RegExp(String.raw`//.*|/\*[^]*?\*/|${STRING}|[{}=]`, "g");
  let [depth, begun] = [0, json];
  tokens.lastIndex = offset;
  for (let token; (token = tokens.exec(text)); ) {
    begun ||= token[0] === "=";
    if (begun && token[0] === "{") depth++;
    if (begun && token[0] === "}" && --depth <= 0) return text.slice(offset, tokens.lastIndex);
  }
  return "";
}

/**
 * Lists the lines from first to last, marked, with those around them.
 * @param {string[]} lines
 * @param {number} first
 * @param {number} last
 * @param {RegExp} language one of the LEXERS
 */
export function listing(lines, first, last, language) {
  const list = element("div", "listing");
  const end = Math.min(last + CONTEXT, first + LONGEST_EXCERPT, lines.length);
  for (let number = Math.max(first - CONTEXT, 1); number <= end; number++) {
    const whole = lines[number - 1];
    const line = whole.slice(0, LONGEST_LINE);
    const row = element("div", number >= first && number <= last ? "marked" : "");
    row.dataset.line = String(number);
    // What wraps hangs under the line's own start.
    row.style.setProperty("--hang", `${Math.min(line.search(/\S|$/), 16) + 2}ch`);
    let at = 0;
    for (const token of line.matchAll(language)) {
      row.append(line.slice(at, token.index), element("span", TOKEN_CLASSES[token.findLastIndex(Boolean)], token[0]));
      at = token.index + token[0].length;
    }
    row.append(line.slice(at));
    if (line !== whole) {
      const more = element("button", "more", "…");
      more.title = "Show the whole line";
      more.onclick = () => more.replaceWith(whole.slice(LONGEST_LINE));
      row.append(more);
    }
    list.append(row);
  }
  if (end < lines.length) list.append(element("div", "comment", `… ${lines.length - end} more lines`));
  return list;
}
