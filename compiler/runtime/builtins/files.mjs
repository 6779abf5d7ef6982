// The functions of spl.file. Each sets err to 0, to an errno, or to EOF. A relative name starts from
// the current folder, not from the data directory.
import { closeSync, fstatSync, lstatSync, mkdirSync, openSync, rmdirSync, statSync, unlinkSync } from "node:fs";
import { NUMBERS } from "./errno.mjs";
import { SplError, uncatchable } from "../app/errors.mjs";
import { fromBigInt } from "../values/int64.mjs";
import { attempt, native } from "./paths.mjs";
import { fromBytes } from "../values/rstring.mjs";
import { Mismatch } from "../values/scanning.mjs";
import { refuse, Stream } from "./stdio.mjs";
import { fromTicks } from "../values/timestamp.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Reference } from "../values/references.mjs" */
/** @import { Application } from "../app/running.mjs" */
/** @import { Timestamp } from "../values/timestamp.mjs" */
/** @typedef {Reference<number>} Err */

export const EOF = -1;
const COUNTS = ["dev", "rdev", "ino", "nlink", "mode", "size", "uid", "gid", "blksize", "blocks"];
const TIMES = ["atime", "ctime", "mtime"];
/** No number or word of a text form is longer, so a mismatch further from the end is no matter of reading on. */
const LONGEST_TOKEN = 1024;
const [LINE_END, SPACE, NOT_SPACE] = [/\n/g, /[ \t-\r]/g, /[^ \t-\r]/g];

/** @type {WeakMap<Application, { streams: Map<Int64, Stream>, opened: number }>} */
const tables = new WeakMap();

/** @param {Application} app */
function tableOf(app) {
  let table = tables.get(app);
  if (!table) {
    tables.set(app, (table = { streams: new Map(), opened: 0 }));
    app.onClose(() => attempt("write", "a file that was left open", () => tableOf(app).streams.forEach((stream) => stream.close())));
  }
  return table;
}

/**
 * IBM's runtime crashes on a file that is not open, whatever is annotated.
 * @param {Application} app
 * @param {Int64} file
 */
export function streamOf(app, file) {
  const stream = tableOf(app).streams.get(file);
  if (!stream) throw uncatchable(new SplError(file === 0 ? "the file is not open, as fopen failed or was not called" : "the file has been closed"));
  return stream;
}

/**
 * @template T
 * @param {Err} err
 * @param {T} failed The result if the system refuses.
 * @param {() => T} action
 */
export function reporting(err, failed, action) {
  err.value = 0;
  try {
    return action();
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code === undefined) throw error;
    err.value = NUMBERS[code] ?? (code.startsWith("ERR_") ? NUMBERS.EINVAL : NUMBERS.EIO);
    return failed;
  }
}

/**
 * @param {string} name
 * @param {number} mode
 * @param {Err} err
 */
export function mkdir(name, mode, err) {
  reporting(err, undefined, () => mkdirSync(native(name), mode & 0o7777));
}

/**
 * @param {string} name
 * @param {Err} err
 */
export function remove(name, err) {
  reporting(err, undefined, () => (lstatSync(native(name)).isDirectory() ? rmdirSync : unlinkSync)(native(name)));
}

/**
 * Makes an empty file, and gives its name or "".
 * @param {string} template It ends in XXXXXX.
 */
export function mktemp(template) {
  if (!template.endsWith("XXXXXX")) return "";
  for (const err = { value: NUMBERS.EEXIST }; err.value === NUMBERS.EEXIST; ) {
    const name = template.slice(0, -6) + Math.floor(Math.random() * 36 ** 6).toString(36).padStart(6, "0");
    reporting(err, undefined, () => closeSync(openSync(native(name), "wx", 0o600)));
    if (err.value === 0) return name;
  }
  return "";
}

/**
 * @param {Application} app
 * @param {string} name
 * @param {string} mode
 * @param {Err} err
 */
export function open(app, name, mode, err) {
  // The file may be one that a sink has written.
  app.flush();
  return reporting(err, 0, () => {
    const table = tableOf(app);
    table.streams.set(++table.opened, new Stream(name, mode));
    return table.opened;
  });
}

/**
 * @param {Application} app
 * @param {Int64} file
 * @param {Err} err
 */
export function close(app, file, err) {
  const stream = streamOf(app, file);
  tableOf(app).streams.delete(file);
  reporting(err, undefined, () => stream.close());
  return err.value === 0 ? 0 : EOF;
}

/**
 * The file 0 stands for all.
 * @param {Application} app
 * @param {Int64} file
 */
export function flush(app, file, err = { value: 0 }) {
  if (file === 0) app.flush();
  const streams = file === 0 ? [...tableOf(app).streams.values()] : [streamOf(app, file)];
  reporting(err, undefined, () => streams.forEach((stream) => stream.flush()));
  return err.value === 0 ? 0 : EOF;
}

/**
 * @param {Application} app
 * @param {Int64} file
 * @param {Err} err
 */
export function tell(app, file, err) {
  return reporting(err, -1, () => streamOf(app, file).tell());
}

/**
 * @param {Application} app
 * @param {Int64} file
 * @param {Int64} offset
 * @param {number} whence From the start, the position or the end: 0, 1 or 2.
 */
export function seek(app, file, offset, whence, err = { value: 0 }) {
  const stream = streamOf(app, file);
  reporting(err, undefined, () => {
    const base = whence === 0 ? 0 : whence === 1 ? stream.tell() : whence === 2 ? stream.size() : refuse("EINVAL");
    stream.seek(base + Number(offset));
  });
}

/**
 * @param {Application} app
 * @param {Int64} file
 */
export function clearEnd(app, file) {
  streamOf(app, file).atEnd = false;
}

