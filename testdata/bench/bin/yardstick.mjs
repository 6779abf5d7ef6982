import { eachChunk, writeBytes } from "../plain.mjs";
import { below, letters, pick, START_MILLIS } from "../random.mjs";

export function input() {
  const tickers = Array.from({ length: 200 }, () => letters(2 + below(3), 65));
  return {
    file: "in.bin",
    emit: writeBytes,
    row(i) {
      const ticker = pick(tickers);
      const record = Buffer.alloc(ticker.length + 21, ticker.length);
      let at = 1 + record.write(ticker, 1);
      at = record.writeBigInt64BE(BigInt(START_MILLIS + i), at);
      at = record.writeInt32BE(below(1000), at);
      record.writeDoubleBE(below(50000) / 100, at);
      return record;
    },
  };
}

export function port() {
  let rest = Buffer.alloc(0);
  eachChunk("in.bin", (chunk) => {
    const bytes = Buffer.concat([rest, chunk]);
    const large = Buffer.allocUnsafe(bytes.length);
    let at = 0, end = 0;
    for (; at < bytes.length && at + bytes[at] + 21 <= bytes.length; at += bytes[at] + 21) {
      const numbers = at + 1 + bytes[at];
      const ticker = bytes.toString("latin1", at + 1, numbers);
      const millis = bytes.readBigInt64BE(numbers), shares = bytes.readInt32BE(numbers + 8), price = bytes.readDoubleBE(numbers + 12);
      if (shares < 100) continue;
      end = large.writeUInt8(ticker.length, end);
      end += large.write(ticker, end, "latin1");
      end = large.writeBigInt64BE(millis, end);
      end = large.writeDoubleBE(shares * price, end);
    }
    writeBytes(large.subarray(0, end));
    rest = bytes.subarray(at);
  });
}
