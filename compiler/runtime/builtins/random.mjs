// The sequence of glibc's rand: an additive generator with the lags 31 and 3.

/** @import { Application } from "../app/running.mjs" */
/** @typedef {{ words: Int32Array, rear: number }} Generator */

const LONG_LAG = 31;
const SHORT_LAG = 3;

/** @type {WeakMap<Application, Generator>} */
const generators = new WeakMap();

/**
 * @param {Application} app
 * @param {number} value
 */
function start(app, value) {
  const words = new Int32Array(LONG_LAG);
  words[0] = value || 1;
  for (let i = 1; i < LONG_LAG; i++) words[i] = (((16807 * words[i - 1]) % 0x7fffffff) + 0x7fffffff) % 0x7fffffff;
  const generator = { words, rear: 0 };
  for (let i = 0; i < 10 * LONG_LAG; i++) step(generator);
  generators.set(app, generator);
  return generator;
}

/** @param {Generator} generator */
function step(generator) {
  const { words, rear } = generator;
  generator.rear = (rear + 1) % LONG_LAG;
  return (words[(rear + SHORT_LAG) % LONG_LAG] += words[rear]) >>> 1;
}

/**
 * @param {Application} app
 * @param {number} value
 */
export function seed(app, value) {
  start(app, value);
  return 0;
}

/**
 * Unless it was seeded, each application and each thread has a sequence of its own.
 * @param {Application} app
 */
export function next(app) {
  return step(generators.get(app) ?? start(app, Math.floor(Math.random() * 2 ** 31))) / 2 ** 31;
}

/** @param {Application} app */
export function save(app) {
  return generators.get(app);
}

/**
 * @param {Application} app
 * @param {Generator | undefined} saved
 */
export function restore(app, saved) {
  if (saved) generators.set(app, saved);
}

/**
 * @param {Application} app
 * @param {number} count
 */
export function several(app, count) {
  return Array.from({ length: count }, () => next(app));
}
