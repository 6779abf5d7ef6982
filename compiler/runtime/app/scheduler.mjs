// Runs the tasks of one or more applications in turn. A task is a generator, and what it yields says what it
// waits for: nothing (its next turn), a Signal, an Alarm, a Detour, or a promise, whose result it gets back.
//
// Once a job is stopping, no Alarm makes it wait, so that tuples on their way get to where they were going.
import { SplError } from "./errors.mjs";

/** @typedef {undefined | Signal | Alarm | Detour | Errand | Promise<any>} Wait */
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
/**
 * The tasks of one application, which stop together.
 * @typedef {object} Job
 * @property {boolean} stopping
 * @property {number} alive How many of its tasks keep it running.
 * @property {() => void} onEnd Called when the last of those has ended, if other jobs go on.
 */
/**
 * A source brings tuples in, a worker empties a queue, and a timer does not keep its job running.
 * @typedef {"source" | "worker" | "timer"} Role
 */
/**
 * @typedef {object} Task
 * @property {Job} job
 * @property {Role} role
 * @property {() => Waiting} start
 * @property {Waiting} steps
 * @property {Waiting[]} suspended Those that wait for a Detour to end.
 * @property {number} locks How many it holds or waits for.
 * @property {number} lateTurns How often it has given way since its job began to stop.
 * @property {any} value
 * @property {unknown} error
 */

/** The longest that tasks run, in seconds, before the host gets a turn. */
const HOST_PERIOD = 0.01;
const MAX_DETOURS = 1_000_000;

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

/** A call that the task makes at once, but on an empty stack. */
export class Detour {
  /** @param {Waiting} steps */
  constructor(steps) {
    this.steps = steps;
  }
}

/** A promise that is waited for even during shutdown, as that of a write must be. A bare one is not. */
export class Errand {
  /** @param {Promise<any>} promise */
  constructor(promise) {
    this.promise = promise;
  }
}

export class Scheduler {
  /** @type {Task | undefined} */
  current;
  /** @type {Job[]} */
  #jobs = [];
  /** @type {Task[]} */
  #ready = [];
  /** @type {{ time: number, task: Task }[]} Soonest first. */
  #sleeping = [];
  #promised = 0;
  #errands = 0;
  /** @type {Map<() => Waiting, Set<() => Waiting>>} For each worker, those that it has fed during shutdown. */
  #fed = new Map();
  #rouse = () => {};

  /** @param {Clock} clock */
  constructor(clock) {
    this.clock = clock;
  }

  /**
   * @param {() => void} onEnd
   * @returns {Job}
   */
  addJob(onEnd) {
    const job = { stopping: false, alive: 0, onEnd };
    this.#jobs.push(job);
    return job;
  }

  /**
   * @param {Job} job
   * @param {Role} role
   * @param {() => Waiting} start
   */
  spawn(job, role, start) {
    if (role !== "timer") job.alive++;
    this.#wake({ job, role, start, steps: start(), suspended: [], locks: 0, lateTurns: 0, value: undefined, error: undefined });
  }

