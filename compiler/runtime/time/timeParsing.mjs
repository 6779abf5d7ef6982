// strptime, as glibc has it.
import { fieldsOf, parseNamedMonth, shownBy } from "./calendar.mjs";
import { daysTo, monthOf, MONTHS, weekdayOf, WEEKDAYS } from "./gregorian.mjs";
import { shorthand } from "./timeFormat.mjs";
import { create, ZERO } from "../values/timestamp.mjs";
import { instantOf, named } from "./timeZone.mjs";

/** @import { Tm } from "./calendar.mjs" */
/** @import { Reference } from "../values/references.mjs" */
/** @import { Application } from "../app/running.mjs" */

/** @type {Record<string, [least: number, most: number]>} */
const RANGES = {
  C: [0, 99], d: [1, 31], g: [0, 99], H: [0, 23], I: [1, 12], j: [1, 366], M: [0, 59], m: [1, 12],
  S: [0, 61], U: [0, 53], u: [1, 7], V: [0, 53], W: [0, 53], w: [0, 6], Y: [0, 9999], y: [0, 99],
};
/** @type {Record<string, string>} */
const SYNONYMS = { e: "d", k: "H", l: "I", A: "a", B: "b", h: "b", t: "n" };

/** @param {string[]} names */
const patternOf = (names) => new RegExp(names.map((name) => `${name}|${name.slice(0, 3)}`).join("|"), "iy");
const [WEEKDAY, MONTH] = [WEEKDAYS, MONTHS].map(patternOf);

/** One text being read. */
class Reading {
  pos = 0;
  /** @type {Tm} */
  tm = { sec: 0, min: 0, hour: 0, mday: 0, mon: 0, year: 0, wday: 0, yday: 0, isdst: -1, gmtoff: 0, zone: "" };
  /** @type {Record<string, number | undefined>} What the conversions gave, by their letters. */
  seen = {};

  /**
   * @param {Application} app
   * @param {string} text
   */
  constructor(app, text) {
    this.app = app;
    this.text = text;
  }

  /** @param {RegExp} pattern Sticky. */
  match(pattern) {
    pattern.lastIndex = this.pos;
    const found = pattern.exec(this.text);
    this.pos += found?.[0].length ?? 0;
    return found;
  }

  skipSpace() {
    while (isSpace(this.text[this.pos])) this.pos++;
    return true;
  }

  /**
   * @param {string} format
   * @returns {boolean}
   */
  follows(format) {
    for (let i = 0; i < format.length; i++) {
      if (isSpace(format[i])) this.skipSpace();
      else if (format[i] === "%") {
        do i++;
        while (i < format.length && "-_^#0123456789EO".includes(format[i]));
        if (i === format.length || !this.convert(SYNONYMS[format[i]] ?? format[i])) return false;
      } else if (this.text[this.pos++] !== format[i]) return false;
    }
    return true;
  }

  /** @param {string} letter */
  convert(letter) {
    const range = RANGES[letter];
    if (range) return this.take(letter, this.number(range[0], range[1]));
    switch (letter) {
      case "%":
        return this.text[this.pos++] === "%";
      case "n":
        return this.skipSpace();
      case "a":
        return this.take("w", this.name(WEEKDAY, WEEKDAYS));
      case "b":
        return this.take("m", this.name(MONTH, MONTHS) + 1);
      case "p":
        return this.take("p", 12 * this.name(/[ap]m/iy, ["AM", "PM"]));
      case "G":
        return this.match(/\d+/y) !== null;
      case "s":
        return this.take("s", Number(this.match(/\d+/y)?.[0]));
      case "z":
        return this.take("z", this.offset());
      case "Z":
        return this.skipSpace() && this.match(/[^ \t-\r]*/y) !== null;
    }
    const longhand = shorthand(this.app, letter);
    return longhand !== undefined && this.follows(longhand);
  }

  /**
   * Reads digits for as long as another could fit. Like name and offset, it gives NaN if it fails.
   * @param {number} least
   * @param {number} most
   */
  number(least, most) {
    this.skipSpace();
    let n = NaN;
    for (let room = most; room > 0 && !(n * 10 > most); room = (room / 10) | 0) {
      const digit = this.text.charCodeAt(this.pos) - 48;
      if (!(digit >= 0 && digit <= 9)) break;
      n = (n || 0) * 10 + digit;
      this.pos++;
    }
    return n >= least && n <= most ? n : NaN;
  }

