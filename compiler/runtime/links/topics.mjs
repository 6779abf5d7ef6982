// Publish and Subscribe of the topology toolkit. A topic is exported with the properties that the
// toolkit gives it, so that a plain Import can subscribe to it too.
import { SplError } from "../app/errors.mjs";
import { exportStream, listen, required } from "./linking.mjs";
import { decode, quote } from "../values/rstring.mjs";

/** @import { Item } from "./broker.mjs" */
/** @import { Types } from "./predicate.mjs" */
/** @import { Application, Operator } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */

/** @param {string | undefined} javaClass */
function exportType(javaClass) {
  return javaClass === undefined ? "topic" : "topic.java";
}

/**
 * Gives the function that sends.
 * @param {Application} app
 * @param {Operator} operator
 * @param {{ scope: string, schema: string, shapes?: object[], topic: string, allowFilter?: boolean, class?: string }} options
 */
export function publish(app, operator, { scope, schema, shapes, topic, allowFilter = false, class: javaClass }) {
  if (topic === "" || /[+#]/.test(topic) || topic.includes("\0")) {
    throw new SplError(`${operator.name} cannot publish to ${decode(quote(topic))}: a topic is not empty, and has no +, # or NUL`);
  }
  const levels = topic.split("/");
  const properties = {
    __spl_version: 3,
    __spl_exportType: exportType(javaClass),
    __spl_topic: topic,
    __spl_topicLevels: levels,
    __spl_topicLevelCount: levels.length,
    __spl_allowFilter: String(allowFilter),
    __spl_channel: operator.channel.index,
    __spl_maxChannels: operator.channel.count,
    // It spreads publishers over the channels of a subscriber. A sum of the name does so alike on every run.
    __spl_randomId: Array.from(app.definition.name + operator.name).reduce((sum, character) => sum + character.charCodeAt(0), 0),
    __spl_class: javaClass ?? "",
  };
  return exportStream(app, operator, { scope, schema, shapes, producers: [], allowFilter, properties });
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {(item: Item) => Waiting} deliver
 * @param {{ scope: string, schema: string, shapes?: object[], topic: string, class?: string, remoteFilter?: string, types?: Types }} options
 */
export function subscribe(app, operator, deliver, { scope, schema, shapes, topic, class: javaClass, remoteFilter, types }) {
  const pattern = topic.split("/");
  const isValid = (/** @type {string} */ level, /** @type {number} */ i) => level === "+" || (level === "#" && i === pattern.length - 1) || !/[+#]/.test(level);
  if (topic === "" || topic.includes("\0") || !pattern.every(isValid)) {
    throw new SplError(`${operator.name} cannot subscribe to ${decode(quote(topic))}: a topic filter is not empty, + is a whole level, and # is the whole last level`);
  }
  const filter = required(operator, "remoteFilter", remoteFilter, types);
  const { index, count } = operator.channel;
  listen(app, {
    end: { name: operator.name, scope, schema, shapes },
    wants: ({ properties, ...offer }) =>
      offer.scope === scope && offer.schema === schema &&
      properties.__spl_exportType === exportType(javaClass) && (properties.__spl_class ?? "") === (javaClass ?? "") &&
      typeof properties.__spl_topic === "string" && matches(pattern, properties.__spl_topic.split("/")) &&
      (count < 2 || Number(properties.__spl_maxChannels > 1 ? properties.__spl_channel : (properties.__spl_randomId ?? 0)) % count === index),
    *receive(item, offer) {
      if (typeof item === "string" || !filter || !offer.allowFilter || filter.test(item)) yield* deliver(item);
    },
  });
}

/**
 * @param {string[]} pattern
 * @param {string[]} levels
 */
function matches(pattern, levels) {
  const fits = pattern.at(-1) === "#" ? levels.length >= pattern.length - 1 : levels.length === pattern.length;
  return fits && pattern.every((level, i) => level === "#" || level === "+" || level === levels[i]);
}
