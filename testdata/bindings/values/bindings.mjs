import { inspect } from "node:util";

export const acme_show = (value) => console.log(inspect(value, { depth: 3, breakLength: Infinity, compact: true }));

export const acme_echo = (value) => structuredClone(value);

export function acme_bump(calls, log) {
  calls.value++;
  log.value.push("ü");
  return false;
}
