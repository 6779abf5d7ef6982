// XMLParse: turns a stream of XML documents, cut anywhere, into tuples.
import { SaxesParser } from "saxes";
import { SplError } from "../app/errors.mjs";
import { decode, encode } from "../values/rstring.mjs";
import { Builder, newProgress } from "./xmlBuilding.mjs";
import { decodeAs, encodingOf } from "./xmlEncoding.mjs";
import { Pieces } from "./xmlPlain.mjs";

/** @import { Options, Rule } from "./xmlBuilding.mjs" */

/** Making a full parser takes time, so one is kept for at least this many pieces. */
const LEAST_PIECES = 32;
const FIRST_GAP = /^(?:[ \t\r\n]|\xef\xbb\xbf)*/;
/** After a document, IBM's operator passes over comments and whatever else is not a tag. */
const LATER_GAP = /^(?:[^<\xfe\xff]|\xff(?=[^\xfe])|\xfe(?=[^\xff])|<!--[^]*?-->)*/;
const BARE_AMPERSAND = /&(?![^\s&<;]+;)/;

/** All that a Parser carries from one chunk to the next, as plain data. */
export function newState() {
  return {
    /** The bytes not yet read. */
    input: "",
    /** That of the current document, or "" between documents. */
    encoding: "",
    isFirst: true,
    /** What has been read since the last tag. */
    sinceTag: "",
    /** What ends the comment, CDATA section or instruction that is open, if any. */
    awaited: "",
    ...newProgress(),
  };
}

export class Parser {
  #builder;
  #state = newState();
  /** @type {SaxesParser | undefined} */
  #sax;
  /** How many pieces the full parser has read. */
  #pieces = 0;
  /** The characters that the full parser has found since the last tag. */
  #text = "";

  /**
   * @param {Rule[]} triggers One for each port.
   * @param {Options & { encoding?: string }} options
   */
  constructor(triggers, options = {}) {
    this.options = options;
    this.#builder = new Builder(triggers, options);
  }

  /**
   * Forgets an unfinished document, and reports whether there was one.
   * @param {ReturnType<typeof newState>} state
   */
  reset(state) {
    const wasInside = state.encoding !== "";
    Object.assign(state, newState());
    return wasInside;
  }

