import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { BinaryReader } from "../formats/binary.mjs";
import { BlobOutput } from "../formats/blobWriting.mjs";
import { BlobDecompressor, compressing } from "../formats/compression.mjs";
import { CsvReader } from "../formats/csv.mjs";
import { text as floatText } from "../values/float.mjs";
import { LineReader, TxtReader } from "../formats/lines.mjs";

const app = { host: { log() {} } };
const csv = (options) => new CsvReader(app, { attributes: ["id", "name", "score"], ...options });
const row = (input) => [input.field() ? input.int32() : 0, input.stringField() ? input.string() : "", input.field() ? input.float64() : 0];

/** Gives the records of a text that comes in chunks of one size, and the position after each. */
function readInChunks(input, read, text, size) {
  const [records, positions] = [[], []];
  const drain = () => {
    for (let record; (record = input.next(read)) !== undefined; positions.push(input.position)) records.push(record);
  };
  input.start("in");
  for (let i = 0; i < text.length; i += size, drain()) input.push(text.slice(i, i + size));
  input.finish();
  drain();
  return { records, positions };
}

/** The records or the error, which must be the same at every size of chunk. */
function readAll(input, read, text) {
  const outcomes = Array.from(text, (_, i) => {
    try {
      return readInChunks(input, read, text, i + 1);
    } catch (error) {
      return { records: error.message };
    }
  });
  for (const outcome of outcomes) assert.deepEqual(outcome, outcomes[0], JSON.stringify(text));
  return outcomes[0].records;
}

test("csv as people save it gives the clean file's records", () => {
  const clean = [[1, 'say "hi"', 2.5], [0, "two\nlines", -Infinity]];
  for (const [text, options] of [
    ['1,"say \\"hi\\"",2.5\n,"two\nlines",-inf\n'],
    ['\xef\xbb\xbf1,"say ""hi""",2.5\r\n,"two\nlines",-INF'],
    ['"1","say ""hi""","2.5" \t\r"","two\nlines", "-inf"\r\r'],
    ['1\tsay "hi"\t2.5\n \n\t"two\nlines"\t-inf\n', { separator: "\t" }],
    ['\xef\xbb\xbftitle\r\nid,name,score\r\n1,say "hi",2.5\r\n# note\r\n,"two\\nlines",-inf\r\n', { headerLines: 2 }],
    ['id,name,score\r1,say "hi",2.5,more\r# note\r,"two\\nlines",-inf,\r', { headerLines: true, ignoreExtra: true }],
    ['x\n1,say "hi",2.5\n7,short\n,"two\\nlines",-inf\n8,"open', { permissive: true }],
  ]) {
    assert.deepEqual(readAll(csv(options), row, text), clean, JSON.stringify(text));
  }
});

test("a bad row is told with its place, and with the cure where that is plain", () => {
  for (const [text, message] of [
    ["1,a,1\r\n\r\n2,b,x\r\n", /^in:3: attribute score: expected a number, found "x"$/],
    ["1,a,1\n7.5,b,1\n", /^in:2: attribute id: .*found "7.5,b,1"$/],
    ["id,name,score\n1,a,1\n", /^in:1: attribute id: .*`hasHeaderLine: true`$/],
    ["# note\nid,name,score\n", /`hasHeaderLine: 2u`$/],
    ["1;a;1,5\n", /`separator: ";"`$/],
    ["1\ta\t1\n", /`separator: "\\t"`$/],
    ["1,a,1,2\n", /`ignoreExtraCSVValues: true`$/],
    ["\xff\xfe1\0,\0", /`encoding: "UTF-16"`$/],
    ["1\0,\0a\0,\x001\0", /`encoding: "UTF-16LE"`$/],
    ['1,a,1\n2,"open,2\n3,c,3\n', /^in:2: attribute name: expected a closing quote/],
  ]) {
    assert.match(readAll(csv(), row, text), message);
  }
  assert.throws(() => readInChunks(csv(), row, gzipSync("1,a,1\n").toString("latin1"), 100), /`compression: gzip`$/);
});

