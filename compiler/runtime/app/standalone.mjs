// The command line of a generated application.
import { dataDirectory } from "./folders.mjs";
import { createClock } from "./nodeClock.mjs";
import { createHost } from "./nodeHost.mjs";
import { Application, submissionNames } from "./running.mjs";

/** @import { Definition } from "./running.mjs" */
/** @import { Clock } from "./scheduler.mjs" */

// An import of one of Node's modules loads all its parts. The modules that most applications use avoid that, to start sooner.
const { existsSync, realpathSync } = process.getBuiltinModule("node:fs");
const { basename, resolve } = process.getBuiltinModule("node:path");
const { fileURLToPath, pathToFileURL } = process.getBuiltinModule("node:url");
const { parseArgs } = process.getBuiltinModule("node:util");

/** The levels, each at the number by which IBM's standalone takes it. */
const LOG_LEVELS = /** @type {const} */ (["error", "warn", "info"]);
const TRACE_LEVELS = /** @type {const} */ (["off", "error", "warn", "info", "debug", "trace"]);

/** The flags that a Hyperion plugin takes too. */
export const BASIC_FLAGS = /** @type {const} */ ({
  "data-directory": { type: "string", short: "d" },
  "log-level": { type: "string", short: "l", default: "warn" },
  "trace-level": { type: "string", short: "t", default: "error" },
  help: { type: "boolean", short: "h" },
});

/** A terminal and a parent process may both pass on one signal, within this many milliseconds. */
const ECHO_TIME = 50;

/** @typedef {{ url: string, definition: Definition }} Program */

/** @type {WeakSet<Definition>} The applications that use this copy of the runtime. */
const loaded = new WeakSet();

/**
 * Runs the application if its module is the one that Node was started with.
 * @param {string} url
 * @param {Definition} definition
 */
export async function main(url, definition) {
  loaded.add(definition);
  if (isEntryPoint(url)) await launch(url, definition, process.argv.slice(2), createClock(process.uptime));
}

/** @param {string} url */
export function isEntryPoint(url) {
  const given = process.argv[1] ?? "";
  return existsSync(given) && realpathSync(given) === fileURLToPath(url);
}

/**
 * Runs an application as a command line says, and ends the process.
 * @param {string} url
 * @param {Definition} definition
 * @param {string[]} args
 * @param {Clock} clock
 */
export async function launch(url, definition, args, clock) {
  const { programs, killAfter, directory, route, ...settings } = await readCommandLine(args, { url, definition });
  // The operator's frame must be on the stack that a failure reports.
  Error.stackTraceLimit = 200;
  /** @type {Application[]} */
  const apps = [];
  for (const program of programs) {
    const data = resolve(directory ?? dataDirectory(program.url, program.definition.dataDirectories));
    const host = { ...createHost(data), ...settings, dataDirectory: data, url: program.url, clock, environment: process.env };
    const app = new Application(program.definition, host, apps[0]);
    route?.(app);
    apps.push(app);
  }
  const stop = () => apps.forEach((app) => app.stop());
  stopOnSignal(() => apps.forEach((app) => app.interrupt()));
  if (killAfter !== undefined) clock.after(killAfter, stop);
  try {
    await apps[0].run(...apps.slice(1));
  } catch (error) {
    const { describeFailure } = await import("./failure.mjs");
    console.error(describeFailure(error, innermost(programs, error) ?? url));
    process.exit(1);
  }
  process.exit(0);
}

/**
 * The first signal begins the shutdown. The next has its default effect, which needs no help from a program that is stuck.
 * @param {() => void} stop
 */
export function stopOnSignal(stop) {
  const signals = ["SIGINT", "SIGTERM"];
  const onSignal = () => {
    // The shutdown may never give the event loop another turn, so the wait for an echo comes before it.
    setTimeout(() => {
      for (const signal of signals) process.off(signal, onSignal);
      stop();
    }, ECHO_TIME);
  };
  for (const signal of signals) process.on(signal, onSignal);
}

/**
 * The URL of the application in whose code an error arose.
 * @param {Program[]} programs
 * @param {unknown} error
 */
function innermost(programs, error) {
  for (const frame of (error instanceof Error && error.stack?.split("\n")) || []) {
    const program = programs.find(({ url }) => frame.includes(`${url}:`));
    if (program) return program.url;
  }
}

