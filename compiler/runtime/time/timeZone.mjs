// Time zones, named as in the TZ variable: by a file of the system's database, or by a POSIX rule.
// Intl cannot serve, as it gives neither the database's abbreviations nor whether summer time holds.
import { SplError } from "../app/errors.mjs";
import { DAY, daysTo, modulo, weekdayOf, yearOf } from "./gregorian.mjs";
import { decode, fromBytes } from "../values/rstring.mjs";

/** @import { Application, Host } from "../app/running.mjs" */
/** @typedef {{ offset: number, isdst: number, name: string }} Period The offset is in seconds east of Greenwich. */
/** @typedef {(seconds: number) => Period} Zone */

const HOUR = 3600;
const NAME = String.raw`([A-Za-z]{3,}|<[A-Za-z\d+-]{3,}>)`;
const TIME = String.raw`([-+]?\d+(?::\d+){0,2})`;
const CHANGE = String.raw`,(J?\d+|M\d+\.\d\.\d)(?:/${TIME})?`;
const RULE = new RegExp(`^${NAME}(?:${TIME}(?:${NAME}${TIME}?(?:${CHANGE}${CHANGE})?)?)?`);

export const GMT = fixed("GMT", 0);
const UTC = fixed("UTC", 0);

/** @type {WeakMap<Application, Map<string | undefined, Zone>>} */
const loaded = new WeakMap();

/**
 * @param {Application} app
 * @param {string} [name] An rstring. Without one, the zone is the local one.
 */
export function named(app, name) {
  let zones = loaded.get(app);
  if (!zones) loaded.set(app, (zones = new Map()));
  let zone = zones.get(name);
  if (!zone) zones.set(name, (zone = load(app.host, name === undefined ? app.host.environment.TZ : decode(name))));
  return zone;
}

/**
 * Like glibc, it takes a name that means nothing for UTC.
 * @param {Host} host
 * @param {string} [value]
 */
function load(host, value = "/etc/localtime") {
  const name = value.replace(/^:/, "");
  if (name === "" || name === "UTC") return UTC;
  const database = host.environment.TZDIR || "/usr/share/zoneinfo";
  const file = host.readFile(name.startsWith("/") ? name : `${database}/${name}`);
  if (file && fromBytes(file.subarray(0, 4)) === "TZif") return fromFile(file);
  if (/^[A-Za-z]+\//.test(name) && !host.readFile(`${database}/UTC`)) {
    throw new SplError(`the time zone ${name} needs the time zone database in ${database}: install tzdata, or set TZDIR`);
  }
  return fromRule(name) ?? (name.startsWith("/") ? UTC : fixed("", 0));
}

/**
 * @param {string} name
 * @param {number} offset
 * @returns {Zone}
 */
function fixed(name, offset) {
  const period = { offset, isdst: 0, name };
  return () => period;
}

/** @param {string} time Such as -5:30. */
function secondsOf(time) {
  const [hours, minutes = 0, seconds = 0] = time.split(":").map((part) => Math.abs(Number(part)));
  return (time.startsWith("-") ? -1 : 1) * (hours * HOUR + minutes * 60 + seconds);
}

/**
 * @param {string} rule Such as CET-1CEST,M3.5.0,M10.5.0/3.
 * @returns {Zone | undefined}
 */
function fromRule(rule) {
  const parts = RULE.exec(rule)?.map((part) => part?.replace(/[<>]/g, ""));
  if (!parts) return undefined;
  const [, name, west = "0", summerName, summerWest, firstDay = "M3.2.0", firstTime = "2", lastDay = "M11.1.0", lastTime = "2"] = parts;
  const winter = { offset: 0 - secondsOf(west), isdst: 0, name };
  if (!summerName) return () => winter;
  const summer = { offset: summerWest ? 0 - secondsOf(summerWest) : winter.offset + HOUR, isdst: 1, name: summerName };
  const startOf = changeOf(firstDay, secondsOf(firstTime) - winter.offset);
  const endOf = changeOf(lastDay, secondsOf(lastTime) - summer.offset);
  return (seconds) => {
    const year = yearOf(Math.floor(seconds / DAY));
    const start = startOf(year);
    const end = endOf(year);
    return (start > end ? seconds < end || seconds >= start : seconds >= start && seconds < end) ? summer : winter;
  };
}

/**
 * @param {string} day Mm.w.d, or Jn from 1 without leap days, or n from 0 with them.
 * @param {number} time Seconds into that day, in UTC.
 * @returns {(year: number) => number} When the clocks change.
 */
function changeOf(day, time) {
  const [n, week, weekday] = day.replace(/^[JM]/, "").split(".").map(Number);
  if (day[0] === "J") return (year) => (n < 60 ? daysTo(year, 0, n) : daysTo(year, 2, n - 59)) * DAY + time;
  if (day[0] !== "M") return (year) => daysTo(year, 0, n + 1) * DAY + time;
  return (year) => {
    const earliest = week < 5 ? daysTo(year, n - 1, 7 * week - 6) : daysTo(year, n, -6);
    return (earliest + modulo(weekday - weekdayOf(earliest), 7)) * DAY + time;
  };
}

/**
 * Reads the TZif format of RFC 8536, from the second of its two blocks, which has 64-bit times.
 * @param {Uint8Array} file
 * @returns {Zone}
 */
function fromFile(file) {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const text = fromBytes(file);
  /** @param {number} header */
  const countsAt = (header) => [0, 1, 2, 3, 4, 5].map((i) => view.getUint32(header + 20 + 4 * i));
  const second = countsAt(0).reduce((size, count, i) => size + count * [1, 1, 8, 5, 6, 1][i], 44);
  const [, , , changeCount, periodCount] = countsAt(second);
  const timesAt = second + 44;
  const periodsAt = timesAt + 9 * changeCount;
  const times = Array.from({ length: changeCount }, (_, i) => Number(view.getBigInt64(timesAt + 8 * i)));
  const periods = Array.from({ length: periodCount }, (_, i) => {
    const at = periodsAt + 6 * i;
    const nameAt = periodsAt + 6 * periodCount + file[at + 5];
    return { offset: view.getInt32(at), isdst: file[at + 4], name: text.slice(nameAt, text.indexOf("\0", nameAt)) };
  });
  const later = fromRule(text.split("\n").at(-2) ?? "");
  return (seconds) => {
    let passed = 0;
    for (let end = changeCount; passed < end; ) {
      const middle = (passed + end) >> 1;
      if (times[middle] <= seconds) passed = middle + 1;
      else end = middle;
    }
    if (passed === changeCount && later) return later(seconds);
    return periods[passed === 0 ? 0 : file[periodsAt - changeCount + passed - 1]];
  };
}

/**
 * When the clocks of a zone show a time, as in mktime. One that is skipped or repeated takes the earlier offset.
 * @param {Zone} zone
 * @param {number} shown Seconds, as if in UTC.
 * @param {number} isdst Whether it is meant as summer time. Negative leaves that to the zone.
 */
export function instantOf(zone, shown, isdst) {
  const before = zone(shown - DAY);
  const then = zone(shown - before.offset);
  const period = zone(shown - then.offset).offset === then.offset ? then : before;
  const instant = shown - period.offset;
  if (isdst < 0 || period.isdst === Math.sign(isdst)) return instant;
  // The offset is that of the nearest period of the kind asked for, within about eight years.
  for (let distance = 7 * DAY; distance < 3100 * DAY; distance += 7 * DAY) {
    const near = [zone(instant - distance), zone(instant + distance)].find((each) => each.isdst !== period.isdst);
    if (near) return shown - near.offset;
  }
  return instant;
}
