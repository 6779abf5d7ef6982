import assert from "node:assert/strict";
import { test } from "node:test";
import { instantOf, named } from "../time/timeZone.mjs";

/** A TZif file in which summer time begins at the second 1000 and ends at 90000000, and a rule follows. */
function zoneFile() {
  const header = (...counts) => Buffer.concat([Buffer.from("TZif2".padEnd(20, "\0")), Buffer.from(Int32Array.from(counts).buffer).swap32()]);
  const times = Buffer.from(BigInt64Array.of(1000n, 90000000n).buffer).swap64();
  const periods = Buffer.from([0, 0, 0x0e, 0x10, 0, 0, 0, 0, 0x1c, 0x20, 1, 4]);
  return Buffer.concat([header(0, 0, 0, 0, 0, 0), header(0, 0, 0, 2, 2, 8), times, Buffer.from([1, 0]), periods, Buffer.from("OLD\0SUM\0\nNEW-3\n")]);
}

const appWith = (files, environment = {}) => ({ host: { environment, readFile: (path) => files[path] } });

test("a zone of the database follows its table, and then its rule", () => {
  const zone = named(appWith({ "/zones/Test/Town": zoneFile() }, { TZ: ":Test/Town", TZDIR: "/zones" }));
  assert.deepEqual([999, 1000, 90000001].map(zone), [
    { offset: 3600, isdst: 0, name: "OLD" },
    { offset: 7200, isdst: 1, name: "SUM" },
    { offset: 10800, isdst: 0, name: "NEW" },
  ]);
});

test("a repeated hour is the first, unless isdst says otherwise", () => {
  const zone = named(appWith({}), "EST5EDT,M3.2.0,M11.1.0");
  const shown = Date.UTC(2024, 10, 3, 1, 30) / 1000;
  assert.deepEqual([-1, 0, 1].map((isdst) => (instantOf(zone, shown, isdst) - shown) / 3600), [4, 5, 4]);
});

test("a missing database is an error, not UTC", () => {
  assert.throws(() => named(appWith({}), "Europe/Paris"), /install tzdata/);
});
