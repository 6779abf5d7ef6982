// Says where an application failed, in terms of its SPL and of the program that the SPL came from.
import { existsSync, readFileSync } from "node:fs";
import { SplError } from "./errors.mjs";
import { describe, locator } from "./places.mjs";

/** @type {Map<string, ReturnType<typeof locator>>} A plugin may report an error for each message. */
const locators = new Map();

/**
 * @param {unknown} error
 * @param {string} url The generated module. Its source map lies beside it.
 */
export function describeFailure(error, url) {
  const stack = (error instanceof Error && error.stack) || String(error);
  const message = `error: ${explain(error) ?? stack.split("\n", 12).join("\n")}`;
  let locate = locators.get(url);
  if (!locate) {
    const mapFile = new URL(`${url}.map`);
    if (!existsSync(mapFile)) return message;
    locators.set(url, (locate = locator(JSON.parse(readFileSync(mapFile, "utf8")), url)));
  }
  return [message, ...describe(locate(stack))].join("\n");
}

/** @param {unknown} error There is no result unless it is the application's doing. */
function explain(error) {
  if (error instanceof SplError) return error.message;
  const overflowed = error instanceof RangeError && error.message.includes("call stack");
  return overflowed ? "calls are nested too deeply for Node's stack; if the recursion ends, `node --stack-size=7000` gives it more room" : undefined;
}
