// Each quick path, on seeded random input, against the general code or the platform.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CsvReader } from "../formats/csv.mjs";
import { decimal32, decimal64 } from "../values/decimal.mjs";
import * as distinctStrings from "../operators/distinctStrings.mjs";
import { FlatMap } from "../values/flatMap.mjs";
import { text as floatText } from "../values/float.mjs";
import { fromBigInt } from "../values/int64.mjs";
import * as integer from "../values/integer.mjs";
import * as rstring from "../values/rstring.mjs";
import * as scanning from "../values/scanning.mjs";
import { nextSlice, slice } from "../formats/slicing.mjs";
import * as wideFields from "../formats/wideFields.mjs";
import { Output } from "../formats/writing.mjs";
import { newState, Parser } from "../xml/xmlParse.mjs";

let seed = 1;
/** @param {number} n */
const below = (n) => (seed = (seed * 48271) % 0x7fffffff) % n;
/** @type {(pieces: string | string[], most: number) => string} */
const drawn = (pieces, most) => Array.from({ length: below(most + 1) }, () => pieces[below(pieces.length)]).join("");

/** @param {() => unknown} compute */
function outcome(compute) {
  try {
    return compute();
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}

test("a FlatMap acts as a Map", () => {
  const pairs = Array.from({ length: 40 }, (_, i) => ({ a: i >> 2, b: i & 3 }));
  /** @type {[() => unknown, ...unknown[]][]} */
  const kinds = [
    [() => drawn("ab\0", 5)],
    [() => "\x01\xff\0".repeat(4).slice(below(12)) + drawn("\0\x01\u0100", 3)],
    [() => fromBigInt(BigInt(below(9) - 4) * 2n ** [0n, 31n, 32n, 51n, 52n, 60n][below(6)] + BigInt(below(5) - 2))],
    [() => (below(2) ? below(200) : 2n ** 64n - 1n - BigInt(below(200)))],
    [() => pairs[below(40)], (pair) => pair.b, (x, y) => x.a === y.a && x.b === y.b],
    [() => pairs[below(40)], () => 7, (x, y) => x === y],
  ];
  for (const [draw, ...functions] of kinds) {
    const [flat, map] = [new FlatMap(...functions), new Map()];
    for (let i = 0; i < 5000; i++) {
      const [key, action] = [draw(), below(1000)];
      if (below(2)) assert.equal(flat.has(key), map.has(key));
      if (action < 450) for (const each of [flat, map]) each.set(key, i);
      else if (action < 700) assert.equal(flat.delete(key), map.delete(key));
      else if (action < 999) assert.equal(flat.get(key), map.get(key));
      else for (const each of [flat, map]) each.clear();
      assert.equal(flat.size, map.size);
      if (i % 100 === 0) assert.deepEqual(flat.entries(), [...map]);
    }
  }
});

test("strings are counted as a Set counts them, however many there are", () => {
  for (let i = 0; i < 60; i++) {
    const [seen, set] = [distinctStrings.create(), new Set()];
    for (let n = 0; n < 300; n++) {
      assert.equal(distinctStrings.count(seen), set.size);
      const s = drawn("ab\0\u0100", i % 12);
      distinctStrings.add(seen, s);
      set.add(s);
    }
  }
});

test("a shared slice has the text's own bytes", () => {
  const text = drawn(["\0", "a", "\xff", "a".repeat(12)], 300).slice(0, 1000).padEnd(1000, "a");
  const bytes = rstring.toBytes(text);
  const texts = [text.repeat(3), text.repeat(3).toUpperCase()];
  for (let i = 0; i < 30000; i++) {
    const from = below(960);
    const to = from + below(i % 2 ? 16 : 36);
    assert.equal(slice(text, bytes, from, to), text.slice(from, to));
    assert.equal(nextSlice(texts[i % 7 === 0 ? 1 : 0], 3 * from, 3 * to), texts[i % 7 === 0 ? 1 : 0].slice(3 * from, 3 * to));
  }
});

test("casts of numerals agree with the scanner", () => {
  for (let i = 0; i < 3000; i++) {
    const text = drawn(i % 2 ? "0123456789" : "001234567899..-+e ", 20);
    assert.equal(outcome(() => scanning.toInt32(text)), outcome(() => scanning.parse(text, (input) => input.int32(), "int32")));
    assert.equal(outcome(() => scanning.toFloat64(text)), outcome(() => scanning.parse(text, (input) => input.float64(), "float64")));
    if (/^\d+$/.test(text) && BigInt(text) < 2n ** 63n) assert.equal(integer.text(scanning.toInt64(text)), String(BigInt(text)));
    for (const type of /^\d+\.?\d*$/.test(text) ? [decimal32, decimal64] : []) {
      assert.deepEqual(scanning.parse(text, type.read, "decimal"), type.literal(text));
    }
  }
});

test("a csv field holds any int64 exactly", () => {
  const numbers = [2n ** 53n - 1n, 2n ** 53n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n), 9199999999999999999n, 10n ** 18n - 1n];
  for (let i = 0; i < 3000; i++) numbers.push((BigInt(below(2 ** 31)) * 2n ** 32n + BigInt(below(2 ** 31))) >> BigInt(below(12)));
  const reader = new CsvReader({ host: { log: assert.fail } }, { attributes: ["n"] }).start("numbers");
  reader.push(`${numbers.join("\n")}\n`);
  for (const n of numbers) assert.equal(reader.next((input) => input.int64Field(0)), fromBigInt(n));
});

