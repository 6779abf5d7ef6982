// XMLParse: turns a stream of XML documents, cut anywhere, into tuples.
import { SaxesParser } from "saxes";
import { SplError } from "../app/errors.mjs";
import { decode, encode, lower } from "../values/rstring.mjs";
import { decodeAs, encodingOf } from "./xmlEncoding.mjs";
import { attributesOf, plainPiece, unescaped } from "./xmlPlain.mjs";

/**
 * Says where a value comes from.
 * @typedef {object} Rule
 * @property {string} path Relative to the rule around it, with | between alternatives.
 * @property {() => any} [create] Makes the tuple that `attributes` fill, or the holder of `value`.
 * @property {Record<string, Rule>} [attributes]
 * @property {Rule} [value] For a list that has an element for each match, what the element is.
 * @property {(text: string) => unknown} [cast]
 * @property {number} [list] Collects up to this many matches. Otherwise the last one counts.
 * @property {boolean} [map] Collects XML attributes by name.
 * @property {unknown} [missing] Stands for an XML attribute that is absent.
 */
/**
 * A rule, and the attribute that it fills in one of the values being built.
 * @typedef {{ rule: Rule, port: number, slot: number, name: string }} Target
 */
/**
 * What happens at the elements with one path.
 * @typedef {object} Place
 * @property {Map<string, Place>} children
 * @property {[string, Target][]} attributes
 * @property {Target[]} texts
 * @property {[number, Target][]} nested The slots that are complete at the end tag, each with where it goes.
 * @property {number[]} ports Those that are triggered.
 */
/**
 * A tuple for a port, the end of a document, or a fault that is passed over.
 * @typedef {{ port?: number, tuple?: unknown, ended?: boolean, fault?: string, discarded?: boolean }} Event
 */

/** @returns {Place} */
function newPlace() {
  return { children: new Map(), attributes: [], texts: [], nested: [], ports: [] };
}

/** @param {Record<string, string>} attributes */
function namesOf(attributes) {
  return Object.keys(attributes).filter((key) => !/^xmlns(?::|$)/.test(key));
}

const NOWHERE = newPlace();
/** Making a full parser takes time, so one is kept for at least this many pieces. */
const LEAST_PIECES = 32;
const BARE_AMPERSAND = /&(?![^\s&<;]+;)/;

/** All that a Parser carries from one chunk to the next, as plain data. */
export function newState() {
  return {
    /** The bytes not yet read. */
    input: "",
    /** That of the current document, or "" between documents. */
    encoding: "",
    isFirst: true,
    /** @type {{ name: string, text: string }[]} */
    open: [],
    /** What has been read since the last tag. */
    sinceTag: "",
    /** What ends the comment, CDATA section or instruction that is open, if any. */
    awaited: "",
    /** @type {any[]} The values being built. The first are the tuples of the ports. */
    slots: [],
    /** @type {boolean[]} The ports whose next tuple is to be discarded. */
    spoiled: [],
    /** @type {Event[]} */
    events: [],
  };
}

export class Parser {
  #root = newPlace();
  /** @type {(() => any)[]} */
  #creators;
  #state = newState();
  /** @type {SaxesParser | undefined} */
  #sax;
  /** How many pieces the full parser has read. */
  #pieces = 0;
  /** @type {Place[]} Those of the root and the open elements. */
  #places = [];
  /** The characters since the last tag. */
  #text = "";

  /**
   * @param {Rule[]} triggers One for each port.
   * @param {{ permissive?: boolean, ignoreCase?: boolean, ignoreNamespaces?: boolean, encoding?: string }} options
   */
  constructor(triggers, options = {}) {
    this.options = options;
    this.#creators = triggers.map((trigger) => trigger.create ?? Object);
    triggers.forEach((trigger, port) => {
      const places = this.#follow([this.#root], trigger.path).map(([place]) => place);
      for (const place of places) place.ports.push(port);
      this.#enter(trigger, places, port, port);
    });
  }

