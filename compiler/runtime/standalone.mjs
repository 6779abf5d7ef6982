// The command line of a generated application.
import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createHost } from "./nodeHost.mjs";
import { Application, submissionNames } from "./running.mjs";

/** @import { Definition } from "./running.mjs" */

/**
 * Runs the application if its module is the one that Node was started with.
 * @param {string} url
 * @param {Definition} definition
 */
export async function main(url, definition) {
  if (!process.argv[1] || realpathSync(process.argv[1]) !== fileURLToPath(url)) return;
  const { dataDirectory, killAfter, values } = readCommandLine(definition);
  // The operator's frame must be on the stack that a failure reports.
  Error.stackTraceLimit = 200;
  const app = new Application(definition, createHost(dataDirectory, values));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => app.stop());
  if (killAfter !== undefined) app.host.clock.after(killAfter, () => app.stop());
  try {
    await app.run();
  } catch (error) {
    const { describeFailure } = await import("./failure.mjs");
    console.error(describeFailure(error, url));
    process.exit(1);
  }
  process.exit(0);
}

/** @param {Definition} definition */
function readCommandLine(definition) {
  try {
    const { values: flags, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        "data-directory": { type: "string", short: "d", default: "." },
        "kill-after": { type: "string", short: "k" },
        help: { type: "boolean", short: "h" },
      },
    });
    if (flags.help) {
      console.log(usage(definition));
      process.exit(0);
    }
    const killAfter = flags["kill-after"] === undefined ? undefined : Number(flags["kill-after"]);
    if (killAfter !== undefined && !(killAfter >= 0)) throw new Error("-k takes a number of seconds");
    return { dataDirectory: flags["data-directory"], killAfter, values: readValues(positionals, definition) };
  } catch (error) {
    console.error(`error: ${/** @type {Error} */ (error).message}\n\n${usage(definition)}`);
    process.exit(2);
  }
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
    ...(values.size > 0 ? ["Submission-time values:", ...values] : []),
  ].join("\n");
}