test("whole csv fields are read as the general methods read them", () => {
  const odd = ["", " ", "\t", '"', '""', "'", "\\", "\\n", "-", "e1", ".", ",", "\r", "\n", "\0", "\xac", "\xa2", "\xdc", "\x8a", "nan"];
  const digits = (/** @type {number} */ most) => drawn("0123456789", most);
  const text = () => drawn("abc \xe9", 15);
  /** @type {[() => string, (input: CsvReader) => unknown, (input: CsvReader) => unknown][]} */
  const kinds = [
    [() => digits(10), (input) => input.int32Field(7), (input) => (input.field() ? input.int32() : 7)],
    [() => digits(20), (input) => input.int64Field(7), (input) => (input.field() ? input.int64() : 7)],
    [() => digits(9) + drawn(".", 1) + digits(9), (input) => input.float64Field(7), (input) => (input.field() ? input.float64() : 7)],
    [() => (below(2) ? text() : `"${text()}"`), (input) => input.rstringField("?"), (input) => (input.stringField() ? input.string() : "?")],
  ];
  for (let i = 0; i < 300; i++) {
    const separator = ",,,\t .1\0\xac"[below(9)];
    const columns = Array.from({ length: 3 }, () => kinds[below(4)]);
    const spoil = (/** @type {string} */ field) => (below(6) ? field : drawn(odd, 1) + field + drawn(odd, 1) + drawn([field], 1));
    const chunks = Array.from({ length: 20 }, () => columns.map(([draw]) => spoil(draw())).join(separator)).join("\n").match(/[^]{1,254}/g) ?? [];
    const [quick, general] = /** @type {const} */ ([1, 2]).map((way) => {
      /** @type {unknown[]} */
      const all = [];
      const reader = new CsvReader({ host: { log: (line) => all.push(line) } }, { attributes: ["a", "b", "c"], permissive: true, separator }).start("fields");
      for (const chunk of [...chunks, undefined]) {
        if (chunk) reader.push(chunk);
        else reader.finish();
        for (let record; (record = reader.next((input) => columns.map((column) => column[way](input)))); ) all.push(record);
      }
      return all;
    });
    assert.deepEqual(quick, general);
  }
});

test("numbers go to bytes as their text has them", () => {
  let written = "";
  const output = new Output({ write: (bytes, length) => (written += rstring.fromBytes(bytes.subarray(0, length))), close() {} });
  for (let i = 0; i < 10000; i++) {
    const n = fromBigInt(BigInt(drawn(i % 2 ? "0123456789" : "09", 20)) % 2n ** 64n / (i % 3 ? 1n : -2n));
    const x = Number(`${drawn("-", 1)}0${drawn(["0123456789", "9", "009"][i % 3], 18)}e-${below(20)}`);
    written = "";
    output.integer(n);
    output.char(" ");
    output.float64(x);
    output.flush();
    assert.equal(written, `${n} ${floatText(x)}`);
  }
});

