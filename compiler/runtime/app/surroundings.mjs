// What an application can ask about where it runs.
import { decode, encode } from "../values/rstring.mjs";

/** @import { Reference } from "../values/references.mjs" */
/** @import { Application, Channel } from "./running.mjs" */

/**
 * @param {Application} app
 * @param {string} name
 */
export function variable(app, name, fallback = "") {
  const value = app.host.environment[decode(name)];
  return typeof value === "string" ? encode(value) : fallback;
}

/**
 * @param {Application} app
 * @param {string} name
 * @param {Reference<boolean>} isSet
 */
export function variableIfSet(app, name, isSet) {
  isSet.value = typeof app.host.environment[decode(name)] === "string";
  return variable(app, name);
}

/**
 * The locale that the environment chooses for a category, such as "en_US". C's own is "".
 * @param {Application} app
 * @param {"LC_NUMERIC" | "LC_TIME" | "LC_MESSAGES"} category
 */
export function locale({ host: { environment } }, category) {
  return /^[a-z]{2,3}(?:_[A-Z]{2})?(?=$|[.@])/.exec(environment.LC_ALL || environment[category] || environment.LANG || "")?.[0] ?? "";
}

/**
 * The operator's global index in each region around it, innermost first.
 * @param {Channel} channel
 * @returns {number[]}
 */
export function allChannels({ index, outer }) {
  return outer ? [index, ...allChannels(outer)] : [index];
}

/**
 * @param {Channel} channel
 * @returns {number[]}
 */
export function allWidths({ count, outer }) {
  return count === 0 ? [] : [count, ...(outer ? allWidths(outer) : [])];
}

/**
 * Without a cluster every application configuration exists, and is empty.
 * @param {Reference<number>} errorCode
 */
export function missingProperty(errorCode) {
  errorCode.value = -2;
  return "";
}
