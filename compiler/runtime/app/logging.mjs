// The log and the trace of an application. Both go to the host's log.
import { decode } from "../values/rstring.mjs";

/** @import { Application, Operator } from "./running.mjs" */

/** @type {Record<string, number>} */
const RANKS = { off: 0, error: 1, warn: 2, info: 3, debug: 4, trace: 5 };

/**
 * @param {Application} app
 * @param {string} level
 */
export function isTraceable(app, level) {
  return RANKS[level] <= RANKS[app.host.traceLevel];
}

/**
 * @param {Application} app
 * @param {string} level
 */
export function isLoggable(app, level) {
  return RANKS[level] <= RANKS[app.host.logLevel];
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {string} level
 * @param {string} message
 */
export function trace(app, operator, level, message, aspect = "") {
  if (isTraceable(app, level)) write(app, operator, level, message, aspect);
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {string} level
 * @param {string} message
 */
export function log(app, operator, level, message, aspect = "") {
  if (isLoggable(app, level)) write(app, operator, level, message, aspect);
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {string} level
 * @param {string} message
 * @param {string} aspect
 */
function write({ host, stdout }, operator, level, message, aspect) {
  // On a terminal, what was printed first must show first.
  stdout.flush();
  const time = new Date(host.clock.wall() * 1000).toISOString();
  host.log(`${time} ${level.toUpperCase()} ${operator.name}${decode(`${aspect && ` [${aspect}]`}: ${message}`)}`);
}
