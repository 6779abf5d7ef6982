// Runs in the folder that Plugins.spl, the uppercase example and the Pipes graph member.json were built into.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Proxy, Pull, Push } from "zeromq";
import { freeHost, receive, sendAll, Stage } from "./pipeline.mjs";

function scenario(name, run) {
  test(name, { timeout: 120_000 }, (t) => {
    const stage = new Stage();
    t.after(() => stage.close());
    return run(stage);
  });
}

/** Puts one plugin between a source and a sink. */
async function between(stage, file, more) {
  const [source, host] = [await stage.source(), await freeHost()];
  const plugin = stage.plugin(file, await stage.manager({ source: source.lastEndpoint, plugin: host, sink: null }), "plugin", more);
  await plugin.says("is running");
  return { source, plugin, host };
}

const COUNT = 100_000;
const BAD = ["not json", "[1]", '{"message":5}', '{"id":"x"}', Buffer.from([0x22, 0xff]), '{"id":1}', '{"id":1,"divisor":0,"location":{"file":""},"secret":""}', ""];

function* traffic() {
  for (let id = 0; id < COUNT; id++) {
    if (id % 250 === 0) yield BAD[(id / 250) % BAD.length];
    yield `{"id":${id},"message":"caf${id % 50 ? "e" : "é"} ${id}","divisor":4,"secret":"s","project":"old","location":{"line":${id},"file":"A.java"},"big":1234567890123456789${id}}`;
  }
}

/** Sends the traffic through the uppercase stage, Locate and Shuffle, and stops them from the first to the last. */
async function carry(stage, source, hosts, manager, first) {
  const locate = stage.plugin("Locate.mjs", manager, "locate", "project: 007");
  const shuffle = stage.plugin("Shuffle.mjs", manager, "shuffle");
  await Promise.all([...first, locate, shuffle].map((plugin) => plugin.says("is running")));
  const sink = stage.sink(hosts.shuffle);
  const [texts] = await Promise.all([receive(sink, COUNT), sendAll(source, traffic())]);
  for (const plugin of [...first, locate, shuffle]) assert.equal(await plugin.stop(), 0, plugin.stderr);
  const seen = new Set();
  for (const text of texts) {
    const id = parseInt(text.slice('{"id":'.length), 10);
    const wanted = `{"id":${id},"location":{"file":"src/A.java","line":${id}},"share":25,"project":"007","message":"CAF${id % 50 ? "E" : "É"} ${id}","big":1234567890123456789${id}}`;
    if (text !== wanted) assert.equal(text, wanted);
    seen.add(id);
  }
  assert.equal(seen.size, COUNT);
  assert.equal([...first, locate].map(({ stderr }) => stderr).join("").match(/^dropped the message/gm).length, COUNT / 250);
  assert.match(locate.stderr, /division by zero, at Plugins.spl:13:\d+, in Located/);
}

scenario("three stages lose no good message", async (stage) => {
  const source = await stage.source();
  const hosts = { source: source.lastEndpoint, upper: await freeHost(), locate: await freeHost(), shuffle: await freeHost(), sink: null };
  const manager = await stage.manager(hosts);
  await carry(stage, source, hosts, manager, [stage.plugin("Uppercase.mjs", manager, "upper")]);
});

scenario("nor do they with two workers behind a load balancer", async (stage) => {
  const [source, results, onward] = [await stage.source(), await stage.bound(Pull), await stage.bound(Push)];
  const balancer = await stage.answering(({ type }) => JSON.stringify({ host: (type === "pull" ? source : results).lastEndpoint, isBind: "false" }));
  const hosts = { balancer: onward.lastEndpoint, locate: await freeHost(), shuffle: await freeHost(), sink: null };
  const workers = ["one", "two"].map((id) => stage.plugin("Uppercase.mjs", balancer, id));
  await Promise.all(workers.map((worker) => worker.says("is running")));
  const proxy = new Proxy(results, onward);
  const running = proxy.run();
  try {
    await carry(stage, source, hosts, await stage.manager(hosts), workers);
  } finally {
    proxy.terminate();
    await running;
  }
  for (const worker of workers) assert.match(worker.stderr, /dropped/, "each worker has a share");
});

scenario("a missing successor holds the plugin back, and SIGTERM drains", async (stage) => {
  const { source, plugin, host } = await between(stage, "Uppercase.mjs", "  buffer-size: 10");
  const message = JSON.stringify({ message: "x", padding: "p".repeat(2000) });
  let sent = 0;
  source.sendTimeout = 300;
  await assert.rejects(async () => {
    for (; sent < 50_000; sent++) await source.send(message);
  }, { code: "EAGAIN" });
  const status = plugin.stop();
  await plugin.says("draining");
  await sleep(300);
  assert.equal((await receive(stage.sink(host), sent)).at(-1), message.replace("x", "X"));
  assert.equal(await status, 0);
});

