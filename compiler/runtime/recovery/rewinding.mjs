// The place of a FileSource in its file, across a restart.
import { SplError } from "../app/errors.mjs";
import { latin1 } from "../formats/records.mjs";

/** @import { Chunks, Mark, Reader } from "../formats/records.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */

const SKIP = 1 << 20;

export class Bookmark {
  /** @type {Mark | undefined} The place that is yet to be gone to. */
  #wanted;

  /**
   * @param {Reader} reader
   * @param {boolean} required Whether it is an error if the file cannot be read again.
   */
  constructor(reader, required) {
    this.reader = reader;
    this.required = required;
  }

  save() {
    return this.#wanted ?? this.reader.mark();
  }

  /** @param {Mark} saved */
  restore(saved) {
    if (saved.position > 0) this.#wanted = saved;
  }

  /**
   * Follows the start of the reader.
   * @param {{ isRegular: boolean }} file
   * @param {Chunks} source The file, or a filter on it.
   * @returns {Waiting}
   */
  *resume(file, source) {
    const mark = this.#wanted;
    if (!file.isRegular && this.required) throw new SplError(`${source.name} cannot be read again after a crash; put @consistent on a ReplayableStart after this operator`);
    if (mark && file.isRegular) {
      const { position, preceding } = mark;
      let at = source.skip?.(position - preceding.length) ?? 0;
      let [before, after] = ["", ""];
      while (at < position) {
        const chunk = yield* source.next(Math.min(position - at, SKIP));
        if (!chunk) break;
        // A filter may give more than is asked for.
        const text = latin1(chunk);
        before = (before + text.slice(0, position - at)).slice(-preceding.length - 1);
        after = text.slice(position - at);
        at += text.length;
      }
      if (at < position || !before.endsWith(preceding)) {
        throw new SplError(`cannot resume reading ${source.name}: its first ${position} bytes are not those that had been read. Put them back, or delete the checkpoint's folder to start from the beginning`);
      }
      this.reader.goTo(mark, after);
    }
    this.#wanted = undefined;
  }
}
