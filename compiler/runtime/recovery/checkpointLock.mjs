// Keeps two copies of an application from using one checkpoint. Node has no lock that the system would
// release after a crash, so a lock is a numbered file, and only one successor can create the next number.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { join } from "node:path";
import { SplError } from "../app/errors.mjs";

/** @import { Clock } from "../app/scheduler.mjs" */

/** In seconds: how often the holder touches its lock, and how long one that cannot be asked is watched for that. */
const HEARTBEAT = 1;
const WATCH = 5;

export class FolderLock {
  #path;
  #heartbeat;

  /**
   * @param {string} folder
   * @param {Clock} clock
   */
  constructor(folder, clock) {
    const last = Math.max(0, ...readdirSync(folder).map((name) => Number(/^lock-(\d+)$/.exec(name)?.[1] ?? 0)));
    const previous = join(folder, `lock-${last}`);
    const taken = (/** @type {string} */ path) => new SplError(`another copy of the application is using ${folder}; if none is running, delete ${path}`);
    if (last > 0 && isHeld(previous, clock)) throw taken(previous);
    this.#path = join(folder, `lock-${last + 1}`);
    try {
      writeFileSync(this.#path, `${process.pid} ${hostname()}`, { flag: "wx" });
    } catch (error) {
      throw /** @type {NodeJS.ErrnoException} */ (error).code === "EEXIST" ? taken(this.#path) : error;
    }
    for (const name of readdirSync(folder)) if (Number(/^lock-(\d+)$/.exec(name)?.[1]) <= last) rmSync(join(folder, name), { force: true });
    this.#heartbeat = setInterval(() => this.#touch(), HEARTBEAT * 1000).unref();
  }

  #touch() {
    try {
      utimesSync(this.#path, new Date(), new Date());
    } catch {
      // The next checkpoint reports what has become of the folder.
    }
  }

  require() {
    if (!existsSync(this.#path)) throw new SplError(`${this.#path} is gone: it was deleted, or another copy of the application has taken over`);
  }

  release() {
    clearInterval(this.#heartbeat);
    rmSync(this.#path, { force: true });
  }
}

/**
 * @param {string} path
 * @param {Clock} clock
 */
function isHeld(path, clock) {
  const touched = () => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const [pid, host] = readFileSync(path, "utf8").split(" ");
  const before = touched() ?? 0;
  if (host === hostname() && Number(pid) !== process.pid) return before > Date.now() - uptime() * 1000 && isAlive(Number(pid)) && !isZombie(Number(pid));
  for (let waited = 0; waited < WATCH && touched() === before; waited += HEARTBEAT) clock.pause(HEARTBEAT);
  return touched() !== before;
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "EPERM";
  }
}

/**
 * A killed process still takes signals until its parent collects it, which the first process of a container may never do.
 * @param {number} pid
 */
function isZombie(pid) {
  try {
    return /^State:\tZ/m.test(readFileSync(`/proc/${pid}/status`, "latin1"));
  } catch {
    return false;
  }
}
