// Finds out when the tuples that a source has submitted have left every queue and window on their
// way, without holding the source back.

/** @import { Application } from "./running.mjs" */
/** @import { Scheduler, Waiting } from "./scheduler.mjs" */
/**
 * @typedef {object} Holder
 * @property {Application} app
 * @property {string} name
 * @property {string[] | undefined} sources Those whose tuples can reach it, or undefined for all.
 * @property {() => unknown[]} contents
 * @property {boolean} drains Whether it empties with no further input, and so during shutdown.
 */

/** The name of the source of every imported stream. */
export const IMPORTS = "imported streams";

/** The seconds between looks at a holder. They grow, since a look at a large window is not cheap. */
const [FIRST_PAUSE, LONGEST_PAUSE] = [0.005, 1];
/** The seconds for which a queue is waited for during shutdown, and a window before it is reported. */
const [SHUTDOWN_PATIENCE, PATIENCE] = [10, 600];

/** @type {WeakMap<Scheduler, Holder[]>} */
const registered = new WeakMap();

/** @param {Holder} holder */
function register(holder) {
  const { scheduler } = holder.app;
  if (!registered.has(scheduler)) registered.set(scheduler, []);
  registered.get(scheduler)?.push(holder);
}

/**
 * Declares a place where tuples wait for others.
 * @param {Application} app
 * @param {string} name
 * @param {string[]} sources
 * @param {() => unknown[]} contents
 */
export function store(app, name, sources, contents) {
  register({ app, name, sources, contents, drains: false });
}

/**
 * Declares a place where tuples wait for their turn.
 * @param {Application} app
 * @param {string} name
 * @param {string[] | undefined} sources
 * @param {() => unknown[]} contents
 */
export function passage(app, name, sources, contents) {
  // A marker holds no data, and one is like another.
  register({ app, name, sources, contents: () => contents().filter((item) => typeof item !== "string"), drains: true });
}

/**
 * The contents of a window. A partition that keeps a running result stands for its tuples.
 * @param {any} part The window, or a pane or a partition of it.
 * @returns {unknown[]}
 */
export function inWindow(part) {
  if (part instanceof Map) return [...part.values()].flatMap(inWindow);
  if (part.panes ?? part.partitions) return inWindow(part.panes ?? part.partitions);
  if (part.tuples) return part.tuples.slice(part.first);
  return part.count > 0 ? [part] : [];
}

/**
 * Waits until all that a source has submitted so far has passed through. Each round waits for what
 * the holders have at its start, and so moves every tuple past at least one of them.
 * @param {Application} app
 * @param {string} source
 * @param {(holder: string) => void} onDelay
 * @returns {Waiting<boolean>} False if a shutdown has left some of it behind.
 */
export function* passed(app, source, onDelay) {
  // What is exported may come back through an Import of an application that runs alongside.
  const holders = (registered.get(app.scheduler) ?? []).filter(({ sources }) => !sources || sources.includes(source) || sources.includes(IMPORTS));
  // The channels of a region are side by side, so they count as one.
  const rounds = new Set(holders.map(({ name, drains }) => `${name} ${drains}`)).size;
  let deadline = Infinity;
  for (let round = 0; round < rounds; round++) {
    let marks = holders.map((holder) => ({ holder, items: new Set(holder.contents()) })).filter(({ items }) => items.size > 0);
    if (marks.length === 0) break;
    for (let pause = FIRST_PAUSE, late = app.now() + PATIENCE; marks.length > 0; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      if (app.stopping) {
        deadline = Math.min(deadline, app.now() + SHUTDOWN_PATIENCE);
        if (app.now() > deadline || marks.some(({ holder }) => !holder.drains)) return false;
        yield* app.complete(new Promise((wake) => void app.host.clock.after(FIRST_PAUSE, () => wake(undefined))));
      } else {
        yield* app.sleep(pause);
      }
      marks = marks.filter(({ holder, items }) => holder.contents().some((item) => items.has(item)));
      if (marks.length > 0 && app.now() > late) {
        late = Infinity;
        onDelay(marks[0].holder.name);
      }
    }
  }
  return true;
}

/**
 * Drains the sinks of an application, and of those that run alongside and import from it.
 * @param {Application} app
 */
export function written(app) {
  const apps = new Set([app, ...(registered.get(app.scheduler) ?? []).map((holder) => holder.app)]);
  return Promise.all([...apps].filter(({ closed }) => !closed).map((each) => each.drain()));
}