test("reading can be resumed from the position after any record", () => {
  const text = '1,a,1\r\n# note\n2,"b\n",2\n3,c,3';
  const { records, positions } = readInChunks(csv(), row, text, 3);
  positions.forEach((position, i) => assert.deepEqual(readInChunks(csv(), row, text.slice(position), 5).records, records.slice(i + 1)));
});

test("txt, line and bin do not depend on where chunks end", () => {
  const literal = (input) => input.endTuple(input.attribute("{", "s").quoted());
  assert.deepEqual(readAll(new TxtReader(app), literal, '{s="}"}{s=\n"b"} # {s="no"}\n{s="c"}'), ["}", "b", "c"]);
  assert.deepEqual(readAll(new LineReader(app, { marker: ";;" }), (input) => input.line(), "a;b;;;c;;;;"), ["a;b", ";c", ""]);
  const binary = (input) => [input.int16(), input.rstring()];
  assert.deepEqual(readAll(new BinaryReader(app), binary, "\xff\xfe\x02hi\0\x01\0"), [[-2, "hi"], [1, ""]]);
  assert.match(readAll(new BinaryReader(app), binary, "\0\x01\0\0\x02\x05hi"), /^in: record 2, byte 6: expected 5 more bytes, found 2/);
});

test("a record past the limit is refused", () => {
  const input = Object.assign(csv(), { limit: 1 << 20 });
  assert.throws(() => readInChunks(input, row, `1,a,1\n2,"${"x\n".repeat(1 << 20)}`, 1 << 18), /in:2: a record is longer than the limit of 1 MiB/);
  const lines = Object.assign(new LineReader(app), { limit: 8 });
  for (const size of [1, 3, 7]) {
    assert.throws(() => readInChunks(lines, (reader) => reader.line(), `\xef\xbb\xbfa\r\n\nb\n${"x".repeat(30)}`, size), /in:4: a record is longer/);
  }
});

async function runToEnd(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(await step.value);
  return step.value;
}

for (const [algorithm, unpack] of Object.entries({ gzip: gunzipSync, zlib: inflateSync, bzip2: (input) => spawnSync("bzip2", ["-d"], { input }).stdout })) {
  test(`${algorithm} is what other programs read, and damage is noticed`, { skip: algorithm === "bzip2" && Boolean(spawnSync("bzip2", ["-h"]).error) }, async () => {
    const output = new BlobOutput((sink) => compressing(sink, algorithm));
    const decompress = (blob) => runToEnd(new BlobDecompressor(algorithm, "in").whole(blob));
    for (const text of ["", Array.from({ length: 140_000 }, (_, i) => (i * i) % 999_983).join()]) {
      output.write(text);
      const packed = output.takeAll();
      assert.ok(unpack(Buffer.from(packed, "latin1")).toString() === text);
      assert.ok((await decompress(packed)) === text);
      await assert.rejects(decompress(packed.slice(0, 12).slice(0, packed.length - 1)), /in: cannot decompress as/);
    }
  });
}

test("numbers written as bytes have their usual text", () => {
  const output = new BlobOutput();
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  for (let i = 0; i < 20_000; i++) {
    const power = 10 ** (Math.floor(random() * 22) - 6);
    const x = [(random() - 0.5) * power, power, power * (1 - 2 ** -52), Math.round(random() * 1e4) / 100][i % 4];
    output.float64(x);
    output.char(" ");
    output.integer(Math.trunc(x) + 0);
    assert.equal(output.take(), `${floatText(x)} ${Math.trunc(x) + 0}`);
  }
});

test("integers are exact at every length, and refused out of range", () => {
  const pair = (input) => [input.field() && input.int32(), input.field() && input.int64()];
  assert.deepEqual(readAll(csv(), pair, "7,12\n999999999,999999999999999\n2147483647,9007199254740993\n-01,+0"), [
    [7, 12], [999999999, 999999999999999], [2147483647, 9007199254740993n], [-1, 0],
  ]);
  assert.match(readAll(csv(), pair, "2147483648,1"), /^in:1: attribute id: expected an int32, found "2147483648,1"$/);
});
