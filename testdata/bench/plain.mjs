// The reading and writing that the hand-written ports share. They know their input and check nothing.
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";

/** Calls handle with each chunk of a file. */
export function eachChunk(file, handle) {
  const fd = openSync(file, "r");
  const chunk = Buffer.allocUnsafe(1 << 16);
  for (let n; (n = readSync(fd, chunk)) > 0; ) handle(chunk.subarray(0, n));
  closeSync(fd);
}

export function eachLine(file, handle) {
  let rest = "";
  eachChunk(file, (chunk) => {
    const lines = (rest + chunk.toString("latin1")).split("\n");
    rest = lines.pop();
    for (const line of lines) handle(line);
  });
}

let out;
let pending = "";

/** Runs a function whose writes go to a file. */
export function writingTo(file, run) {
  out = openSync(file, "w");
  run();
  flush();
  closeSync(out);
}

export function write(line) {
  pending += `${line}\n`;
  if (pending.length > 1 << 16) flush();
}

export function writeBytes(bytes) {
  writeFileSync(out, bytes);
}

function flush() {
  writeFileSync(out, pending, "latin1");
  pending = "";
}

// C's %.15g, for the magnitudes that these benchmarks produce.
export function float(x) {
  const rounded = Number(x.toPrecision(15));
  if (rounded === 0 || Math.abs(rounded) >= 1e-4) return String(rounded);
  return rounded.toExponential().replace(/e-(\d)$/, "e-0$1");
}