  /** @param {Job} job */
  stop(job) {
    job.stopping = true;
    for (const { task } of this.#sleeping) if (task.job === job) this.#ready.push(task);
    this.#sleeping = this.#sleeping.filter(({ task }) => task.job !== job);
    this.#rouse();
  }

  /**
   * Whether the current task may add to a worker's queue. During shutdown nothing may go round a loop of
   * queues, or they would never be empty.
   * @param {() => Waiting} worker
   */
  mayFeed(worker) {
    const task = this.current;
    if (!task?.job.stopping || task.role !== "worker" || this.#fed.get(task.start)?.has(worker)) return true;
    const downstream = new Set([worker]);
    for (const each of downstream) for (const next of this.#fed.get(each) ?? []) downstream.add(next);
    if (downstream.has(task.start)) return false;
    this.#fed.set(task.start, (this.#fed.get(task.start) ?? new Set()).add(worker));
    return true;
  }

  /** @param {() => void} onPause Called before each wait, and now and then while busy. */
  async run(onPause) {
    for (let hostDue = this.clock.now() + HOST_PERIOD; ; ) {
      const now = this.clock.now();
      const running = this.#hasRunningJob();
      const due = this.#sleeping.findIndex(({ time }) => time > now);
      if (running) for (const { task } of this.#sleeping.splice(0, due < 0 ? Infinity : due)) this.#ready.push(task);
      else if (this.#ready.length === 0 && this.#errands === 0) return;
      if (this.#ready.length === 0 || now >= hostDue) onPause();
      if (this.#ready.length === 0) await this.#idle(running);
      // Being idle is no turn for the host, since a promise may settle without it.
      if (now >= hostDue) {
        await this.clock.turn();
        hostDue = this.clock.now() + HOST_PERIOD;
      }
      for (const task of this.#ready.splice(0)) this.#step(task);
    }
  }

  #hasRunningJob() {
    return this.#jobs.some((job) => job.alive > 0 && !job.stopping);
  }

  /** @param {boolean} running */
  async #idle(running) {
    if (this.#sleeping.length === 0 && this.#promised === 0) {
      throw new SplError("deadlock: every source is held back, and nothing is left that could release one");
    }
    let cancel = () => {};
    await new Promise((resolve) => {
      this.#rouse = () => resolve(undefined);
      if (running && this.#sleeping.length > 0) cancel = this.clock.after(this.#sleeping[0].time - this.clock.now(), this.#rouse);
    });
    cancel();
  }

  /** @param {Task} task */
  #step(task) {
    const { job } = task;
    // A timer that is inside an operator has tuples on their way.
    if (task.role === "timer" && task.locks === 0 && (job.stopping || job.alive === 0)) return;
    this.current = task;
    const { done, value: wait } = this.#resume(task);
    if (done) {
      this.#end(task);
    } else if (wait === undefined) {
      // A source that takes no notice of the shutdown is left in its loop.
      if (job.stopping && task.role === "source" && task.locks === 0 && ++task.lateTurns > 1) this.#end(task);
      else this.#ready.push(task);
    } else if (wait instanceof Signal) {
      wait.waiters.push(() => this.#wake(task));
    } else if (wait instanceof Alarm) {
      if (job.stopping) this.#ready.push(task);
      else this.#sleeping.splice(this.#sleeping.findLastIndex(({ time }) => time <= wait.time) + 1, 0, { time: wait.time, task });
    } else {
      void this.#follow(task, /** @type {Errand | Promise<any>} */ (wait));
    }
  }

  /**
   * Runs a task until it must wait, through any detours.
   * @param {Task} task
   */
  #resume(task) {
    const { value, error, suspended } = task;
    task.value = task.error = undefined;
    for (let step = error === undefined ? task.steps.next(value) : task.steps.throw(error); ; step = task.steps.next()) {
      if (step.value instanceof Detour) {
        if (suspended.push(task.steps) > MAX_DETOURS) throw new SplError(`a tuple or a window marker has gone round a feedback loop ${MAX_DETOURS} times`);
        task.steps = step.value.steps;
      } else if (step.done && suspended.length > 0) {
        task.steps = /** @type {Waiting} */ (suspended.pop());
      } else {
        return step;
      }
    }
  }

  /** @param {Task} task */
  #end({ job, role }) {
    if (role !== "timer" && --job.alive === 0 && this.#hasRunningJob()) job.onEnd();
  }

  /**
   * @param {Task} task
   * @param {Errand | Promise<any>} wait
   */
  async #follow(task, wait) {
    const errands = wait instanceof Errand ? 1 : 0;
    this.#promised++;
    this.#errands += errands;
    try {
      task.value = await (wait instanceof Errand ? wait.promise : wait);
    } catch (error) {
      task.error = error;
    }
    this.#promised--;
    this.#errands -= errands;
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
  #handovers = 0;
  /** @type {{ task: Task, turn: Signal }[]} */
  #queue = [];

  /** @param {Scheduler} scheduler */
  constructor(scheduler) {
    this.scheduler = scheduler;
  }

  /** A number that stands for the present holder's stay, if there is one. */
  get tenure() {
    return this.#holder ? [this.#handovers] : [];
  }

  /** @returns {Waiting} */
  *acquire() {
    const task = /** @type {Task} */ (this.scheduler.current);
    task.locks++;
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
    /** @type {Task} */ (this.#holder).locks--;
    if (--this.#depth > 0) return;
    this.#handovers++;
    const next = this.#queue.shift();
    this.#holder = next?.task;
    next?.turn.notify();
  }
}
