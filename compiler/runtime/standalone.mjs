// The command line of a generated application.
import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createClock } from "./nodeClock.mjs";
import { createHost } from "./nodeHost.mjs";
import { Application, submissionNames } from "./running.mjs";

/** @import { Definition } from "./running.mjs" */
/** @import { Clock } from "./scheduler.mjs" */

/** The levels, each at the number by which IBM's standalone takes it. */
const LOG_LEVELS = /** @type {const} */ (["error", "warn", "info"]);
const TRACE_LEVELS = /** @type {const} */ (["off", "error", "warn", "info", "debug", "trace"]);

/**
 * Runs the application if its module is the one that Node was started with.
 * @param {string} url
 * @param {Definition} definition
 */
export async function main(url, definition) {
  if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(url)) await launch(url, definition, process.argv.slice(2), createClock());
}

/**
 * Runs an application as a command line says, and ends the process.
 * @param {string} url
 * @param {Definition} definition
 * @param {string[]} args
 * @param {Clock} clock
 */
export async function launch(url, definition, args, clock) {
  const { killAfter, ...settings } = readCommandLine(args, definition);
  // The operator's frame must be on the stack that a failure reports.
  Error.stackTraceLimit = 200;
  const app = new Application(definition, { ...createHost(settings.dataDirectory, settings.values), ...settings, clock, environment: process.env });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => app.stop());
  if (killAfter !== undefined) clock.after(killAfter, () => app.stop());
  try {
    await app.run();
  } catch (error) {
    const { describeFailure } = await import("./failure.mjs");
    console.error(describeFailure(error, url));
    process.exit(1);
  }
  process.exit(0);
}

/**
 * @param {string[]} args
 * @param {Definition} definition
 */
function readCommandLine(args, definition) {
  try {
    const { values: flags, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: {
        "data-directory": { type: "string", short: "d", default: "." },
        "kill-after": { type: "string", short: "k" },
        "log-level": { type: "string", short: "l", default: "warn" },
        "trace-level": { type: "string", short: "t", default: "off" },
        "log-to-stderr": { type: "boolean", short: "c", default: false },
        help: { type: "boolean", short: "h" },
      },
    });
    if (flags.help) {
      console.log(usage(definition));
      process.exit(0);
    }
    const killAfter = flags["kill-after"] === undefined ? undefined : Number(flags["kill-after"]);
    if (killAfter !== undefined && !(killAfter >= 0)) throw new Error("-k takes a number of seconds");
    return {
      killAfter,
      dataDirectory: resolve(flags["data-directory"]),
      values: readValues(positionals, definition),
      logLevel: readLevel("-l", flags["log-level"], LOG_LEVELS),
      traceLevel: readLevel("-t", flags["trace-level"], TRACE_LEVELS),
      traceToStderr: flags["log-to-stderr"],
    };
  } catch (error) {
    console.error(`error: ${/** @type {Error} */ (error).message}\n\n${usage(definition)}`);
    process.exit(2);
  }
}

/**
 * @template {string} Level
 * @param {string} flag
 * @param {string} word
 * @param {readonly Level[]} levels
 */
function readLevel(flag, word, levels) {
  const level = levels.find((name, number) => word.toLowerCase() === name || word === String(number));
  if (!level) throw new Error(`${flag} takes ${listLevels(levels)}, not "${word}"`);
  return level;
}

/** @param {readonly string[]} levels */
function listLevels(levels) {
  return levels.map((name, number) => `${number} or ${name}`).join(", ");
}

/**
 * @param {string[]} words
 * @param {Definition} definition
 */
function readValues(words, { submissions = [] }) {
  const known = submissions.flatMap(({ composite, name }) => submissionNames(composite, name));
  /** @type {Map<string, string>} */
  const values = new Map();
  for (const word of words) {
    const equals = word.indexOf("=");
    if (equals < 1) throw new Error(`expected name=value, found "${word}"`);
    const name = word.slice(0, equals);
    if (!known.includes(name)) console.error(`warning: the application has no submission-time value named "${name}"`);
    values.set(name, word.slice(equals + 1));
  }
  return values;
}

/** @param {Definition} definition */
function usage({ name, submissions = [] }) {
  const values = new Set(submissions.map((value) => `  ${value.name}=...${value.required ? "  (required)" : ""}`));
  return [
    `usage: node ${basename(process.argv[1])} [-d DIR] [-k SECONDS] [name=value]...`,
    `Runs ${name}.`,
    "  -d, --data-directory DIR  where relative file names lead (default: the current folder)",
    "  -k, --kill-after SECONDS  shut down after this long",
    `  -l, --log-level LEVEL     ${listLevels(LOG_LEVELS)} (default: warn)`,
    `  -t, --trace-level LEVEL   ${listLevels(TRACE_LEVELS)} (default: off)`,
    "  -c, --log-to-stderr       write traces to standard error, not standard output",
    ...(values.size > 0 ? ["Submission-time values:", ...values] : []),
  ].join("\n");
}