test("ustrings from a decoded window are those decoded one by one", () => {
  const pieces = ["a", "é", "語", "😀", '""', "\\n", "\n", ",", "\ufeff"].map(rstring.encode);
  /** @type {(chunks: string[], field: (input: CsvReader) => string) => unknown} */
  const fields = (chunks, field) => {
    const reader = new CsvReader({ host: { log() {} } }, { attributes: ["a", "b"], permissive: true }).start("texts");
    const all = [];
    for (const chunk of chunks) {
      reader.push(chunk);
      for (let record; (record = reader.next((input) => [input.stringField() && field(input), input.stringField() && field(input)])); ) all.push(record);
    }
    return all;
  };
  for (let i = 0; i < 100; i++) {
    const field = () => (below(8) ? `"${drawn(i % 4 ? pieces : [...pieces, "\xe8"], 9)}"` : rstring.encode("ж"));
    const chunks = Array.from({ length: 20 }, () => `${field()}${below(20) ? "," : ";"}${field()}\n`).join("").match(/[^]{1,150}/g) ?? [];
    assert.deepEqual(fields(chunks, wideFields.read), fields(chunks, (input) => rstring.decode(input.string())));
  }
});

test("UTF-8 is converted and quoted as the general code does it", () => {
  let written = "";
  const output = new Output({ write: (bytes, length) => (written += rstring.fromBytes(bytes.subarray(0, length))), close() {} });
  for (let i = 0; i < 3000; i++) {
    const text = drawn('aZ"\n\x7f\x85éж\u0378\u07ff\u0800\u2028語\ud83d\ude00\ufeff\uffff', 4);
    const bytes = drawn("aZ\x80\x9f\xa0\xbf\xc1\xc2\xd0\xe0\xe8\xed\xef\xf0", 5);
    assert.equal(rstring.encode(text), Buffer.from(text).toString("latin1"));
    assert.equal(rstring.decode(bytes), Buffer.from(bytes, "latin1").toString());
    assert.equal(rstring.upper(bytes), bytes.replaceAll("a", "A"));
    assert.equal(rstring.lower(bytes), bytes.replaceAll("Z", "z"));
    written = "";
    output.quotedWide(text);
    output.quoted(bytes);
    output.flush();
    assert.equal(written, rstring.quote(rstring.encode(text)) + rstring.quote(bytes));
  }
});

test("plain XML gives what the full parser gives", () => {
  const pieces = ["<a>x</a>", '<a k="1>"/>', '<a k="1" k="2"/>', "<a k='3'>&lt;&#65;</a>", "<a>]]></a>", "<!--<a>-->", "<a>p&amp;\n<b />q</a>", "<a>\r\n</a>", " ", "<b><a>y</a></b>"];
  const odd = ['<a k="1"j="2"/>', '<a\n j="2"\tk="&quot;" >&apos;&gt;&quot;</a >', "<a>&amp</a>", "<é><a>é</a></é>", "<a></ab>", "< a/>", "<a / >", "<a k/>", "<1/>", '<a k = "4"/>'];
  /** @type {(input: string, encoding: string) => unknown} */
  const events = (input, encoding) => {
    const attributes = { texts: { path: "a/text()", list: Infinity }, keys: { path: "a/@k", list: Infinity } };
    const parser = new Parser([{ path: "/r", create: () => ({ texts: [], keys: [] }), attributes }], { permissive: true, encoding });
    const state = { ...newState(), input };
    const all = [];
    for (let event; (event = parser.next(state)); ) all.push(event);
    return all;
  };
  for (let i = 0; i < 200; i++) {
    const input = `<r>${drawn([pieces, pieces.filter((piece) => !/]|"2"/.test(piece)), [...pieces, odd[i % odd.length]]][i % 3], 60)}</r>`.repeat(2);
    // Only UTF-8 takes the quick path.
    assert.deepEqual(events(rstring.encode(input), "utf-8"), events(input, "latin1"));
  }
});
