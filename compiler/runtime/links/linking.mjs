// Export and Import, and the functions by which the operators next to them change what they offer and want.
import { brokerOf } from "./broker.mjs";
import { SplError } from "../app/errors.mjs";
import { text as floatText } from "../values/float.mjs";
import { parse } from "./predicate.mjs";
import { decode, quote } from "../values/rstring.mjs";
import { parse as parseValue } from "../values/scanning.mjs";

/** @import { Item, Offer, Subscriber } from "./broker.mjs" */
/** @import { Predicate, Types, Values } from "./predicate.mjs" */
/** @import { Application, Operator } from "../app/running.mjs" */
/** @import { Scanner } from "../values/scanning.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/** @typedef {[logicalName: string, port: number][]} Neighbours */
/** @typedef {{ offer: Offer, types: Types }} Exported */
/** @typedef {{ types: Types, byId: boolean, subscription?: Predicate, filter?: Predicate }} Imported */
/** @typedef {{ name: string, value: string, typ: string }} Property */

const [DONE, BAD_PORT, INVALID] = [0, 1, 2];
const SECONDS_PER_DAY = 86_400;

/** @type {Record<string, { read: (input: Scanner) => unknown, text: (value: any) => string }>} */
const PROPERTY_TYPES = {
  int64: { read: (input) => input.int64(), text: String },
  float64: { read: (input) => input.float64(), text: floatText },
  rstring: { read: (input) => input.quoted(), text: quote },
};
for (const [name, { read, text }] of Object.entries(PROPERTY_TYPES)) {
  PROPERTY_TYPES[`list<${name}>`] = { read: (input) => input.elements("[]", read), text: (list) => `[${list.map((/** @type {any} */ each) => text(each))}]` };
}

/**
 * Finds Exports, or Imports, by the ports that they are connected to.
 * @template End
 */
class Directory {
  /** @type {WeakMap<Application, { operator: Operator, neighbours: Neighbours, end: End }[]>} */
  #entries = new WeakMap();