scenario("values of every type, and messages that do not fit", async (stage) => {
  const { source, plugin, host } = await between(stage, "Echo.mjs");
  const clean = '{"b":true,"small":-128,"big":18446744073709551615,"f":0.1,"d":1.50,"at":"2020-06-01T12:00:00.250Z","severity":"WARN","bytes":"AP8=",'
    + '"numbers":[1,null],"tags":["é/\\n"],"places":{"7":{"file":"a"}},"maybe":{"file":"b","line":1},"page":"<a>1</a>","__proto__":{"x": [1.0,1e999,"cut \\ud83d"]}}';
  const changed = (from, to) => (assert.ok(clean.includes(from)), clean.replace(from, to));
  const bad = [
    ["-128", "128", "small must be a whole number that fits in an int8"], ["-128", "1.5", "small must be a whole"], ["615", "616", "big must be a whole"],
    ["18446744073709551615", "-1", "big must be a whole"], ["true", '"yes"', "b must be one of true, false"], ["0.1", "null", "f must be a number"],
    ["06-01", "02-30", "at must be a time"], ["250Z", "250", "at must be a time with its zone"], ["WARN", "warn", "severity must be one of INFO, WARN"],
    ["AP8=", "!", "bytes must be base64"], ['"7"', '"x"', "the key x must be a number"], ['"d":1.50,', "", "d is missing"], ["]}}", "]}} 1", "it is not JSON at byte"],
  ];
  const same = [["-128", '"-128"'], ["-128", "-1.28e2"], ["12:00:00.250Z", "14:00:00.25+0200"], ['"2020-06-01T12:00:00.250Z"', "1591012800.25"], ['{"b"', '\ufeff { "b" '], ["é", "\\u00e9"]];
  const withNull = changed(',"page"', ',"note":null,"page"');
  await sendAll(source, [...[...bad, ...same].map(([from, to]) => changed(from, to)), ["two", "frames"], withNull]);
  assert.deepEqual(await receive(stage.sink(host), same.length + 1), [...same.map(() => clean), withNull]);
  await plugin.stop();
  const complaints = plugin.stderr.split("\n").filter((line) => line.startsWith("dropped") && !line.includes("2 frames"));
  assert.equal(complaints.length, bad.length);
  bad.forEach(([, , complaint], i) => assert.ok(complaints[i].includes(complaint), complaints[i]));
});

scenario("a source and a sink wait for a late manager", async (stage) => {
  const [manager, hosts] = [await freeHost(), { count: await freeHost(), middle: await freeHost(), last: null }];
  const [count, ...totals] = [["Count.mjs", "count"], ["Total.mjs", "middle"], ["Total.mjs", "last"]].map(([file, id]) => stage.plugin(file, manager, id));
  await count.says("waiting for the manager");
  await stage.manager(hosts, manager);
  await Promise.all(totals.map((total) => total.says("is running")));
  assert.equal(await count.status, 0);
  for (const total of totals) assert.deepEqual([await total.stop(), total.stdout], [0, "{at=WindowMarker,sum=4498500}\n{at=FinalMarker,sum=4498500}\n"]);
});

scenario("bindings and user blocks", async (stage) => {
  const { source, plugin, host } = await between(stage, "Extended.mjs");
  await sendAll(source, ['{"text":"bad"}', '{"text":"good","n":1}']);
  assert.deepEqual(await receive(stage.sink(host), 1), ['{"text":"good","sum":4,"label":"#4","n":1}']);
  await plugin.says("no checksum");
});

scenario("an error after a window costs only its own message", async (stage) => {
  const { source, plugin, host } = await between(stage, "Invert.mjs");
  await sendAll(source, [0, 4, 3, 2].map((n) => `{"n":${n},"was":${n}}`));
  assert.deepEqual(await receive(stage.sink(host), 3), ['{"n":3,"was":4}', '{"n":6,"was":2}', '{"n":4,"was":3}']);
  await plugin.says(`dropped the message ${JSON.stringify('{"n":0,"was":0}')}`);
});

scenario("a Pipes graph", async (stage) => {
  const { source, plugin, host } = await between(stage, "member.mjs");
  await sendAll(source, ["{", readFileSync("ada.json")]);
  assert.deepEqual(await receive(stage.sink(host), 1), [JSON.stringify(JSON.parse(readFileSync("member.expected", "utf8")))]);
  await plugin.says("dropped the message");
});

scenario("a plugin that cannot run says why", async (stage) => {
  const taken = await stage.source();
  const manager = await stage.manager({ first: await freeHost(), busy: taken.lastEndpoint, last: null });
  for (const [plugin, status, text] of [
    [stage.plugin("Echo.mjs", manager, "stranger"), 1, 'its list of plugins has no id "stranger"'],
    [stage.plugin("Echo.mjs", manager, "first"), 1, "is the first plugin"],
    [stage.plugin("Echo.mjs", manager, "last"), 1, "is the last plugin"],
    [stage.plugin("Echo.mjs", manager, "busy"), 1, "cannot bind"],
    [stage.plugin("Locate.mjs", manager, "busy"), 1, "submission-time values: project=...\n"],
    [stage.plugin("Locate.mjs", manager, "busy", "projekt: x"), 2, 'no key "projekt" at the top; the keys are pipeline, project'],
    [stage.start("Echo.mjs", "pipeline:\n\tplugin-id: x"), 2, "Tabs are not allowed as indentation at line 2"],
  ]) {
    assert.equal(await plugin.status, status, plugin.stderr);
    assert.ok(plugin.stderr.includes(text), plugin.stderr);
  }
});
