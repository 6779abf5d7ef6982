// The arithmetic of the calendar. Days count from 1970-01-01, and months from 0.

export const DAY = 86400;
export const MONTHS = "January February March April May June July August September October November December".split(" ");
export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/**
 * The remainder that is never negative.
 * @param {number} n
 * @param {number} divisor
 */
export function modulo(n, divisor) {
  return n - Math.floor(n / divisor) * divisor;
}

/**
 * A month or a day that is out of range carries over.
 * @param {number} year
 * @param {number} month
 * @param {number} day
 */
export function daysTo(year, month, day) {
  // A year that begins in March has its leap day last.
  const y = year + Math.floor((month - 2) / 12);
  const leapDays = Math.floor(y / 4) - Math.floor(y / 100) + Math.floor(y / 400);
  return 365 * y + leapDays + Math.floor((153 * modulo(month - 2, 12) + 2) / 5) + day - 719469;
}

/** @param {number} days */
export function yearOf(days) {
  const near = 1970 + Math.floor(days / 365.2425);
  return days < daysTo(near, 0, 1) ? near - 1 : days < daysTo(near + 1, 0, 1) ? near : near + 1;
}

/**
 * @param {number} days
 * @param {number} year The year of that day.
 */
export function monthOf(days, year) {
  const near = Math.floor((days - daysTo(year, 0, 1)) / 31);
  return days < daysTo(year, near + 1, 1) ? near : near + 1;
}

/**
 * Sunday is 0.
 * @param {number} days
 */
export function weekdayOf(days) {
  return modulo(days + 4, 7);
}