/**
 * @param {string[]} args
 * @param {Program} program
 */
async function readCommandLine(args, program) {
  try {
    const { values: flags, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: {
        ...BASIC_FLAGS,
        "kill-after": { type: "string", short: "k" },
        "log-to-stderr": { type: "boolean", short: "c" },
        with: { type: "string", multiple: true, default: [] },
        threads: { type: "string", default: "auto" },
        kafka: { type: "string" },
      },
    });
    if (flags.help) {
      console.log(usage(program.definition));
      process.exit(0);
    }
    const killAfter = flags["kill-after"] === undefined ? undefined : Number(flags["kill-after"].trim() || NaN);
    if (killAfter !== undefined && !(killAfter >= 0)) throw new Error("-k takes a number of seconds");
    if (!/^(auto|off|after:\d+)$/.test(flags.threads)) throw new Error(`--threads takes auto, off or after:N, not "${flags.threads}"`);
    const programs = [program];
    for (const file of flags.with) programs.push(await load(file, programs));
    return {
      programs,
      killAfter,
      threads: flags.threads,
      route: flags.kafka === undefined ? undefined : await routeOverKafka(flags.kafka),
      values: readValues(positionals, programs),
      ...readBasicFlags(flags),
    };
  } catch (error) {
    console.error(`error: ${/** @type {Error} */ (error).message}\n\n${usage(program.definition)}`);
    process.exit(2);
  }
}

/**
 * @param {string} file
 * @param {Program[]} others
 * @returns {Promise<Program>}
 */
async function load(file, others) {
  if (!existsSync(file)) throw new Error(`--with: there is no file ${file}`);
  const url = pathToFileURL(realpathSync(file)).href;
  if (others.some((other) => other.url === url)) throw new Error(`--with: ${file} is named twice`);
  const { application } = await import(url);
  if (!loaded.has(application)) {
    throw new Error(`--with: ${file} is not an application of the same output folder; convert them together, with one \`spl2js build\``);
  }
  return { url, definition: application };
}

/**
 * The module is written only for applications that link, and its packages are installed only by those who want them.
 * @param {string} cluster
 * @returns {Promise<(app: Application) => void>}
 */
async function routeOverKafka(cluster) {
  const module = new URL("../kafka/kafkaLinks.mjs", import.meta.url);
  if (!existsSync(module)) throw new Error("--kafka: the application exports and imports no streams");
  const links = await import(module.href).catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new Error(`--kafka needs a Kafka client: run \`npm install\` in ${fileURLToPath(new URL("..", module))}`);
  });
  return links.router(cluster);
}

/** @param {{ "data-directory"?: string, "log-level": string, "trace-level": string }} flags */
export function readBasicFlags(flags) {
  return {
    directory: flags["data-directory"],
    logLevel: readLevel("-l", flags["log-level"], LOG_LEVELS),
    traceLevel: readLevel("-t", flags["trace-level"], TRACE_LEVELS),
  };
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
 * @param {Program[]} programs
 */
function readValues(words, programs) {
  const submissions = programs.flatMap(({ definition }) => definition.submissions ?? []);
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
    `usage: node ${basename(process.argv[1])} [-d DIR] [-k SECONDS] [--with APP.mjs]... [name=value]...`,
    `Runs ${name}.`,
    "  -d, --data-directory DIR  where relative file names lead (default: the folder chosen when converting, or else the current one)",
    "  -k, --kill-after SECONDS  shut down after this long",
    `  -l, --log-level LEVEL     ${listLevels(LOG_LEVELS)} (default: warn)`,
    `  -t, --trace-level LEVEL   ${listLevels(TRACE_LEVELS)} (default: error)`,
    "  -c, --log-to-stderr       no effect: logs and traces always go to standard error",
    "      --threads WHEN        move parallel work to worker threads: auto (when it pays; the default), off, or after:N tuples",
    "      --with APP.mjs        run another application too, and link their exported and imported streams",
    "      --kafka CLUSTER       link those streams through Kafka: host:port, or a file of client properties",
    ...(values.size > 0 ? ["Submission-time values:", ...values] : []),
  ].join("\n");
}