  /**
   * Reads on until something happens, or the input runs out.
   * @param {ReturnType<typeof newState>} state
   */
  next(state) {
    if (state !== this.#state) {
      this.#state = state;
      this.#takeUp();
    }
    try {
      while (state.events.length === 0 && this.#advance());
    } catch (error) {
      this.reset(state);
      throw error;
    }
    return state.events.shift();
  }

  /** Reads as far as the next >, so that a document ends exactly where a piece does. */
  #advance() {
    const state = this.#state;
    if (state.encoding === "" && !this.#startDocument()) return false;
    if (this.#advancePlainly()) return true;
    const { input, encoding } = state;
    const closer = encoding === "utf-16le" ? ">\0" : encoding === "utf-16be" ? "\0>" : ">";
    let end = input.indexOf(closer);
    while (end > 0 && end % closer.length !== 0) end = input.indexOf(closer, end + 1);
    if (end < 0) return false;
    state.input = input.slice(end + closer.length);
    const sax = (this.#sax ??= this.#resume());
    const piece = this.#mend(this.#decode(input.slice(0, end + closer.length)));
    state.sinceTag += piece;
    sax.write(piece);
    this.#pieces++;
    return true;
  }

  /** Reads plain pieces until something happens, and reports whether there were any. */
  #advancePlainly() {
    const state = this.#state;
    if (state.sinceTag !== "" || state.awaited !== "" || state.encoding !== "utf-8" || (this.#sax && this.#pieces < LEAST_PIECES)) return false;
    const { open, events } = state;
    const pieces = new Pieces(state.input);
    let end = 0;
    while (events.length === 0 && pieces.read(open.length > 0 ? open[open.length - 1].name : "") && (open.length > 0 || pieces.text === "")) {
      end = pieces.pos;
      this.#builder.addText(pieces.text);
      if (pieces.name !== "") this.#builder.open(pieces.name, pieces.attributes);
      if (pieces.closes) this.#close();
    }
    if (end === 0) return false;
    state.input = state.input.slice(end);
    this.#sax = undefined;
    return true;
  }

  /** @param {string} bytes */
  #decode(bytes) {
    const { encoding } = this.#state;
    try {
      return decodeAs(encoding, bytes);
    } catch {
      this.#malformed(`the bytes cannot be read as ${encoding}`);
      return decode(bytes);
    }
  }

  /**
   * Deals as libxml2 does with two faults after which saxes would misread all the rest: a bare &
   * is dropped, and an end tag closes the innermost element whatever its name.
   * @param {string} piece
   */
  #mend(piece) {
    const state = this.#state;
    const tag = state.awaited ? 0 : piece.indexOf("<");
    // A piece that ends at a > in text, or in the value of an attribute, may have no <.
    const sign = state.awaited || tag < 0 ? "" : piece[tag + 1];
    if (sign === "!" || sign === "?") state.awaited = piece.startsWith("<!--", tag) ? "-->" : piece[tag + 2] === "[" ? "]]>" : sign === "?" ? "?>" : ">";
    const checked = state.awaited ? piece.slice(0, tag) : piece;
    const inside = sign !== "" && state.awaited === "-->" ? piece.slice(tag + "<!--".length) : piece;
    if (inside.endsWith(state.awaited)) state.awaited = "";
    if (checked.includes("&") && BARE_AMPERSAND.test(checked)) {
      this.#malformed("an & must be written &amp;", piece);
      piece = checked.split(BARE_AMPERSAND).join("") + piece.slice(checked.length);
    }
    const name = state.open.at(-1)?.name;
    if (sign !== "/" || name === undefined || piece.slice(piece.indexOf("<") + 2, -1).trimEnd() === name) return piece;
    this.#malformed(`</${name}> is expected`, piece);
    return `${piece.slice(0, piece.indexOf("<"))}</${name}>`;
  }

  #startDocument() {
    const state = this.#state;
    if (state.input === "") return false;
    if (state.input[0] !== "<" || state.input[1] === "!") state.input = state.input.replace(state.isFirst ? FIRST_GAP : LATER_GAP, "");
    const { input } = state;
    if (input.length < 4 || !input.includes(">") || (!state.isFirst && input.startsWith("<!--"))) return false;
    state.encoding = this.options.encoding ?? encodingOf(input);
    state.sinceTag = "";
    this.#takeUp();
    this.#builder.start();
    return true;
  }

  /** Starts afresh from where the state stands. */
  #takeUp() {
    this.#sax = undefined;
    this.#text = "";
    this.#builder.takeUp(this.#state);
  }

  /** Makes a parser that stands where the state does. */
  #resume() {
    const { open, sinceTag } = this.#state;
    const sax = new SaxesParser({ position: false });
    this.#pieces = 0;
    for (const { name } of open) sax.write(`<${name}>`);
    sax.on("opentag", (tag) => {
      if (this.#passTag()) this.#builder.open(tag.name, Object.entries(tag.attributes).map(([name, value]) => ({ name, value: encode(value) })));
    });
    sax.on("closetag", () => this.#passTag() && this.#close());
    sax.on("text", (text) => (this.#text += text));
    sax.on("cdata", (text) => (this.#text += text));
    sax.on("error", (error) => this.#malformed(error.message));
    return sax.write(sinceTag);
  }

  /** @param {string} message */
  #malformed(message, text = this.#state.sinceTag) {
    const { open, events } = this.#state;
    const place = `in /${open.map(({ name }) => name).join("/")} at ${JSON.stringify(text.slice(-60))}`;
    const fault = `the XML is not well-formed ${place}: ${message}`;
    if (!this.options.permissive) throw new SplError(fault);
    this.#builder.spoil();
    events.push({ fault: encode(fault) });
  }

  /** Takes the text that the full parser found before a tag, and reports whether the document goes on. */
  #passTag() {
    if (this.#state.encoding === "") return false;
    this.#builder.addText(encode(this.#text));
    this.#text = this.#state.sinceTag = "";
    return true;
  }

  #close() {
    const state = this.#state;
    this.#builder.close();
    if (state.open.length > 0) return;
    state.events.push({ ended: true });
    state.encoding = "";
    state.isFirst = false;
  }
}
