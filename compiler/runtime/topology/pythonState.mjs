// Puts the state of a callable that runs in Python in the checkpoints, as a pickle.
import { SplError } from "../app/errors.mjs";

/** @import { Bridged } from "./bridge.mjs" */

/** A checkpoint is taken in one step, so the pickle is fetched first, and counts only if no call has come since. */
export class PythonState {
  #callable;
  /** How many calls it had had when Python was last asked. */
  #asked = -1;
  /** @type {{ calls: number, value?: string, error?: string } | undefined} */
  #answer;

  /** @param {Bridged} callable */
  constructor(callable) {
    this.#callable = callable;
  }

  drain() {
    const { bridge, ported, calls, index, operator } = this.#callable;
    if (!bridge.isOpen || ported) return bridge.isOpen;
    if (this.#asked !== calls) {
      this.#asked = calls;
      bridge.child?.request("save", index).then(([, answer]) => answer, (error) => ({ error: error.message })).then((answer) => (this.#answer = { ...answer, calls }));
    }
    if (this.#answer?.calls !== calls) return false;
    if (this.#answer.error === undefined) return true;
    throw new SplError(`${operator.name} cannot be saved in a checkpoint; its __getstate__ must leave out what cannot be pickled:\n${this.#answer.error.trimEnd()}`);
  }

  save() {
    return this.#callable.ported ? this.#callable.save() : this.#answer?.value;
  }

  /** @param {{} | string} saved */
  restore(saved) {
    const { ported, operator } = this.#callable;
    if (ported === (typeof saved === "string")) {
      throw new SplError(`the checkpoint has the state of ${operator.name} in ${ported ? "Python" : "JavaScript"}; run it that way to its end, or delete the checkpoint`);
    }
    this.#callable.restore(saved);
  }
}
