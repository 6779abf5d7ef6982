// Runs an application's tasks in turn. A task is a generator; what it yields says what it waits for:
// nothing (its next turn), a Signal, an Alarm, or a promise, whose result it gets back.
import { SplError } from "./errors.mjs";

/** @typedef {undefined | Signal | Alarm | Promise<any>} Wait */
/**
 * @template [T=void]
 * @typedef {Generator<Wait, T, any>} Waiting
 */
/**
 * @typedef {object} Clock
 * @property {() => number} now Seconds since some fixed moment. It never goes back.
 * @property {() => number} wall Seconds since 1970, with their fraction.
 * @property {(seconds: number) => void} pause Blocks everything.
 * @property {(seconds: number, wake: () => void) => () => void} after Sets a timer, and returns what cancels it.
 * @property {() => Promise<void>} turn Lets the host's timers, signals and I/O run.
 */
/** @typedef {{ steps: Waiting, timer: boolean, value?: any, error?: unknown, stopped?: boolean }} Task */

/** The longest that tasks run, in seconds, before the host gets a turn. */
const HOST_PERIOD = 0.01;

/** Something that tasks wait for until another tells them. Yield it in a loop that tests the condition. */
export class Signal {
  /** @type {(() => void)[]} */
  waiters = [];

  notify() {
    if (this.waiters.length > 0) for (const wake of this.waiters.splice(0)) wake();
  }
}

/** A moment on the clock. */
export class Alarm {
  /** @param {number} time */
  constructor(time) {
    this.time = time;
  }
}

export class Scheduler {
  stopping = false;
  /** @type {Task | undefined} */
  current;
  /** @type {Task[]} */
  #ready = [];
  /** @type {{ time: number, task: Task }[]} Soonest first. */
  #sleeping = [];
  #alive = 0;
  #promised = 0;
  #rouse = () => {};

  /** @param {Clock} clock */
  constructor(clock) {
    this.clock = clock;
  }

  /**
   * @param {Waiting} steps
   * @param {boolean} timer A timer does not keep the application running.
   */
  spawn(steps, timer) {
    if (!timer) this.#alive++;
    this.#wake({ steps, timer });
  }

  /** Wakes the sleepers. Each task then runs until it next waits, and no further. */
  stop() {
    this.stopping = true;
    this.#rouse();
  }

  /** @param {() => void} onPause Called before each wait, and now and then while busy. */
  async run(onPause) {
    for (let hostDue = this.clock.now() + HOST_PERIOD; this.#alive > 0; ) {
      const now = this.clock.now();
      while (this.#sleeping.length > 0 && (this.stopping || this.#sleeping[0].time <= now)) {
        this.#ready.push(this.#sleeping[0].task);
        this.#sleeping.shift();
      }
      if (this.#ready.length === 0 && this.stopping) return;
      if (this.#ready.length === 0 || now >= hostDue) {
        onPause();
        await (this.#ready.length === 0 ? this.#idle(now) : this.clock.turn());
        hostDue = this.clock.now() + HOST_PERIOD;
      }
      for (const task of this.#ready.splice(0)) this.#step(task);
    }
  }

  /** @param {number} now */
  async #idle(now) {
    if (this.#sleeping.length === 0 && this.#promised === 0) {
      throw new SplError("deadlock: every source is held back, and nothing is left that could release one");
    }
    let cancel = () => {};
    await new Promise((resolve) => {
      this.#rouse = () => resolve(undefined);
      if (this.#sleeping.length > 0) cancel = this.clock.after(this.#sleeping[0].time - now, this.#rouse);
    });
    cancel();
  }

  /** @param {Task} task */
  #step(task) {
    if (this.stopping && (task.stopped || task.timer)) return;
    const { value, error } = task;
    task.value = task.error = undefined;
    task.stopped = this.stopping;
    this.current = task;
    const { done, value: wait } = error === undefined ? task.steps.next(value) : task.steps.throw(error);
    if (done) {
      if (!task.timer) this.#alive--;
    } else if (wait === undefined) {
      this.#ready.push(task);
    } else if (wait instanceof Signal) {
      wait.waiters.push(() => this.#wake(task));
    } else if (wait instanceof Alarm) {
      const earlier = this.#sleeping.findLastIndex(({ time }) => time <= wait.time);
      this.#sleeping.splice(earlier + 1, 0, { time: wait.time, task });
    } else {
      this.#follow(task, wait);
    }
  }

  /**
   * @param {Task} task
   * @param {Promise<any>} promise
   */
  async #follow(task, promise) {
    this.#promised++;
    try {
      task.value = await promise;
    } catch (error) {
      task.error = error;
    }
    this.#promised--;
    this.#wake(task);
  }

  /** @param {Task} task */
  #wake(task) {
    this.#ready.push(task);
    this.#rouse();
  }
}

/** Keeps other tasks out of an operator while one waits inside it. Its holder may enter again. */
export class Lock {
  /** @type {Task | undefined} */
  #holder;
  #depth = 0;
  /** @type {{ task: Task | undefined, turn: Signal }[]} */
  #queue = [];

  /** @param {Scheduler} scheduler */
  constructor(scheduler) {
    this.scheduler = scheduler;
  }

  /** @returns {Waiting} */
  *acquire() {
    const task = this.scheduler.current;
    this.#holder ??= task;
    if (this.#holder !== task) {
      const turn = new Signal();
      this.#queue.push({ task, turn });
      yield turn;
    }
    this.#depth++;
  }

  /** Hands the lock to whoever has waited longest, so that a busy source cannot keep it. */
  release() {
    if (--this.#depth > 0) return;
    const next = this.#queue.shift();
    this.#holder = next?.task;
    next?.turn.notify();
  }
}
