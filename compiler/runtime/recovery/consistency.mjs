// What an operator can ask about its consistent region.
import { SplError, uncatchable } from "../app/errors.mjs";

/** @import { Application, Operator } from "../app/running.mjs" */
/**
 * @typedef {object} Membership
 * @property {number} index
 * @property {boolean} isStart
 * @property {boolean} isEnd
 * @property {boolean} isTrigger
 * @property {boolean[]} inputs For each input port, whether its streams come from within the region.
 * @property {number} drainTimeout
 * @property {number} resetTimeout
 */
/** @typedef {Operator & { membership?: Membership }} Member */

/** @type {Membership} */
const OUTSIDE = { index: -1, isStart: false, isEnd: false, isTrigger: false, inputs: [], drainTimeout: -1, resetTimeout: -1 };

/** @param {Member} operator */
export function of(operator) {
  return operator.membership ?? OUTSIDE;
}

/**
 * The number that the next checkpoint will have.
 * @param {Application} app
 * @param {Member} operator
 */
export function sequenceId({ recovery }, operator) {
  return recovery && operator.membership ? recovery.sequence + 1 : -1;
}

/**
 * Counts from 0 the times that the run has gone back to its last checkpoint.
 * @param {Application} app
 * @param {Member} operator
 */
export function resetAttempt({ recovery }, operator) {
  return recovery && operator.membership ? recovery.attempts - 1 : -1;
}

/** @param {Application} app */
export function relaunchCount({ recovery }) {
  return recovery?.relaunches ?? 0;
}

/** @param {Member} operator */
export function reset(operator) {
  if (operator.membership) throw uncatchable(new SplError("the application called resetConsistentRegion(); start it again to go back to its last checkpoint"));
}
