// Recognises the commonest XML, which is sure to be well-formed and needs no full parser: ASCII text and then one tag.

const NAME = "[A-Za-z_][\\w.:-]*";
/** No markup, no control characters, and no ] that could begin a ]]>. */
const TEXT = "[\\t\\n -%'-;=-\\\\^-~]*";
const VALUE = '"[ !#-%\'-;=-~]*"';
const PIECE = new RegExp(`(${TEXT}(?:&(?:amp|lt|gt|quot|apos);${TEXT}){0,64})<(?:/(${NAME})|(${NAME})((?:[ \\t\\n]+${NAME}=${VALUE}){0,64}) ?(/?))>`, "y");
/** @type {Record<string, string>} */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'" };
/** @type {Record<string, string>} */
const NO_ATTRIBUTES = Object.create(null);

/**
 * Matches at the start of the input. The groups are the text, the name of an end tag, that of a start tag, its attributes, and a / if it is empty.
 * @param {string} input
 */
export function plainPiece(input) {
  PIECE.lastIndex = 0;
  return PIECE.exec(input);
}

/** @param {string} text */
export function unescaped(text) {
  return text.includes("&") ? text.replace(/&\w+;/g, (entity) => ENTITIES[entity]) : text;
}

/** @param {string} text If a name is repeated, there is no result. */
export function attributesOf(text) {
  if (text === "") return NO_ATTRIBUTES;
  /** @type {Record<string, string>} */
  const attributes = Object.create(null);
  for (let at = 0; at < text.length; ) {
    while (text.charCodeAt(at) <= 0x20) at++;
    const equals = text.indexOf("=", at);
    const name = text.slice(at, equals);
    if (name in attributes) return undefined;
    at = text.indexOf('"', equals + 2) + 1;
    attributes[name] = text.slice(equals + 2, at - 1);
  }
  return attributes;
}
