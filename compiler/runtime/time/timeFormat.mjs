// strftime, as glibc has it. The names of days and months are English.
import { fieldsOf, shownBy } from "./calendar.mjs";
import { daysTo, modulo, MONTHS, WEEKDAYS } from "./gregorian.mjs";
import { locale } from "../app/surroundings.mjs";
import { GMT, instantOf, named } from "./timeZone.mjs";

/** @import { Tm } from "./calendar.mjs" */
/** @import { Application } from "../app/running.mjs" */

/** The size of the buffer that IBM's runtime formats into. */
const LONGEST = 1024;

/** @type {Record<string, string>} */
const SHORTHANDS = { D: "%m/%d/%y", F: "%Y-%m-%d", R: "%H:%M", T: "%H:%M:%S", r: "%I:%M:%S %p", c: "%a %b %e %H:%M:%S %Y", x: "%m/%d/%y", X: "%H:%M:%S" };
/** @type {Record<string, string>} */
const AMERICAN_SHORTHANDS = { ...SHORTHANDS, c: "%a %d %b %Y %r %Z", x: "%m/%d/%Y", X: "%r" };

/** @type {Record<string, [digits: number, padding: string, value: (tm: Tm, app: Application) => number]>} */
const NUMBERS = {
  C: [2, "0", (tm) => Math.floor(tm.year / 100) + 19],
  d: [2, "0", (tm) => tm.mday],
  e: [2, "_", (tm) => tm.mday],
  G: [1, "0", (tm) => isoWeek(tm).year],
  g: [2, "0", (tm) => modulo(isoWeek(tm).year, 100)],
  H: [2, "0", (tm) => tm.hour],
  I: [2, "0", hourOf12],
  j: [3, "0", (tm) => tm.yday + 1],
  k: [2, "_", (tm) => tm.hour],
  l: [2, "_", hourOf12],
  M: [2, "0", (tm) => tm.min],
  m: [2, "0", (tm) => tm.mon + 1],
  S: [2, "0", (tm) => tm.sec],
  s: [1, "_", (tm, app) => instantOf(named(app), shownBy(tm), tm.isdst)],
  U: [2, "0", (tm) => Math.trunc((tm.yday - tm.wday + 7) / 7)],
  u: [1, "0", (tm) => ((tm.wday + 6) % 7) + 1],
  V: [2, "0", (tm) => isoWeek(tm).week],
  W: [2, "0", (tm) => Math.trunc((tm.yday - ((tm.wday + 6) % 7) + 7) / 7)],
  w: [1, "0", (tm) => tm.wday],
  Y: [1, "0", (tm) => tm.year + 1900],
  y: [2, "0", (tm) => modulo(tm.year, 100)],
};

/** @type {Record<string, (tm: Tm, app: Application) => string>} */
const WORDS = {
  A: (tm) => WEEKDAYS[tm.wday] ?? "?",
  a: (tm) => WEEKDAYS[tm.wday]?.slice(0, 3) ?? "?",
  B: (tm) => MONTHS[tm.mon] ?? "?",
  b: (tm) => MONTHS[tm.mon]?.slice(0, 3) ?? "?",
  h: (tm, app) => WORDS.b(tm, app),
  n: () => "\n",
  P: (tm) => (tm.hour > 11 ? "pm" : "am"),
  p: (tm) => (tm.hour > 11 ? "PM" : "AM"),
  t: () => "\t",
  Z: (tm, app) => tm.zone || (tm.isdst < 0 ? "" : named(app)(shownBy(tm)).name),
  "%": () => "%",
};

/** @param {Tm} tm */
function hourOf12({ hour }) {
  return hour > 12 ? hour - 12 : hour || 12;
}

/**
 * A week belongs to the year of its Thursday.
 * @param {Tm} tm
 */
function isoWeek({ year, yday, wday }) {
  const thursday = daysTo(1900 + year, 0, 1) + yday + 3 - ((wday + 6) % 7);
  const owner = [1901 + year, 1900 + year].find((each) => thursday >= daysTo(each, 0, 1)) ?? 1899 + year;
  return { year: owner, week: Math.floor((thursday - daysTo(owner, 0, 1)) / 7) + 1 };
}

/**
 * What a conversion such as %T is short for, if anything.
 * @param {Application} app
 * @param {string} letter
 * @returns {string | undefined}
 */
export function shorthand(app, letter) {
  return ("cxX".includes(letter) && locale(app, "LC_TIME") === "en_US" ? AMERICAN_SHORTHANDS : SHORTHANDS)[letter];
}

/**
 * @param {number} n
 * @param {number} digits
 * @param {string} padding
 * @param {number} width
 */
function padded(n, digits, padding, width) {
  const room = Math.max(digits, width);
  if (padding === "0") return n < 0 ? `-${String(-n).padStart(room - 1, "0")}` : String(n).padStart(room, "0");
  return String(n).padStart(padding === "-" ? width : room);
}

/**
 * @param {Application} app
 * @param {Tm} tm
 * @param {string} format
 * @returns {string}
 */
export function strftime(app, tm, format) {
  return format.replace(/%([-_0^#]*)(\d*)[EO]?(.?)/gs, (whole, flags, digits, letter) => {
    const width = Math.min(Number(digits), LONGEST);
    const padding = flags && flags.replace(/[#^]/g, "").slice(-1);
    const number = NUMBERS[letter];
    if (number) return padded(number[2](tm, app), number[0], padding || number[1], width);
    if (letter === "z") return tm.isdst < 0 ? "" : offsetText(tm.gmtoff, padding, width);
    const longhand = shorthand(app, letter);
    const text = longhand ? strftime(app, tm, longhand) : (WORDS[letter]?.(tm, app) ?? whole);
    return inCase(text, flags, letter).padStart(width, padding === "0" ? "0" : " ");
  });
}

/**
 * @param {number} offset
 * @param {string} padding
 * @param {number} width
 */
function offsetText(offset, padding, width) {
  const minutes = Math.trunc(Math.abs(offset) / 60);
  const sign = (offset < 0 ? "-" : "+").padStart(width, padding === "0" ? "0" : " ");
  return sign + padded(Math.trunc(minutes / 60) * 100 + (minutes % 60), 4, padding || "0", width);
}

/**
 * @param {string} text
 * @param {string} flags
 * @param {string} letter
 */
function inCase(text, flags, letter) {
  const swaps = flags.includes("#");
  if (letter === "P" || (swaps && "pZ".includes(letter))) return text.toLowerCase();
  return flags.includes("^") || (swaps && "aAbBh".includes(letter)) ? text.toUpperCase() : text;
}

/**
 * @param {Application} app
 * @param {string} format
 * @param {number} seconds Since 1970.
 * @param {boolean} utc
 */
export function ofSeconds(app, format, seconds, utc) {
  return strftime(app, fieldsOf(Math.floor(seconds), utc ? GMT : named(app)), format);
}
