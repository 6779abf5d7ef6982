// Says where an application failed, in terms of its SPL and of the program that the SPL came from.
import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { SplError } from "./errors.mjs";

/** @typedef {{ name: string, origins?: string[], first: number, last: number }} Section */

/**
 * @param {unknown} error
 * @param {string} url The generated module. Its source map lies beside it.
 */
export function describeFailure(error, url) {
  const stack = (error instanceof Error && error.stack) || String(error);
  const lines = [`error: ${error instanceof SplError ? error.message : stack.split("\n", 12).join("\n")}`];
  const mapFile = new URL(`${url}.map`);
  if (!existsSync(mapFile)) return lines[0];
  const payload = JSON.parse(readFileSync(mapFile, "utf8"));
  const map = new SourceMap(payload);
  /** @type {Section[]} Inner ones come first. */
  const operators = payload.x_spl2js_operators ?? [];
  const places = new Set();
  for (const frame of stack.split(`${url}:`).slice(1)) {
    const [line, column] = frame.split(":", 2).map((digits) => parseInt(digits, 10));
    const entry = map.findEntry(line - 1, column - 1);
    if ("originalSource" in entry && entry.originalSource && places.size < 8) {
      places.add(`  at ${entry.originalSource}:${entry.originalLine + 1}:${entry.originalColumn + 1}`);
    }
    const operator = operators.find(({ first, last }) => first <= line && line <= last);
    if (operator) return [...lines, ...places, `  in ${operator.name}`, ...(operator.origins ?? []).map((origin) => `  from ${origin}`)].join("\n");
  }
  return [...lines, ...places].join("\n");
}