  /**
   * @param {RegExp} pattern
   * @param {string[]} names
   */
  name(pattern, names) {
    const found = this.match(pattern)?.[0].toLowerCase();
    return found ? names.findIndex((name) => name.toLowerCase().startsWith(found)) : NaN;
  }

  offset() {
    this.skipSpace();
    const found = this.match(/Z|([-+])(\d\d)(?::?([0-5]\d)|(?!:?\d))/y);
    if (!found) return NaN;
    const [, sign, hours = 0, minutes = 0] = found;
    const seconds = Number(hours) * 3600 + Number(minutes) * 60;
    return sign === "-" ? 0 - seconds : seconds;
  }

  /**
   * @param {string} letter
   * @param {number} n
   */
  take(letter, n) {
    const { tm, seen } = this;
    seen[letter] = n;
    switch (letter) {
      case "S": tm.sec = n; break;
      case "M": tm.min = n; break;
      case "H": tm.hour = n; seen.I = undefined; break;
      case "d": tm.mday = n; break;
      case "m": tm.mon = n - 1; break;
      case "Y": tm.year = n - 1900; seen.y = undefined; break;
      case "y": tm.year = n < 69 ? n + 100 : n; break;
      case "u": case "w": seen.w = tm.wday = n % 7; break;
      case "j": tm.yday = n - 1; break;
      case "z": tm.gmtoff = n; break;
      case "s": if (n >= 0) Object.assign(tm, fieldsOf(n, named(this.app)), { isdst: -1 });
    }
    return !Number.isNaN(n);
  }

  /** Fills in the fields that follow from those that were read. */
  completed() {
    const { tm, seen } = this;
    if (seen.I !== undefined) tm.hour = (seen.I % 12) + (seen.p ?? 0);
    if (seen.C !== undefined) tm.year = (seen.y ?? 0) + (seen.C - 19) * 100;
    const year = 1900 + tm.year;
    const first = daysTo(year, 0, 1);
    if ((seen.C ?? seen.Y ?? seen.y ?? seen.m ?? seen.d) !== undefined) {
      if (seen.w === undefined && seen.j !== undefined) this.dateFromDayOfYear(year);
      const day = daysTo(year, tm.mon, tm.mday);
      if (seen.w === undefined) tm.wday = weekdayOf(day);
      if (seen.j === undefined) tm.yday = day - first;
    }
    const week = seen.U ?? seen.W;
    if (week !== undefined && seen.w !== undefined) {
      const start = seen.U === undefined ? 1 : 0;
      if (seen.j === undefined) tm.yday = ((7 - weekdayOf(first) + start) % 7) + (week - 1) * 7 + ((tm.wday - start + 7) % 7);
      this.dateFromDayOfYear(year);
    }
    return tm;
  }

  /** @param {number} year */
  dateFromDayOfYear(year) {
    const { tm, seen } = this;
    const day = daysTo(year, 0, 1) + tm.yday;
    const month = monthOf(day, year);
    if (seen.m === undefined) tm.mon = month;
    if (seen.d === undefined) tm.mday = day - daysTo(year, month, 0);
  }
}

/** @param {string | undefined} character */
function isSpace(character) {
  return character === " " || (character !== undefined && character >= "\t" && character <= "\r");
}

/**
 * @param {Application} app
 * @param {string} text
 * @param {string} format
 * @param {Tm} result Left alone if the text does not follow the format.
 * @param {Reference<number>} used
 */
export function strptime(app, text, format, result, used) {
  const reading = new Reading(app, text);
  const follows = reading.follows(format);
  used.value = follows ? reading.pos : 0;
  if (follows) Object.assign(result, reading.completed());
}

/**
 * With useLocaleMonth, IBM's runtime takes the fraction for microseconds, and a bad text for 0.
 * @param {Application} app
 * @param {string} date
 * @param {string} time
 * @param {string | undefined} zone
 * @param {boolean} useLocaleMonth
 */
export function timeStringToTimestamp(app, date, time, zone, useLocaleMonth) {
  if (!useLocaleMonth) return parseNamedMonth(app, date, time, zone);
  const reading = new Reading(app, `${date} ${time}`);
  if (!reading.follows("%d-%b-%Y %H:%M:%S.")) return ZERO;
  const microseconds = parseInt(reading.text.slice(reading.pos), 10) || 0;
  return create(instantOf(named(app, zone), shownBy(reading.tm), -1), (microseconds * 1000) >>> 0);
}
