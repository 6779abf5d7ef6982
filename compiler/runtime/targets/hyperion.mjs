// Runs an application as a plugin of a Hyperion pipeline.
import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { host as createHost } from "./embeddingFiles.mjs";
import { isCatchable, SplError } from "../app/errors.mjs";
import { describeFailure } from "../app/failure.mjs";
import { readConfig } from "./hyperionConfig.mjs";
import { Provenance } from "./hyperionMessages.mjs";
import { ask, Receiver, Sender } from "./hyperionSockets.mjs";
import { createClock } from "../app/nodeClock.mjs";
import { arrival, Port, room } from "./ports.mjs";
import { decode, encode } from "../values/rstring.mjs";
import { Application } from "../app/running.mjs";
import { BASIC_FLAGS, isEntryPoint, readBasicFlags, stopOnSignal } from "../app/standalone.mjs";

/** @import { Config } from "./hyperionConfig.mjs" */
/** @import { Definition } from "../app/running.mjs" */
/** @typedef {{ pulls: boolean, pushes: boolean }} Role */

const EXCERPT = 200;

/** What generated code uses of a running plugin. Its ports hold the texts of messages, as rstrings. */
class Plugin {
  incoming = new Port();
  outgoing = new Port();
  #url;
  #app;

  /**
   * @param {string} url
   * @param {Application} app
   */
  constructor(url, app) {
    this.#url = url;
    this.#app = app;
    this.messages = new Provenance(app);
  }

  /**
   * Handles an error that a message has caused. One that would come again with any message ends the plugin.
   * @param {string | undefined} text A tuple that was made of many messages has none.
   * @param {any} error
   */
  drop(text, error) {
    if (!(error instanceof SplError) || (!isCatchable(error) && (isSystemError(error.cause) || error.message.endsWith("abort()")))) throw error;
    const what = text === undefined ? "a tuple" : `the message ${JSON.stringify(decode(text.slice(0, EXCERPT)))}${text.length > EXCERPT ? "..." : ""}`;
    this.#app.host.log(`dropped ${what}: ${describeFailure(error, this.#url).replace(/^error: /, "").replaceAll("\n ", ",")}`);
  }
}

/** @param {unknown} error */
function isSystemError(error) {
  return error instanceof Error && "errno" in error;
}

/** @type {WeakMap<Application, Plugin>} */
const plugins = new WeakMap();

/** @param {Application} app */
export function pluginOf(app) {
  return /** @type {Plugin} */ (plugins.get(app));
}

/**
 * Runs the plugin if its module is the one that Node was started with.
 * @param {string} url
 * @param {Definition} definition
 * @param {Role} role
 */
export async function main(url, definition, role) {
  if (!isEntryPoint(url)) return;
  const { config, directory, ...levels } = readCommandLine(definition);
  // The operator's frame must be on the stack that a failure reports.
  Error.stackTraceLimit = 200;
  const app = new Application(definition, {
    ...createHost(url, definition, directory), ...levels, values: config.values, clock: createClock(), environment: process.env,
  });
  plugins.set(app, new Plugin(url, app));
  const report = (/** @type {unknown} */ error) => {
    console.error(describeFailure(error, url));
    // Only a process that ends by itself delivers what its socket still holds.
    process.exitCode = 1;
  };
  await serve(app, config, role, report).catch(report);
}

/** @param {Definition} definition */
function readCommandLine(definition) {
  const usage = `usage: node ${basename(process.argv[1])} [-d DATADIR] [-l LOGLEVEL] [-t TRACELEVEL] CONFIG.yml\nRuns ${definition.name} as a plugin of a Hyperion pipeline.`;
  try {
    const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: BASIC_FLAGS });
    if (flags.help) {
      console.log(usage);
      process.exit(0);
    }
    if (positionals.length !== 1) throw new Error(`expected the name of one YAML file\n\n${usage}`);
    return { config: readConfig(positionals[0], definition), ...readBasicFlags(flags) };
  } catch (error) {
    console.error(`error: ${/** @type {Error} */ (error).message}`);
    process.exit(2);
  }
}

/**
 * @param {Application} app
 * @param {Config} config
 * @param {Role} role
 * @param {(error: unknown) => void} report Gets a failure at once, since the last messages may wait long for the successor.
 */
async function serve(app, config, { pulls, pushes }, report) {
  const { log } = app.host;
  const { incoming, outgoing } = pluginOf(app);
  app.requireStartable();
  const [from, to] = [await ask(config, "pull", log), await ask(config, "push", log)];
  const id = `"${config.pluginId}"`;
  if (pulls && !from) throw new SplError(`${id} is the first plugin of the pipeline, but it has an input, which needs a plugin before it`);
  if (!pulls && from) throw new SplError(`${id} has no input, so it must be the first plugin of the pipeline`);
  if (pushes && !to) throw new SplError(`${id} is the last plugin of the pipeline, but it has an output, which needs a plugin after it`);

  const [receiver, sender] = [new Receiver(config.bufferSize), new Sender()];
  const fail = (/** @type {unknown} */ error) => {
    report(error);
    outgoing.unblock();
    app.stop();
  };
  try {
    if (to) await sender.open(to);
    if (from) await receiver.open(from);
    stopOnSignal(() => {
      log("draining; a second signal ends the plugin at once");
      if (from) receiver.drain();
      else app.stop();
    });
    log(`${id} is running: ${[from && `pulling from ${from.host}`, to && `pushing to ${to.host}`].filter(Boolean).join(", ")}`);
    const sending = sender.run(outgoing).catch(fail);
    // A plugin with no output hands its messages on as they are, as Hyperion's printer does.
    if (from) receive(app, receiver, to && !pushes ? [incoming, outgoing] : [incoming]).catch(fail);
    await app.run().catch(report);
    receiver.close();
    incoming.unblock();
    outgoing.end();
    await sending;
  } finally {
    receiver.close();
    sender.close();
  }
}

/**
 * @param {Application} app
 * @param {Receiver} receiver
 * @param {Port[]} ports
 */
async function receive(app, receiver, ports) {
  const plugin = pluginOf(app);
  const quiet = await receiver.run(async (messages) => {
    for (const frames of messages) {
      const text = frames[0].toString("latin1");
      if (frames.length > 1) plugin.drop(text, new SplError(`it has ${frames.length} frames, and not one`));
      else if (!isUtf8(frames[0])) plugin.drop(text, new SplError("it is not UTF-8"));
      else for (const port of ports) port.put(text);
    }
    for (const port of ports) await port.room();
  });
  if (!quiet) app.host.log("the previous plugin is still sending, and what it has on the way is lost; stop it first");
  plugin.incoming.end();
}

/**
 * The application for a function from one JSON document to another. A null result drops the message.
 * @param {string} name
 * @param {(document: unknown) => string} map Gives JSON.
 * @returns {Definition}
 */
export function mapping(name, map) {
  return {
    name,
    create(app) {
      const plugin = pluginOf(app);
      app.spawn(function* () {
        while (yield* arrival(app, plugin.incoming)) {
          for (const text of plugin.incoming.takeAll()) {
            try {
              const result = map(JSON.parse(decode(text)));
              if (result !== "null") plugin.outgoing.put(encode(result));
            } catch (error) {
              plugin.drop(text, Object.assign(new SplError(String(error)), { stack: /** @type {Error} */ (error)?.stack }));
            }
          }
          if (plugin.outgoing.full) yield room(app, plugin.outgoing);
        }
      });
    },
  };
}
