// The ports of a main composite, where tasks meet code that waits with promises. Items cross in batches,
// so that neither side needs a promise for each.
import { Errand } from "../app/scheduler.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */

/** How many items a port holds before whoever fills it must wait. */
const CAPACITY = 1024;

export class Port {
  /** @type {any[]} */
  items = [];
  /** Whether the last item has been put. */
  ended = false;
  /** Whether it ended because its source failed. The application then stops after the last item, with no final marker. */
  broken = false;
  capacity = CAPACITY;
  /** @type {Promise<void> | undefined} */
  #change;
  #announce = () => {};

  get full() {
    return this.items.length >= this.capacity;
  }

  /** Resolves when items next come or go, or the port ends. */
  changed() {
    return (this.#change ??= new Promise((resolve) => (this.#announce = resolve)));
  }

  notify() {
    if (this.#change === undefined) return;
    this.#change = undefined;
    this.#announce();
  }

  /** @param {unknown} item */
  put(item) {
    this.items.push(item);
    this.notify();
  }

  takeAll() {
    const { items } = this;
    this.items = [];
    this.notify();
    return items;
  }

  end() {
    this.ended = true;
    this.notify();
  }

  /** Lets no one wait for room again. */
  unblock() {
    this.capacity = Infinity;
    this.notify();
  }

  async room() {
    while (this.full) await this.changed();
  }

  /** Waits for items, and gives false if no more will come. */
  async arrival() {
    while (this.items.length === 0 && !this.ended) await this.changed();
    return this.items.length > 0;
  }
}

/**
 * @param {Application} app
 * @param {string} name
 * @returns {Port}
 */
export function named(app, name) {
  return /** @type {any} */ (app.host).ports.get(name);
}

/**
 * Like Port.arrival, for a task. It always gives the other tasks a turn.
 * @param {Application} app
 * @param {Port} port
 * @returns {Waiting<boolean>}
 */
export function* arrival(app, port) {
  const more = yield port.arrival();
  if (!more && port.broken) app.stop();
  return more && !app.stopping;
}

/**
 * What a task yields to wait for room. It does so even during shutdown, as it has a tuple on its way.
 * @param {Application} app
 * @param {Port} port
 */
export function room(app, port) {
  // A busy source and an eager reader would otherwise pass promises to and fro, and keep timers from ever running.
  return new Errand(app.host.clock.turn().then(() => port.room()));
}
