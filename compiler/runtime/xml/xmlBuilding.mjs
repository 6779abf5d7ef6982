// Builds the tuples of XMLParse from the tags and texts of a document, as its output clause says.
import { SplError } from "../app/errors.mjs";
import { encode, lower } from "../values/rstring.mjs";
import { named } from "./xmlPlain.mjs";

/** @import { Attribute } from "./xmlPlain.mjs" */
/** @typedef {{ permissive?: boolean, ignoreCase?: boolean, ignoreNamespaces?: boolean }} Options */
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
 * @property {string} key Its name, as it is compared.
 * @property {Place[]} children They are few, and a Map would have to hash each name that is read.
 * @property {{ wanted: string, target: Target }[]} attributes
 * @property {Target[]} texts
 * @property {[number, Target][]} nested The slots that are complete at the end tag, each with where it goes.
 * @property {number[]} ports Those that are triggered.
 */
/**
 * A tuple for a port, the end of a document, or a fault that is passed over.
 * @typedef {{ port?: number, tuple?: unknown, ended?: boolean, fault?: string, discarded?: boolean }} Event
 */

/** @returns {Place} */
function newPlace(key = "") {
  return { key, children: [], attributes: [], texts: [], nested: [], ports: [] };
}

/** @param {Attribute} attribute */
function isOrdinary({ name }) {
  return !/^xmlns(?::|$)/.test(name);
}

const NOWHERE = newPlace();

/** How far a document has got, as plain data. */
export function newProgress() {
  return {
    /** @type {{ name: string, text: string }[]} */
    open: [],
    /** @type {any[]} The values being built. The first are the tuples of the ports. */
    slots: [],
    /** @type {boolean[]} The ports whose next tuple is to be discarded. */
    spoiled: [],
    /** @type {Event[]} */
    events: [],
  };
}

export class Builder {
  #root = newPlace();
  /** @type {(() => any)[]} */
  #creators;
  #progress = newProgress();
  /** Those of the root and the open elements. */
  #places = [this.#root];

  /**
   * @param {Rule[]} triggers One for each port.
   * @param {Options} options
   */
  constructor(triggers, options) {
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
   * @param {Place} place
   * @param {string} name
   */
  #child(place, name) {
    const key = this.#key(name);
    return place.children.find((child) => child.key === key);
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
          let child = this.#child(place, step);
          if (!child) place.children.push((child = newPlace(this.#key(step))));
          place = child;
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
        else place.attributes.push({ wanted: this.#local(leaf.slice(1)), target });
      }
      if (rule.create) this.#enter(rule, ends.map(([place]) => place), port, inner);
    }
  }

  /** @param {ReturnType<typeof newProgress>} progress What to go on from, and to keep up to date. */
  takeUp(progress) {
    this.#progress = progress;
    if (this.#places.length > 1) this.#places = [this.#root];
    for (const { name } of progress.open) this.#descend(name);
  }

  /** Begins a document. */
  start() {
    this.#progress.slots = this.#creators.map((create) => create());
  }

  /** Has the next tuple of each port discarded. */
  spoil() {
    this.#progress.spoiled = this.#creators.map(() => true);
  }

  /** @param {string} name */
  #descend(name) {
    const place = this.#child(this.#places[this.#places.length - 1], name) ?? NOWHERE;
    this.#places.push(place);
    return place;
  }

  /** @param {string} text An rstring. */
  addText(text) {
    const { open } = this.#progress;
    if (text !== "" && this.#places[open.length].texts.length > 0) open[open.length - 1].text += text;
  }

  /**
   * @param {string} name
   * @param {Attribute[]} attributes Their values are rstrings.
   */
  open(name, attributes) {
    const { open, slots } = this.#progress;
    open.push({ name, text: "" });
    const place = this.#descend(name);
    for (const port of place.ports) slots[port] = this.#creators[port]();
    for (const { wanted, target } of place.attributes) this.#takeAttributes(attributes, wanted, target);
  }

  /**
   * @param {Attribute[]} attributes
   * @param {string} wanted
   * @param {Target} target
   */
  #takeAttributes(attributes, wanted, target) {
    if (wanted === "*") {
      for (const { name, value } of attributes.filter(isOrdinary)) this.#insert(target, this.#local(name), value);
      return;
    }
    const exact = this.options.ignoreNamespaces ? undefined : named(attributes, wanted);
    const found = exact ?? attributes.find((other) => this.#key(other.name) === this.#key(wanted) && isOrdinary(other));
    if (found && target.rule.map) this.#insert(target, wanted, found.value);
    else if (found) this.#convert(target, found.value, true);
    else if ("missing" in target.rule) this.#store(target, target.rule.missing);
  }

  close() {
    const { open, slots, spoiled, events } = this.#progress;
    const { texts, nested, ports } = this.#places.pop() ?? NOWHERE;
    const text = open.pop()?.text ?? "";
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
  }

  /**
   * @param {Target} target
   * @param {string} text
   * @param {boolean} isAttribute Strict parsing lets a bad XML attribute by, as it does on IBM Streams.
   */
  #convert(target, text, isAttribute) {
    const { cast } = target.rule;
    try {
      this.#store(target, cast ? cast(text) : text);
    } catch (error) {
      if (!(error instanceof SplError)) throw error;
      const fault = `${target.rule.path}: ${error.message}`;
      if (this.options.permissive) this.#progress.spoiled[target.port] = true;
      else if (!isAttribute) throw new SplError(fault);
      this.#progress.events.push({ fault: encode(fault) });
    }
  }

  /**
   * @param {Target} target
   * @param {unknown} value
   */
  #store({ rule, slot, name }, value) {
    const holder = this.#progress.slots[slot];
    if (rule.list === undefined) holder[name] = value;
    else if (holder[name].length < rule.list) holder[name].push(value);
  }

  /**
   * @param {Target} target
   * @param {string} key
   * @param {string} value
   */
  #insert({ slot, name }, key, value) {
    const map = this.#progress.slots[slot][name];
    if (!map.has(encode(key))) map.set(encode(key), value);
  }
}
