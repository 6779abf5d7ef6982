// Compares the uppercase example with the tutorial's loop, in messages per CPU second of all the plugin's threads. It needs Linux.
//
//   spl2js build testdata/examples/uppercase --target hyperion -o OUT
//   cp testdata/bench/hyperion/*.mjs testdata/targets/hyperion/pipeline.mjs OUT
//   cd OUT && npm install && node measure.mjs [MESSAGES] [ROUNDS]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { freeHost, receive, sendAll, Stage } from "./pipeline.mjs";

const [count = 300_000, rounds = 3] = process.argv.slice(2).map(Number);
const TICKS_PER_SECOND = 100;

const entry = (i) => ({
  project: "shop", version: "9f2c1e0", severity: "WARN", location: { file: "src/Cart.java", line: i % 1000 },
  timestamp: "2020-06-01T12:00:00Z", message: `the cart of customer ${i} is out of stock`,
});
const messages = Array.from({ length: count }, (_, i) => JSON.stringify(entry(i)));

function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

const contenders = {
  tutorial: (_, manager) => spawn(process.execPath, ["tutorial.mjs", manager], { stdio: "inherit" }),
  spl2js: (stage, manager) => stage.plugin("Uppercase.mjs", manager, "plugin"),
};

/** Start-up is left out: the count begins once one message has come through. */
async function rate(start) {
  const stage = new Stage();
  const [source, host] = [await stage.source(), await freeHost()];
  const plugin = start(stage, await stage.manager({ source: source.lastEndpoint, plugin: host, sink: null }));
  try {
    const sink = stage.sink(host);
    await Promise.all([sendAll(source, ["{}"]), receive(sink, 1)]);
    const before = cpuSeconds(plugin.pid);
    const [, results] = await Promise.all([sendAll(source, messages), receive(sink, count)]);
    const seconds = cpuSeconds(plugin.pid) - before;
    assert.deepEqual(JSON.parse(results.at(-1)), { ...entry(count - 1), message: entry(count - 1).message.toUpperCase() });
    return Math.round(count / seconds);
  } finally {
    plugin.kill?.();
    stage.close();
  }
}

for (let round = 0; round < rounds; round++) {
  for (const [name, start] of Object.entries(contenders)) console.log(name.padEnd(9), await rate(start), "messages per CPU second");
}
