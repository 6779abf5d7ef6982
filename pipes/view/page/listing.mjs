// Shows numbered lines of source. The colours are a reading aid, so one rough lexer serves every language.

const CONTEXT = 150;
const LONGEST_EXCERPT = 3000;
const LONGEST_LINE = 1000;

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const KEYWORDS = `as break case catch class composite config const continue def elif else export false False for from function graph if import in
  input lambda let logic mutable namespace new None null onProcess onPunct onTuple output param private public return state static stream
  switch true True try type use void while window with yield`.split(/\s+/);
const TOKEN_CLASSES = ["", "comment", "string", "keyword", "number"];

/** @param {string} comment */
function lexer(comment) {
  return new RegExp(String.raw`(${comment})|(${STRING})|(@\w+|\b(?:${KEYWORDS.join("|")})\b)|(\b\d[\w.]*)`, "g");
}
const [HASHED, SLASHED] = [lexer("#.*"), lexer(String.raw`//.*|/\*.*?\*/`)];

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
 * @param {boolean} python
 */
export function listing(lines, first, last, python) {
  const list = element("div", "listing");
  const end = Math.min(last + CONTEXT, first + LONGEST_EXCERPT, lines.length);
  for (let number = Math.max(first - CONTEXT, 1); number <= end; number++) {
    const whole = lines[number - 1];
    const line = whole.length > LONGEST_LINE ? `${whole.slice(0, LONGEST_LINE)} …` : whole;
    const row = element("div", number >= first && number <= last ? "marked" : "");
    row.dataset.line = String(number);
    let at = 0;
    for (const token of line.matchAll(python ? HASHED : SLASHED)) {
      row.append(line.slice(at, token.index), element("span", TOKEN_CLASSES[token.findLastIndex(Boolean)], token[0]));
      at = token.index + token[0].length;
    }
    row.append(line.slice(at));
    list.append(row);
  }
  if (end < lines.length) list.append(element("div", "comment", `… ${lines.length - end} more lines`));
  return list;
}
