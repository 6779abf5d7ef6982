// Between timestamps and Sys.tm, which is C's struct tm.
import { SplError } from "../app/errors.mjs";
import { DAY, daysTo, monthOf, MONTHS, weekdayOf, WEEKDAYS, yearOf } from "./gregorian.mjs";
import { decode, quote } from "../values/rstring.mjs";
import { create, ZERO } from "../values/timestamp.mjs";
import { GMT, instantOf, named } from "./timeZone.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */
/** @import { Zone } from "./timeZone.mjs" */
/** @typedef {Record<"sec" | "min" | "hour" | "mday" | "mon" | "year" | "wday" | "yday" | "isdst" | "gmtoff", number> & { zone: string }} Tm */

/** @type {Record<string, string>} The columns of each Sys.TimestampFormat. The separators are not looked at. */
const LAYOUTS = {
  YYYYMMDDhhmmss: "YYYYMMDDhhmmss",
  YYYY_MM_DD_hh_mm_ss: "YYYY-MM-DD hh:mm:ss",
  MM_DD_YYYY_hh_mm_ss: "MM-DD-YYYY hh:mm:ss",
  DD_MM_YYYY_hh_mm_ss: "DD-MM-YYYY hh:mm:ss",
  YYYY_MM_DD_hh_mm_ss_mmm: "YYYY-MM-DD hh:mm:ss.fff",
  MM_DD_YYYY_hh_mm_ss_mmm: "MM-DD-YYYY hh:mm:ss.fff",
  DD_MM_YYYY_hh_mm_ss_mmm: "DD-MM-YYYY hh:mm:ss.fff",
};

/**
 * @param {number} seconds
 * @param {Zone} zone
 * @returns {Tm}
 */
export function fieldsOf(seconds, zone) {
  const { offset, isdst, name } = zone(seconds);
  const days = Math.floor((seconds + offset) / DAY);
  const time = (seconds + offset - days * DAY) | 0;
  const year = yearOf(days);
  const mon = monthOf(days, year);
  return {
    sec: time % 60,
    min: ((time / 60) | 0) % 60,
    hour: (time / 3600) | 0,
    mday: days - daysTo(year, mon, 0),
    mon,
    year: (year - 1900) | 0,
    wday: weekdayOf(days),
    yday: days - daysTo(year, 0, 1),
    isdst,
    gmtoff: offset,
    zone: name,
  };
}

/** @param {Timestamp} t */
export function utc(t) {
  return fieldsOf(Number(t.seconds), GMT);
}

/**
 * @param {Application} app
 * @param {Timestamp} t
 * @param {string} [zone]
 */
export function local(app, t, zone) {
  return fieldsOf(Number(t.seconds), named(app, zone));
}

/**
 * The seconds since 1970 that the fields would stand for in UTC.
 * @param {Tm} tm
 */
export function shownBy({ year, mon, mday, hour, min, sec }) {
  return daysTo(1900 + year, mon, mday) * DAY + hour * 3600 + min * 60 + sec;
}

/**
 * IBM's runtime takes the instant -1 for a failure. Under defaultZone it sets TZ to "", which is UTC.
 * @param {Application} app
 * @param {Tm} tm
 */
export function toTimestamp(app, tm, defaultZone = false) {
  const byOffset = tm.zone === "UTC" || tm.zone === "GMT" || (tm.zone === "" && !defaultZone);
  const seconds = byOffset ? shownBy(tm) : instantOf(named(app, tm.zone), shownBy(tm), tm.isdst);
  return seconds === -1 ? ZERO : create(byOffset ? seconds - tm.gmtoff : seconds, 0);
}

/**
 * @param {Application} app
 * @param {Timestamp} t
 */
export function ctime(app, t) {
  const { year, mon, mday, wday, hour, min, sec } = local(app, t);
  const time = [hour, min, sec].map((n) => String(n).padStart(2, "0")).join(":");
  return `${WEEKDAYS[wday].slice(0, 3)} ${MONTHS[mon].slice(0, 3)} ${String(mday).padStart(2)} ${time} ${1900 + year}`;
}

/**
 * @param {Application} app
 * @param {string} format A Sys.TimestampFormat.
 * @param {string} text
 * @param {string} [zone]
 */
export function parse(app, format, text, zone) {
  const layout = LAYOUTS[format];
  requireLayout(text, layout);
  return fromColumns(app, layout, text, column(layout, text, "MM") - 1, zone);
}

/**
 * @param {Application} app
 * @param {string} date Such as 04-OCT-2005.
 * @param {string} time Such as 14:18:19.324.
 * @param {string} [zone]
 */
export function parseNamedMonth(app, date, time, zone) {
  requireLayout(date, "DD-MON-YYYY");
  requireLayout(time, "hh:mm:ss.fff");
  // IBM's runtime looks at no more letters than tell the months apart.
  const name = date.slice(3, 6).toUpperCase();
  const month = [/^JA[^L]/, /^F/, /^M.R/, /^AP/, /^M/, /^J.[^L]/, /^J/, /^A/, /^S/, /^O/, /^N/, /^D/].findIndex((start) => start.test(name));
  if (month < 0) throw new SplError(`${decode(quote(name))} is not the name of a month`);
  return fromColumns(app, "DD-MON-YYYYhh:mm:ss.fff", date + time, month, zone);
}

/**
 * @param {string} text
 * @param {string} layout
 */
function requireLayout(text, layout) {
  if (text.length !== layout.length) throw new SplError(`${decode(quote(text.slice(0, 200)))} does not have the form ${layout}`);
}

/**
 * Reads one field, as atoi does.
 * @param {string} layout
 * @param {string} text
 * @param {string} field
 */
function column(layout, text, field) {
  const at = layout.indexOf(field);
  return at < 0 ? 0 : parseInt(text.slice(at, at + field.length), 10) || 0;
}

/**
 * @param {Application} app
 * @param {string} layout
 * @param {string} text
 * @param {number} month
 * @param {string} [zone]
 */
function fromColumns(app, layout, text, month, zone) {
  /** @param {string} field */
  const read = (field) => column(layout, text, field);
  const shown = daysTo(read("YYYY"), month, read("DD")) * DAY + read("hh") * 3600 + read("mm") * 60 + read("ss");
  return create(instantOf(named(app, zone), shown, -1), read("fff") * 1e6);
}
