// Pipes' date blocks. They parse leniently, as moment does, and in the host's time zone.

import moment from "moment";

/**
 * @param {moment.Moment} date
 * @param {string} [format]
 */
function written(date, format) {
  return date.isValid() ? date.format(format) : null;
}

/**
 * @param {string} text
 * @param {string[]} formats of which the best fit wins
 */
export function date(text, formats) {
  return written(moment(text, formats), "YYYY-MM-DD");
}

/**
 * @param {string} text
 * @param {string[]} formats
 */
export function dateTime(text, formats) {
  return written(moment(text, formats));
}

// What is neither ISO 8601 nor RFC 2822 goes to the engine's parser. V8 reads 01-10-2010 with the
// month first, and other engines do so only with slashes.
const monthFirst = /^\s*(\d{1,2})[-.](\d{1,2})[-.](\d{4})\b/;

/** @param {any} value text, or milliseconds since 1970 */
export function anyDateTime(value) {
  if (typeof value === "number") return written(moment(value));
  const text = String(value ?? "");
  const standard = [moment.ISO_8601, moment.RFC_2822].map((format) => moment(text, format)).find((parsed) => parsed.isValid());
  // V8 takes no such number for a date, and goja takes its last digits for a year.
  if (!standard && /^\s*\d{7,}\s*$/.test(text)) return null;
  if (!standard && /^\s*\d{4}-\d\d-\d\d/.test(text) && moment(text, moment.ISO_8601).parsingFlags().overflow >= 0) return null;
  return written(standard ?? moment(new Date(text.replace(monthFirst, "$1/$2/$3"))));
}
