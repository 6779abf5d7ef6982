// fwriteBin and freadBin.
import { BinaryReader } from "../formats/binary.mjs";
import { BlobOutput } from "../formats/blobWriting.mjs";
import { SplError } from "../app/errors.mjs";
import { EOF, reporting, streamOf, write as writeBytes } from "./files.mjs";
import { refuse } from "./stdio.mjs";

/** @import { Err } from "./files.mjs" */
/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Application } from "../app/running.mjs" */
/** @import { Stream } from "./stdio.mjs" */

/** It is empty between calls. */
const scratch = new BlobOutput();

/** @type {WeakMap<Stream, { input: BinaryReader, bytes: Uint8Array, start: number }>} A reader of what each has read ahead. */
const readers = new WeakMap();

/**
 * @template T
 * @param {Application} app
 * @param {T} value
 * @param {Int64} file
 * @param {Err} err
 * @param {(output: BlobOutput, value: T) => void} writeValue
 */
export function write(app, value, file, err, writeValue) {
  writeValue(scratch, value);
  writeBytes(app, scratch.take(), file, err);
}

/**
 * Gives undefined if what has been read ahead does not hold a whole value.
 * @template T
 * @param {Application} app
 * @param {Stream} stream
 * @param {(input: BinaryReader) => T} readValue
 */
function next(app, stream, readValue) {
  let reader = readers.get(stream);
  if (reader?.bytes !== stream.bytes || reader.start + reader.input.position !== stream.pos) {
    readers.set(stream, (reader = { input: new BinaryReader(app).start("the file"), bytes: stream.bytes, start: stream.pos }));
    reader.input.push(stream.bytes.subarray(stream.pos, stream.end));
  }
  try {
    const value = reader.input.next(readValue);
    if (value !== undefined) stream.pos = reader.start + reader.input.position;
    return value;
  } catch (error) {
    if (!(error instanceof SplError)) throw error;
    return refuse("EIO");
  }
}

/**
 * @template Result, T
 * @param {Application} app
 * @param {Result} result
 * @param {Int64} file
 * @param {Err} err
 * @param {(input: BinaryReader) => T} readValue
 * @param {(result: Result, value: T) => unknown} store
 */
export function read(app, result, file, err, readValue, store) {
  const stream = streamOf(app, file);
  const wasRead = reporting(err, true, () => {
    while (!stream.atEnd) {
      const value = next(app, stream, readValue);
      if (value !== undefined) {
        store(result, value);
        return true;
      }
      stream.fill();
    }
    return stream.take(stream.end - stream.pos) !== "" && refuse("EIO");
  });
  if (!wasRead) err.value = EOF;
}
