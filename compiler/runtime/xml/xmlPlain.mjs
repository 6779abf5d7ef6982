// Recognises the commonest XML, which is sure to be well-formed and needs no full parser: ASCII text and then one tag.

const [QUOTE, AMPERSAND, SLASH, LESS, EQUALS, GREATER] = Array.from('"&/<=>', (c) => c.charCodeAt(0));
/** What each byte may be part of. Text has no markup, no control characters, and no ] that could begin a ]]>. */
const [TEXT, VALUE, NAME, NAME_START, BLANK] = [1, 2, 4, 8, 16];
const CLASSES = [/[\t\n -%'-;=-\\^-~]/, /[ !#-%'-;=-~]/, /[\w.:-]/, /[A-Za-z_]/, /[ \t\n]/];
const ROLES = Uint8Array.from({ length: 256 }, (_, byte) => CLASSES.reduce((roles, set, i) => roles | (Number(set.test(String.fromCharCode(byte))) << i), 0));
const ENTITIES = Object.entries({ "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'" });
/** Checking more than this many for repeats would take too long. */
const MOST_ATTRIBUTES = 64;

/** @typedef {{ name: string, value: string }} Attribute */

/** @type {Attribute[]} */
const NO_ATTRIBUTES = [];

/** Goes through an input, and describes the piece last read. */
export class Pieces {
  /** Where the next piece starts. */
  pos = 0;
  text = "";
  /** That of a start tag, or else "". */
  name = "";
  attributes = NO_ATTRIBUTES;
  /** The tag ends an element: it is an end tag, or that of an empty element. */
  closes = false;

  /** @param {string} input */
  constructor(input) {
    this.input = input;
  }

  /**
   * Reads the next piece, if it is plain.
   * @param {string} innermost The name of the element that an end tag must close, or "" if none is open.
   */
  read(innermost) {
    const { input } = this;
    let at = this.#readText();
    if (byteAt(input, at++) !== LESS) return false;
    if (byteAt(input, at) === SLASH) {
      if (innermost === "" || !sees(input, ++at, innermost)) return false;
      at += innermost.length;
      this.name = "";
      this.closes = true;
    } else {
      at = this.#readStartTag(at);
    }
    if (at < 0 || byteAt(input, at) !== GREATER) return false;
    this.pos = at + 1;
    return true;
  }

  /** Gives the place after the text. */
  #readText() {
    const { input } = this;
    let at = skip(input, this.pos, TEXT);
    let text = at > this.pos ? input.slice(this.pos, at) : "";
    for (let entity; byteAt(input, at) === AMPERSAND && (entity = entityAt(input, at)); ) {
      const from = at + entity[0].length;
      at = skip(input, from, TEXT);
      text += entity[1] + input.slice(from, at);
    }
    this.text = text;
    return at;
  }

  /**
   * Gives the place where its > belongs, or -1.
   * @param {number} from
   */
  #readStartTag(from) {
    const { input } = this;
    let at = skipName(input, from);
    if (at === from) return -1;
    this.name = input.slice(from, at);
    let attributes = NO_ATTRIBUTES;
    for (let start, equals; (start = skip(input, at, BLANK)) > at; ) {
      at = start;
      if ((equals = skipName(input, start)) === start) break;
      const name = input.slice(start, equals);
      if (byteAt(input, equals) !== EQUALS || byteAt(input, equals + 1) !== QUOTE || attributes.length === MOST_ATTRIBUTES) return -1;
      at = skip(input, equals + 2, VALUE);
      if (byteAt(input, at) !== QUOTE || named(attributes, name)) return -1;
      if (attributes === NO_ATTRIBUTES) attributes = [];
      attributes.push({ name, value: input.slice(equals + 2, at++) });
    }
    this.attributes = attributes;
    this.closes = byteAt(input, at) === SLASH;
    return this.closes ? at + 1 : at;
  }
}

/**
 * Reading past the end of a string would make V8 throw its compiled code away.
 * @param {string} input
 * @param {number} at
 */
function byteAt(input, at) {
  return at < input.length ? input.charCodeAt(at) : 0;
}

/**
 * @param {string} input
 * @param {number} at
 * @param {number} role
 */
function skip(input, at, role) {
  while (at < input.length && (ROLES[input.charCodeAt(at)] & role) !== 0) at++;
  return at;
}

/**
 * @param {string} input
 * @param {number} at
 */
function skipName(input, at) {
  return (ROLES[byteAt(input, at)] & NAME_START) === 0 ? at : skip(input, at + 1, NAME);
}

/**
 * Whether a word of ASCII stands at a place.
 * @param {string} input
 * @param {number} at
 * @param {string} word
 */
function sees(input, at, word) {
  for (let i = 0; i < word.length; i++) if (word.charCodeAt(i) > 0x7f || byteAt(input, at + i) !== word.charCodeAt(i)) return false;
  return true;
}

/**
 * @param {string} input
 * @param {number} at
 */
function entityAt(input, at) {
  return ENTITIES.find((entity) => sees(input, at, entity[0]));
}

/**
 * @param {Attribute[]} attributes
 * @param {string} name
 */
export function named(attributes, name) {
  return attributes.find((attribute) => attribute.name === name);
}