  /**
   * @param {Application} app
   * @param {Operator} operator
   * @param {Neighbours} neighbours
   * @param {End} end
   */
  add(app, operator, neighbours, end) {
    if (!this.#entries.has(app)) this.#entries.set(app, []);
    this.#entries.get(app)?.push({ operator, neighbours, end });
  }

  /**
   * @param {Application} app
   * @param {Operator} caller
   * @param {number} port
   */
  at(app, { logicalName, channel }, port) {
    return (this.#entries.get(app) ?? [])
      .filter(({ operator }) => operator.channel === channel || operator.channel.region !== channel.region)
      .filter(({ neighbours }) => neighbours.some(([name, number]) => name === logicalName && number === port))
      .map(({ end }) => end);
  }
}

/** @type {Directory<Exported>} */
const exported = new Directory();
/** @type {Directory<Imported>} */
const imported = new Directory();

/**
 * Gives the function that sends.
 * @param {Application} app
 * @param {Operator} operator
 * @param {{ scope: string, schema: string, shapes?: object[], producers: Neighbours, allowFilter?: boolean, streamId?: string, properties?: Values, types?: Types }} options
 */
export function exportStream(app, operator, { scope, schema, shapes, producers, allowFilter = true, streamId, properties = {}, types = {} }) {
  const offer = { application: app.definition.name, scope, schema, allowFilter, streamId, properties };
  if (streamId === undefined) exported.add(app, operator, producers, { offer, types });
  return brokerOf(app).publish(offer, { name: operator.name, scope, schema, shapes });
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {(item: Item) => Waiting} deliver
 * @param {{ scope: string, schema: string, shapes?: object[], types: Types, consumers: Neighbours, applicationName?: string, streamId?: string, subscription?: string, filter?: string }} options
 */
export function importStream(app, operator, deliver, { scope, schema, shapes, types, consumers, applicationName = app.definition.name, streamId, subscription, filter }) {
  /** @type {Imported} */
  const end = { types, byId: streamId !== undefined, subscription: required(operator, "subscription", subscription), filter: required(operator, "filter", filter, types) };
  imported.add(app, operator, consumers, end);
  listen(app, {
    end: { name: operator.name, scope, schema, shapes },
    wants: (offer) =>
      offer.scope === scope && offer.schema === schema && offer.streamId === streamId && (offer.allowFilter || !end.filter) &&
      (end.byId ? offer.application === applicationName : (end.subscription?.test(offer.properties) ?? false)),
    *receive(item) {
      if (typeof item === "string" || !end.filter || end.filter.test(item)) yield* deliver(item);
    },
  });
}

/**
 * An imported stream never ends, since another exporter may always come.
 * @param {Application} app
 * @param {Subscriber} subscriber
 */
export function listen(app, subscriber) {
  brokerOf(app).subscribe(subscriber);
  app.spawn(function* () {
    while (!app.stopping) yield* app.sleep(SECONDS_PER_DAY);
  });
}

/**
 * Parses a parameter, which may be missing or empty.
 * @param {Operator} operator
 * @param {string} name
 * @param {string | undefined} text
 * @param {Types} [types]
 */
export function required(operator, name, text, types) {
  const predicate = text ? parse(text, types) : undefined;
  if (predicate instanceof SplError) throw new SplError(`the ${name} of ${operator.name} is not valid: ${decode(`${predicate.message}, in ${text}`)}`);
  return predicate;
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {Property[]} into
 * @param {number} port
 */
export function getProperties(app, operator, into, port) {
  const [end] = exported.at(app, operator, port);
  if (!end) return BAD_PORT;
  into.length = 0;
  for (const [name, typ] of Object.entries(end.types)) into.push({ name, value: PROPERTY_TYPES[typ].text(end.offer.properties[name]), typ });
  return DONE;
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {Values} properties
 * @param {number} port
 * @param {Types} given
 */
export function setProperties(app, operator, properties, port, given) {
  const ends = exported.at(app, operator, port);
  if (ends.length === 0) return BAD_PORT;
  const types = Object.fromEntries(Object.entries(given).map(([name, type]) => [name, type.replace(/>\[\d+\]$/, ">")]));
  if (!Object.values(types).every((type) => Object.hasOwn(PROPERTY_TYPES, type))) return INVALID;
  for (const end of ends) {
    end.types = types;
    end.offer.properties = structuredClone(properties);
  }
  brokerOf(app).rematch();
  return DONE;
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {Property[]} list
 * @param {number} port
 */
export function setListedProperties(app, operator, list, port) {
  if (exported.at(app, operator, port).length === 0) return BAD_PORT;
  if (new Set(list.map(({ name }) => name)).size < list.length || !list.every(({ typ }) => Object.hasOwn(PROPERTY_TYPES, typ))) return INVALID;
  try {
    const values = list.map(({ name, value, typ }) => [name, parseValue(value, PROPERTY_TYPES[typ].read, typ)]);
    return setProperties(app, operator, Object.fromEntries(values), port, Object.fromEntries(list.map(({ name, typ }) => [name, typ])));
  } catch (error) {
    if (error instanceof SplError) return INVALID;
    throw error;
  }
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {number} port
 * @param {{ value: number }} error
 */
export function getSubscription(app, operator, port, error) {
  const end = imported.at(app, operator, port).find(({ byId }) => !byId);
  error.value = end ? DONE : BAD_PORT;
  return end?.subscription?.text ?? "";
}

/**
 * A new subscription also removes the filter.
 * @param {Application} app
 * @param {Operator} operator
 * @param {string} text
 * @param {number} port
 */
export function setSubscription(app, operator, text, port) {
  const ends = imported.at(app, operator, port).filter(({ byId }) => !byId);
  if (ends.length === 0) return BAD_PORT;
  const subscription = parse(text);
  if (subscription instanceof SplError) return INVALID;
  for (const end of ends) Object.assign(end, { subscription, filter: undefined });
  brokerOf(app).rematch();
  return DONE;
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {number} port
 * @param {{ value: number }} error
 */
export function getFilter(app, operator, port, error) {
  const [end] = imported.at(app, operator, port);
  error.value = end ? DONE : BAD_PORT;
  return end?.filter?.text ?? "";
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {string} text
 * @param {number} port
 */
export function setFilter(app, operator, text, port) {
  const ends = imported.at(app, operator, port);
  if (ends.length === 0) return BAD_PORT;
  const filter = text === "" ? undefined : parse(text, ends[0].types);
  if (filter instanceof SplError) return INVALID;
  for (const end of ends) end.filter = filter;
  brokerOf(app).rematch();
  return DONE;
}
