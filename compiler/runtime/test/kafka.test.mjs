import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { constants, gunzipSync } from "node:zlib";
import { compressing } from "../formats/compression.mjs";
import { inWindow, passage, passed, store } from "../app/holding.mjs";
import { clientOptions } from "../kafka/kafkaConnection.mjs";
import { sift } from "../kafka/kafkaFetching.mjs";
import { load } from "../kafka/kafkaProperties.mjs";
import { FORMATS } from "../kafka/kafkaValues.mjs";

const folder = mkdtempSync(join(tmpdir(), "kafka"));
after(() => rmSync(folder, { recursive: true }));

function properties(text, sources = {}) {
  writeFileSync(join(folder, "p"), text);
  const warnings = [];
  const app = { host: { log: (message) => warnings.push(message), environment: {} } };
  return Object.assign(load(app, { name: "In", channel: { index: -1 } }, { applicationDir: folder, propertiesFile: "p", ...sources }), { warnings });
}

test("a properties file is read as Java reads it, whatever saved it", () => {
  const read = properties("\ufeffbootstrap.servers : a:1,\\\r\n   [::1]:2 \r\n! note\r\ngroup.id caf\\u00e9\r\nretrys=3");
  assert.deepEqual(clientOptions(read).bootstrapBrokers, [{ host: "a", port: 1 }, { host: "::1", port: 2 }]);
  assert.equal(read.text("group.id"), "café");
  assert.deepEqual(read.warnings, ["warning: In: retrys is not a Kafka property that is used"]);
});

test("what cannot be honoured is refused by name", () => {
  const base = "bootstrap.servers=a:1\n";
  assert.throws(() => properties("zookeeper.connect=z:2181"), /In: the Kafka property bootstrap.servers is not set/);
  assert.throws(() => properties(Buffer.from(base, "utf16le")), /save it as UTF-8/);
  assert.throws(() => properties(base, { propertiesFile: "absent" }), /cannot read .*absent: no such file/);
  assert.throws(() => properties(`${base}interceptor.classes=a.B`), /interceptor.classes is not supported/);
  assert.throws(() => clientOptions(properties("bootstrap.servers=<your_brokers_here>")), /takes host:port/);
  assert.throws(() => clientOptions(properties(`${base}security.protocol=SASL_SSL\nsasl.mechanism=GSSAPI`)), /only these are supported: PLAIN/);
  assert.throws(() => properties(`${base}value.deserializer=io.confluent.Avro`).requireFormat("value.deserializer", FORMATS.blob), /only the one for ByteArray/);
  assert.throws(() => properties(`${base}deserializer.encoding=UTF-16`), /deserializer.encoding is not supported/);
});

test("the messaging toolkit takes properties from parameters, and its login from a JAAS file", () => {
  writeFileSync(join(folder, "jaas"), 'Other { X required username="no"; };\nKafkaClient {\n a.B required\n username="u}"\n password="p\\"w";\n};');
  const read = properties("bootstrap.servers=a:1\nsecurity.protocol=PLAINTEXT", { toolkit: "messaging", jaasFile: "jaas", kafkaProperty: ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN"] });
  assert.deepEqual(clientOptions(read).sasl, { mechanism: "PLAIN", username: "u}", password: 'p"w' });
});

test("values have the bytes that Java's serializers give", () => {
  for (const [type, value, hex] of [["int32", -2, "fffffffe"], ["uint32", 4294967294, "fffffffe"], ["uint64", 2n ** 63n, "8000000000000000"], ["int64", 5, "0000000000000005"], ["float32", 1.5, "3fc00000"], ["ustring", "é", "c3a9"], ["blob", "\xff", "ff"]]) {
    assert.equal(FORMATS[type].write(value).toString("hex"), hex);
    assert.equal(FORMATS[type].read(Buffer.from(hex, "hex")), value);
  }
  assert.equal(FORMATS.rstring.read(Buffer.from("61ff", "hex")), "a\xef\xbf\xbd");
});

test("aborted transactions are passed over, even where a fetch ends before their marker", () => {
  const batches = [[1n, 0x10], [2n, 0x10], [1n, 0x30], [1n, 0x10], [1n, 0x30], [-1n, 0], [1n, 0x10]].map(([producerId, attributes], i) => ({ producerId, attributes, firstOffset: BigInt(i), lastOffsetDelta: 0 }));
  const aborted = [{ producerId: 1n, firstOffset: 6n }, { producerId: 1n, firstOffset: 0n }];
  assert.deepEqual(sift(batches, aborted).map(({ wanted }) => wanted), [false, true, false, true, false, true, false]);
});

test("a commit waits for a tuple at each holder in turn, but not for later ones or another source's", () => {
  const app = { scheduler: {}, stopping: false, now: () => 0, *sleep() { yield; } };
  let [window, queue] = [{ count: 1 }, []];
  passage(app, "Queue", ["In"], () => queue);
  store(app, "Window", ["In"], () => inWindow(new Map([["key", window]])));
  store(app, "Table", ["Other"], () => inWindow({ tuples: [app] }));
  const wait = passed(app, "In", assert.fail);
  assert.equal(wait.next().done || wait.next().done, false);
  [window, queue] = [{ count: 0 }, [{}]];
  assert.equal(wait.next().done || wait.next().done, false);
  [window, queue] = [{ count: 1 }, [{}]];
  assert.deepEqual(wait.next(), { done: true, value: true });
  assert.deepEqual(passed({ ...app, stopping: true }, "In", assert.fail).next(), { done: true, value: false });
});

test("a drained compressor has written all that it was given", () => {
  const pieces = [];
  const sink = compressing({ write: (bytes) => pieces.push(bytes), close() {} }, "gzip");
  sink.write(Buffer.from("kept"), 4);
  sink.drain();
  assert.equal(String(gunzipSync(Buffer.concat(pieces), { finishFlush: constants.Z_SYNC_FLUSH })), "kept");
});
