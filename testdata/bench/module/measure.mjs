// Prints the tuples per CPU second that pass through the uppercase example as an imported module.
// usage: node measure.mjs Uppercase.mjs
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

const COUNT = 1_000_000;
const { transform } = await import(pathToFileURL(process.argv[2]).href);

function* entries() {
  for (let i = 0; i < COUNT; i++) yield { message: `request ${i} served` };
}

const before = process.cpuUsage();
let received = 0;
for await (const { message } of transform()(entries())) assert.equal(message, `REQUEST ${received++} SERVED`);
const { user, system } = process.cpuUsage(before);
assert.equal(received, COUNT);
console.log(`${Math.round((COUNT * 1e6) / (user + system)).toLocaleString("en")} tuples per CPU second`);