  /** @param {string} name */
  #local(name) {
    return this.options.ignoreNamespaces ? name.slice(name.indexOf(":") + 1) : name;
  }

  /** @param {string} name */
  #key(name) {
    return this.options.ignoreCase ? lower(this.#local(name)) : this.#local(name);
  }

  /**
   * The places that a path leads to, each with the text() or attribute that ends the path.
   * @param {Place[]} origins
   * @param {string} path
   * @returns {[Place, string][]}
   */
  #follow(origins, path) {
    return origins.flatMap((origin) =>
      path.split("|").map((alternative) => {
        const steps = alternative.split("/").filter(Boolean);
        const leaf = /^@|^text\(\)$/.test(steps.at(-1) ?? "") ? steps.pop() : "";
        let place = origin;
        for (const step of steps) {
          const child = place.children.get(this.#key(step)) ?? newPlace();
          place.children.set(this.#key(step), (place = child));
        }
        return /** @type {[Place, string]} */ ([place, leaf]);
      }),
    );
  }

  /**
   * @param {Rule} outer
   * @param {Place[]} origins
   * @param {number} port
   * @param {number} slot
   */
  #enter(outer, origins, port, slot) {
    for (const [name, rule] of Object.entries(outer.value ? { value: outer.value } : (outer.attributes ?? {}))) {
      const target = { rule, port, slot, name };
      const ends = this.#follow(origins, rule.path);
      const inner = rule.create ? this.#creators.push(rule.create) - 1 : -1;
      for (const [place, leaf] of ends) {
        if (rule.create) place.nested.push([inner, target]);
        else if (leaf === "text()") place.texts.push(target);
        else place.attributes.push([this.#local(leaf.slice(1)), target]);
      }
      if (rule.create) this.#enter(rule, ends.map(([place]) => place), port, inner);
    }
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

  #advancePlainly() {
    const state = this.#state;
    if (state.sinceTag !== "" || state.awaited !== "" || state.encoding !== "utf-8" || (this.#sax && this.#pieces < LEAST_PIECES)) return false;
    const piece = plainPiece(state.input);
    if (!piece) return false;
    const { open } = state;
    const { 1: text, 2: ended, 3: started } = piece;
    const attributes = attributesOf(piece[4] ?? "");
    if (!attributes || (open.length === 0 ? text !== "" || !started : !started && ended !== open[open.length - 1].name)) return false;
    state.input = state.input.slice(piece[0].length);
    this.#sax = undefined;
    this.#text = unescaped(text);
    if (started) this.#open(started, attributes);
    if (!started || piece[5]) this.#close();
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
    const sign = state.awaited ? "" : piece[tag + 1];
    if (sign === "!" || sign === "?") state.awaited = piece.startsWith("<!--", tag) ? "-->" : piece[tag + 2] === "[" ? "]]>" : sign === "?" ? "?>" : ">";
    const checked = state.awaited ? piece.slice(0, tag) : piece;
    if (piece.endsWith(state.awaited)) state.awaited = "";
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
    // After a document, IBM's operator passes over comments and whatever else is not a tag.
    const gap = state.isFirst ? /^(?:[ \t\r\n]|\xef\xbb\xbf)*/ : /^(?:[^<\xfe\xff]|\xff(?=[^\xfe])|\xfe(?=[^\xff])|<!--[^]*?-->)*/;
    const input = (state.input = state.input.replace(gap, ""));
    if (input.length < 4 || !input.includes(">") || (!state.isFirst && input.startsWith("<!--"))) return false;
    state.encoding = this.options.encoding ?? encodingOf(input);
    state.slots = this.#creators.map((create) => create());
    state.sinceTag = "";
    this.#takeUp();
    return true;
  }

  /** Starts afresh from where the state stands. */
  #takeUp() {
    this.#sax = undefined;
    this.#places = [this.#root];
    this.#text = "";
    for (const { name } of this.#state.open) this.#descend(name);
  }

  /** Makes a parser that stands where the state does. */
  #resume() {
    const { open, sinceTag } = this.#state;
    const sax = new SaxesParser({ position: false });
    this.#pieces = 0;
    for (const { name } of open) sax.write(`<${name}>`);
    sax.on("opentag", ({ name, attributes }) => this.#open(name, /** @type {Record<string, string>} */ (attributes)));
    sax.on("closetag", () => this.#close());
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
    this.#state.spoiled = this.#creators.map(() => true);
    events.push({ fault: encode(fault) });
  }

  /** @param {string} name */
  #descend(name) {
    const place = this.#places[this.#places.length - 1].children.get(this.#key(name)) ?? NOWHERE;
    this.#places.push(place);
    return place;
  }

  #endText() {
    const { open } = this.#state;
    if (this.#places[open.length].texts.length > 0) open[open.length - 1].text += this.#text;
    this.#text = this.#state.sinceTag = "";
  }

  /**
   * @param {string} name
   * @param {Record<string, string>} attributes
   */
  #open(name, attributes) {
    const { open, slots, encoding } = this.#state;
    if (encoding === "") return;
    this.#endText();
    open.push({ name, text: "" });
    const place = this.#descend(name);
    for (const port of place.ports) slots[port] = this.#creators[port]();
    for (const [wanted, target] of place.attributes) {
      if (wanted === "*") {
        for (const key of namesOf(attributes)) this.#insert(target, this.#local(key), attributes[key]);
        continue;
      }
      const key = wanted in attributes && !this.options.ignoreNamespaces ? wanted : namesOf(attributes).find((other) => this.#key(other) === this.#key(wanted));
      if (key !== undefined && target.rule.map) this.#insert(target, wanted, attributes[key]);
      else if (key !== undefined) this.#convert(target, attributes[key], true);
      else if ("missing" in target.rule) this.#store(target, target.rule.missing);
    }
  }

  #close() {
    const state = this.#state;
    if (state.encoding === "") return;
    this.#endText();
    const { slots, spoiled, events } = state;
    const { texts, nested, ports } = this.#places.pop() ?? NOWHERE;
    const text = state.open.pop()?.text ?? "";
    for (const target of texts) this.#convert(target, text, false);
    for (const [slot, target] of nested) {
      this.#store(target, target.rule.value ? slots[slot].value : slots[slot]);
      slots[slot] = this.#creators[slot]();
    }
    for (const port of ports) {
      events.push(spoiled[port] ? { fault: `a tuple for output port ${port} is discarded`, discarded: true } : { port, tuple: slots[port] });
      slots[port] = this.#creators[port]();
      spoiled[port] = false;
    }
    if (state.open.length > 0) return;
    events.push({ ended: true });
    state.encoding = "";
    state.isFirst = false;
  }

  /**
   * @param {Target} target
   * @param {string} text
   * @param {boolean} isAttribute Strict parsing lets a bad XML attribute by, as it does on IBM Streams.
   */
  #convert(target, text, isAttribute) {
    const { cast } = target.rule;
    try {
      this.#store(target, cast ? cast(encode(text)) : encode(text));
    } catch (error) {
      if (!(error instanceof SplError)) throw error;
      const fault = `${target.rule.path}: ${error.message}`;
      if (this.options.permissive) this.#state.spoiled[target.port] = true;
      else if (!isAttribute) throw new SplError(fault);
      this.#state.events.push({ fault: encode(fault) });
    }
  }

  /**
   * @param {Target} target
   * @param {unknown} value
   */
  #store({ rule, slot, name }, value) {
    const holder = this.#state.slots[slot];
    if (rule.list === undefined) holder[name] = value;
    else if (holder[name].length < rule.list) holder[name].push(value);
  }

  /**
   * @param {Target} target
   * @param {string} key
   * @param {string} value
   */
  #insert({ slot, name }, key, value) {
    const map = this.#state.slots[slot][name];
    if (!map.has(encode(key))) map.set(encode(key), encode(value));
  }
}
