// Compares the compiled `mapping 1` in a folder with the same mapping written by hand on plain objects.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { executeCustomStep } = await import(pathToFileURL(`${folder}/graph.mjs`));
const { sampleInput } = JSON.parse(readFileSync(`${folder}/graph.json`, "utf8")).metadata;

const genders = new Map([["Female", "F"], ["Male", "M"]]);

function byHand({ envelope: { instance: source } }) {
  const first = source.first.trim().split(/[ \t\r\n]+/).map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(" ");
  const email = source.email.toLowerCase();
  const age = parseInt(source.age);
  const customer = {
    id: source.id,
    fullName: `${first} ${source.last.toUpperCase()}`,
    email,
    domain: email.split("@")[1],
    gender: genders.get(source.gender) ?? "",
    zip: source.zip.padStart(5, "0"),
    phone: source.phone.replace(/[^0-9]/g, ""),
    age,
    ageBand: age <= 17 ? "minor" : age <= 64 ? "adult" : "senior",
  };
  const instance = { Customer: customer, info: { title: "Customer", version: "0.0.1" } };
  return {
    value: { envelope: { headers: {}, triples: [], instance, attachments: null } },
    uri: `/customer/${source.id}.json`,
    context: { collections: "customers" },
  };
}

const documents = Array.from({ length: 1000 }, (_, i) => {
  const instance = { ...sampleInput.envelope.instance, id: String(i), age: String(i % 100), gender: i % 2 ? "Male" : "Female" };
  return JSON.parse(JSON.stringify({ envelope: { ...sampleInput.envelope, instance } }));
});
for (const document of documents) assert.deepEqual(executeCustomStep(document), byHand(document));

const results = Array.from(documents);

function rate(map) {
  const rounds = 100;
  const start = process.cpuUsage();
  for (let round = 0; round < rounds; round++) {
    for (let i = 0; i < documents.length; i++) results[i] = map(documents[i]);
  }
  const { user, system } = process.cpuUsage(start);
  return (rounds * documents.length * 1e6) / (user + system);
}

const samples = Array.from({ length: 9 }, () => [rate(executeCustomStep), rate(byHand)]);
const [compiled, written] = [0, 1].map((side) => samples.map((pair) => pair[side]).sort((a, b) => a - b)[4]);
console.log("mapping 1, in documents per CPU second (median, equal output):");
console.log(`  compiled ${Math.round(compiled)}, by hand ${Math.round(written)}: ${(compiled / written).toFixed(2)}x`);
