// The native functions of the datetime toolkit.
import { SplError } from "../app/errors.mjs";
import { DAY, daysTo } from "./gregorian.mjs";
import { decode, quote } from "../values/rstring.mjs";
import { create } from "../values/timestamp.mjs";
import { named } from "./timeZone.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Application } from "../app/running.mjs" */

/** Any punctuation mark or white space. */
const MARK = "[\\t-\\r -/:-@[-`{-~]";
const DATE_TIME = new RegExp(
  String.raw`^\s*(\d{4})${MARK}(\d\d)${MARK}(\d\d)(?:\s*$|(?:T|${MARK})(\d+)${MARK}(\d+)${MARK}(\d+)(\.\d+)?(?=([Z+-])?)([-+]?\d\d)?${MARK}?(\d\d)?)`,
);

/**
 * @param {string} text
 * @param {string} example
 * @returns {never}
 */
function refuse(text, example) {
  throw new SplError(`${decode(quote(text.slice(0, 200)))} is not a date and time such as ${example}`);
}

/**
 * Without a zone the time is local, at the offset that holds when UTC shows that time.
 * @param {Application} app
 * @param {string} text
 */
export function parse(app, text, needsTime = false) {
  const parts = DATE_TIME.exec(text) ?? [];
  const [year, month, day, hour, minute, second, fraction, , zoneHours, zoneMinutes] = parts.slice(1).map((part) => Number(part ?? 0));
  const days = daysTo(year, month - 1, day);
  const exists = year >= 1400 && month >= 1 && month <= 12 && day >= 1 && days < daysTo(year, month, 1);
  if (!exists || (needsTime && !parts[4])) refuse(text, "2015-11-24T14:54:19.427-08:00");
  const shown = days * DAY + hour * 3600 + minute * 60 + second;
  const offset = parts[8] ? zoneHours * 3600 + (zoneHours < 0 ? -60 : 60) * zoneMinutes : named(app)(shown).offset;
  return create(shown - offset, Math.trunc(fraction * 1e9));
}

/**
 * As in Java's SimpleDateFormat, fields carry over, and what follows the point counts milliseconds.
 * @param {string} text
 */
export function fromIso8601(text) {
  if (text.trim() === "") return 0;
  const parts =
    /^(\d{1,5})-(\d{1,5})-(\d{1,5})T(\d{1,5}):(\d{1,5}):(\d{1,5})\.(\d{1,9})(?:Z|([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$)/.exec(text.trim()) ??
    refuse(text, "2015-11-24T22:54:19.427Z");
  const [year, month, day, hour, minute, second, milliseconds, , zoneHours, zoneMinutes] = parts.slice(1).map((part) => Number(part ?? 0));
  const offset = (parts[8] === "-" ? -60 : 60) * (zoneHours * 60 + zoneMinutes);
  return (daysTo(year, month - 1, day) * DAY + hour * 3600 + minute * 60 + second - offset) * 1000 + milliseconds;
}

/** @param {Int64} milliseconds */
export function toIso8601(milliseconds) {
  const date = new Date(Number(milliseconds));
  if (Number.isNaN(date.getTime())) throw new SplError(`${milliseconds} milliseconds is beyond the range of dates`);
  return date.toISOString().replace(/^\+0?/, "");
}
