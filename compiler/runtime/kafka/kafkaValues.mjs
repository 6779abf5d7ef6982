// Keys and messages as the serializers of Kafka's Java client write them.
import { Buffer, isUtf8 } from "node:buffer";
import { fromBigInt } from "../values/int64.mjs";

/**
 * @typedef {object} Format
 * @property {string} java How the names of its Java serializer and deserializer begin.
 * @property {(bytes: Buffer) => any} read Gives undefined for bytes that are not of this format.
 * @property {(value: any) => Buffer} write
 * @property {unknown} zero
 */

const NOT_ASCII = /[\x80-\xff]/;

/**
 * An rstring passes through a Java string, which replaces bytes that are not UTF-8.
 * @param {Buffer} bytes
 */
function asText(bytes) {
  return isUtf8(bytes) ? bytes : Buffer.from(bytes.toString());
}

/**
 * @param {string} java
 * @param {number} size
 * @param {(bytes: Buffer) => unknown} read
 * @param {(bytes: Buffer, value: any) => unknown} write
 * @returns {Format}
 */
function number(java, size, read, write) {
  return {
    java,
    zero: 0,
    read: (bytes) => (bytes.length === size ? read(bytes) : undefined),
    write(value) {
      const bytes = Buffer.allocUnsafe(size);
      write(bytes, value);
      return bytes;
    },
  };
}

/** @type {Record<string, Format>} By SPL type. */
export const FORMATS = {
  rstring: {
    java: "String",
    zero: "",
    read(bytes) {
      const s = bytes.toString("latin1");
      return NOT_ASCII.test(s) ? asText(bytes).toString("latin1") : s;
    },
    write: (s) => (NOT_ASCII.test(s) ? asText(Buffer.from(s, "latin1")) : Buffer.from(s, "latin1")),
  },
  ustring: { java: "String", zero: "", read: (bytes) => bytes.toString(), write: (s) => Buffer.from(s) },
  blob: { java: "ByteArray", zero: "", read: (bytes) => bytes.toString("latin1"), write: (s) => Buffer.from(s, "latin1") },
  int32: number("Integer", 4, (bytes) => bytes.readInt32BE(), (bytes, n) => bytes.writeInt32BE(n)),
  uint32: number("Integer", 4, (bytes) => bytes.readUInt32BE(), (bytes, n) => bytes.writeUInt32BE(n)),
  int64: number("Long", 8, (bytes) => fromBigInt(bytes.readBigInt64BE()), (bytes, n) => bytes.writeBigInt64BE(BigInt(n))),
  uint64: number("Long", 8, (bytes) => fromBigInt(bytes.readBigUInt64BE()), (bytes, n) => bytes.writeBigUInt64BE(BigInt(n))),
  float32: number("Float", 4, (bytes) => bytes.readFloatBE(), (bytes, x) => bytes.writeFloatBE(x)),
  float64: number("Double", 8, (bytes) => bytes.readDoubleBE(), (bytes, x) => bytes.writeDoubleBE(x)),
};
