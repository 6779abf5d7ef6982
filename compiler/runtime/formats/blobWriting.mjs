// An Output whose bytes become blobs.
import { latin1 } from "./records.mjs";
import { NOWHERE, Output } from "./writing.mjs";

/** @import { ByteSink } from "./writing.mjs" */

export class BlobOutput extends Output {
  #blob = "";
  /** @type {ByteSink} */
  #gatherer = { write: (bytes, length) => void (this.#blob += latin1(bytes, length)), close() {} };

  /** @param {(sink: ByteSink) => ByteSink} filter */
  constructor(filter = (sink) => sink) {
    super(NOWHERE);
    this.filter = filter;
    this.sink = filter(this.#gatherer);
  }

  /** Takes what has come through the filter so far. */
  take() {
    this.flush();
    const blob = this.#blob;
    this.#blob = "";
    return blob;
  }

  /** Ends the filter's stream, takes the rest of it, and begins another. */
  takeAll() {
    this.close();
    this.sink = this.filter(this.#gatherer);
    return this.take();
  }

  save() {
    return this.sink.save?.();
  }

  /** @param {unknown} saved */
  restore(saved) {
    this.sink.restore?.(saved);
  }
}