/**
 * @param {Application} app
 * @param {string | Int64} file A name, or an open file.
 * @param {string} what
 * @param {string[]} allowed
 */
function statusOf(app, file, what, allowed) {
  app.flush();
  const status = typeof file === "string" ? statSync(native(file), { bigint: true }) : fstatSync(streamOf(app, file).fd, { bigint: true });
  return allowed.includes(what) ? status : refuse("EINVAL");
}

/**
 * @param {Application} app
 * @param {string | Int64} file
 * @param {string} what
 * @param {Reference<Int64>} result
 * @param {Err} err
 */
export function statCount(app, file, what, result, err) {
  result.value = reporting(err, result.value, () => fromBigInt(Reflect.get(statusOf(app, file, what, COUNTS), what)));
}

/**
 * @param {Application} app
 * @param {string | Int64} file
 * @param {string} what
 * @param {Reference<Timestamp>} result
 * @param {Err} err
 */
export function statTime(app, file, what, result, err) {
  result.value = reporting(err, result.value, () => fromTicks(fromBigInt(Reflect.get(statusOf(app, file, what, TIMES), `${what}Ns`)), "Nanoseconds"));
}

/**
 * @param {Application} app
 * @param {string} bytes
 * @param {Int64} file
 * @param {Err} err
 */
export function write(app, bytes, file, err) {
  reporting(err, undefined, () => streamOf(app, file).write(bytes));
}

/**
 * For a string or a blob, IBM's runtime does not notice that the file is open only for reading.
 * @param {Application} app
 * @param {string} bytes
 * @param {Int64} file
 * @param {Err} err
 */
export function writeString(app, bytes, file, err) {
  write(app, bytes, file, err);
  if (err.value === NUMBERS.EBADF) err.value = 0;
}

/**
 * @param {Application} app
 * @param {number[]} bytes
 * @param {Int64} file
 * @param {Int64} from
 * @param {Int64} count
 * @param {Err} err
 */
export function writeList(app, bytes, file, from, count, err) {
  const end = Number(from) + Number(count);
  if (count > 0 && end > bytes.length) throw new SplError(`fwrite cannot take ${count} bytes from index ${from}, as the size is ${bytes.length}`);
  write(app, fromBytes(bytes.slice(Number(from), end)), file, err);
}

/**
 * @param {Application} app
 * @param {Int64} file
 * @param {Err} err
 * @param {(stream: Stream) => string} take
 */
function readBytes(app, file, err, take) {
  const stream = streamOf(app, file);
  const bytes = reporting(err, "", () => (stream.atEnd ? "" : take(stream)));
  if (bytes === "" && stream.atEnd) err.value ||= EOF;
  return bytes;
}

/**
 * @param {Application} app
 * @param {Int64} file
 * @param {Err} err
 */
export function readLine(app, file, err) {
  return readBytes(app, file, err, (stream) => {
    const line = stream.takeUntil(LINE_END);
    if (!stream.atEnd) stream.pos++;
    return line;
  });
}

/**
 * @param {Application} app
 * @param {Int64} file
 * @param {Err} err
 */
export function readToken(app, file, err) {
  return readBytes(app, file, err, (stream) => {
    stream.takeUntil(NOT_SPACE);
    return stream.takeUntil(SPACE);
  });
}

/**
 * @param {Application} app
 * @param {number[]} result
 * @param {Int64} file
 * @param {Int64} count
 * @param {Err} err
 */
export function readList(app, result, file, count, err) {
  if (!streamOf(app, file).atEnd) result.length = 0;
  const bytes = readBytes(app, file, err, (stream) => stream.take(Number(count)));
  for (let i = 0; i < bytes.length; i++) result.push(bytes.charCodeAt(i));
  return bytes.length;
}

/**
 * Reads as many bytes as the file has, and so fails unless it is at its start.
 * @param {Application} app
 * @param {Reference<string>} result
 * @param {Int64} file
 * @param {Err} err
 */
export function readWhole(app, result, file, err) {
  const stream = streamOf(app, file);
  const bytes = reporting(err, "", () => stream.take(stream.size()));
  if (stream.atEnd) err.value ||= EOF;
  if (err.value === 0) result.value = bytes;
}

/**
 * @template T
 * @param {Reference<T>} result
 * @param {T} value
 */
export function assign(result, value) {
  result.value = value;
}

/**
 * @template Result, T
 * @param {Application} app
 * @param {Result} result
 * @param {Int64} file
 * @param {Err} err
 * @param {(input: Stream) => T} read
 * @param {(result: Result, value: T) => unknown} store
 */
export function readText(app, result, file, err, read, store) {
  const stream = streamOf(app, file);
  readBytes(app, file, err, () => stream.takeUntil(NOT_SPACE) && "");
  if (err.value !== 0) return;
  reporting(err, undefined, () => {
    for (;;) {
      const { pos: start, end, atEnd } = stream;
      try {
        const value = read(stream);
        // A value that is near the end of what has been read ahead may go on.
        if (atEnd || end - stream.pos > 2 || /[\n}\]"]/.test(stream.text.slice(stream.pos - 1, stream.pos + 1))) {
          // IBM's runtime drops the byte that showed a number to be over.
          if (stream.pos < end && /\d/.test(stream.text[stream.pos - 1])) stream.pos++;
          stream.atEnd &&= stream.pos === end;
          return void store(result, value);
        }
      } catch (error) {
        if (!(error instanceof Mismatch || error instanceof SplError)) throw error;
        if (atEnd || end - stream.pos > LONGEST_TOKEN) {
          stream.pos = Math.max(stream.pos, start + 1);
          stream.atEnd &&= stream.pos === end;
          refuse("EIO");
        }
      }
      stream.pos = start;
      stream.fill();
    }
  });
}
