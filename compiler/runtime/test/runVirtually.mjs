// node runVirtually.mjs OUTPUT APP.mjs [ARGUMENT]... runs an application of an output folder on a virtual clock.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createVirtualClock } from "./virtualClock.mjs";

const [folder, file, ...args] = process.argv.slice(2);
const url = pathToFileURL(join(folder, file)).href;
const { application } = await import(url);
const { launch } = await import(pathToFileURL(join(folder, "runtime/app/standalone.mjs")).href);
await launch(url, application, args, createVirtualClock());
