// KafkaConsumer: hands out messages, and commits their offsets once all that they caused has been written.
import { setTimeout as delay } from "node:timers/promises";
import { passed, written } from "../app/holding.mjs";
import { describe, isLasting } from "./kafkaConnection.mjs";
import { endOf, Feed } from "./kafkaFetching.mjs";
import { BEGINNING, END, keyOf } from "./kafkaGroup.mjs";
import { load } from "./kafkaProperties.mjs";
import { FORMATS } from "./kafkaValues.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { Cursor, Delivery, Interest, Mark, Saved } from "./kafkaFetching.mjs" */
/** @import { Properties, Sources } from "./kafkaProperties.mjs" */
/** @import { Format } from "./kafkaValues.mjs" */
/** @import { Application, Operator } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/**
 * @typedef {object} Selection
 * @property {string[]} [topic]
 * @property {string} [pattern]
 * @property {number[]} [partition]
 * @property {string} [startPosition]
 * @property {number} [startTime]
 * @property {number[]} [startOffset]
 */
/**
 * @typedef {object} Reading
 * @property {string} source The name by which holders know it.
 * @property {Format} message
 * @property {Format} [key]
 * @property {boolean} [keepsNull] Whether a record without a value gives a tuple.
 * @property {number} [commitPeriod]
 * @property {number} [commitCount]
 */

const LOG_APPEND_TIME = 0x08;
/** The shortest time between commits, in seconds. */
const TICK = 0.1;
/** The milliseconds for which a peer is waited for, where it would hold up a shutdown. */
const LAST_WAIT = 3000;

/**
 * @template T
 * @param {Promise<T>} promise
 */
function briefly(promise) {
  return Promise.race([promise, delay(LAST_WAIT, undefined, { ref: false })]);
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {Sources & Selection & { message: string, key?: string, commitPeriod?: number, commitCount?: number }} options
 */
export function consumer(app, operator, options) {
  const properties = load(app, operator, options);
  /** @type {(name: string, type: string) => Format} */
  const formatOf = (name, type) => {
    // The oldest toolkit puts what either of these two gives into a string or a blob. An rstring is held as a blob is.
    const stock = options.toolkit === "messaging" && /^org\.apache\.kafka\.common\.serialization\.(String|ByteArray)Deserializer$/.exec(properties.text(name) ?? "");
    if (stock) return FORMATS[type === "blob" && stock[1] === "String" ? "rstring" : type];
    properties.requireFormat(name, FORMATS[type]);
    return FORMATS[type];
  };
  const [message, key] = [formatOf("value.deserializer", options.message), options.key ? formatOf("key.deserializer", options.key) : undefined];
  const reading = { ...options, message, key, source: operator.logicalName, keepsNull: options.toolkit === "messaging" };
  return new Consumer(app, properties, interestOf(properties, options), reading);
}

/**
 * @param {Properties} properties
 * @param {Selection} selection
 * @returns {Interest}
 */
function interestOf(properties, { topic, pattern, partition, startPosition = "Default", startTime, startOffset }) {
  const topics = (topic ?? []).flatMap((names) => decode(names).split(",")).map((name) => name.trim()).filter(Boolean);
  if (topic && topics.length === 0) throw properties.error("the topic is empty");
  const position = decode(startPosition).trim().toLowerCase();
  const starts = new Map([["default", undefined], ["offset", undefined], ["beginning", BEGINNING], ["end", END], ["time", Number(startTime)]]);
  if (!starts.has(position)) throw properties.error(`the start position must be Default, Beginning, End, Time or Offset, not "${decode(startPosition)}"`);
  if (position === "time" && !(Number(startTime) >= 0)) throw properties.error("the start position Time needs a startTime that is not negative");
  if (position === "offset" && (topics.length !== 1 || !startOffset || startOffset.length !== partition?.length)) {
    throw properties.error("the start position Offset needs one topic, and a startOffset for each partition");
  }
  if (partition?.some((number) => number < 0)) throw properties.error("a partition cannot be negative");
  const places = topics.flatMap((name) => (partition ?? []).map((number, i) => ({ topic: name, partition: number, offset: position === "offset" ? Number(startOffset?.[i]) : undefined })));
  return {
    topics: new Set(partition ? [] : topics),
    pattern: pattern === undefined ? undefined : topicPattern(properties, decode(pattern)),
    partitions: new Map(places.map((place) => [keyOf(place), place])),
    start: starts.get(position),
  };
}

/**
 * With the flag u, JavaScript refuses what only Java understands, but for the intersection of classes.
 * @param {Properties} properties
 * @param {string} pattern
 */
function topicPattern(properties, pattern) {
  const source = pattern.replaceAll(/\\(.)/g, (escape, character) => ({ "-": "\\x2d", _: "_" })[/** @type {"-"} */ (character)] ?? escape);
  try {
    if (!pattern.includes("&&")) return new RegExp(`^(?:${source})$`, "u");
  } catch {
    // The message would quote the pattern as it was rewritten.
  }
  throw properties.error(`the pattern ${pattern} is not valid, or uses what only Java's regular expressions have`);
}

export class Consumer {
  /** The current message. */
  record = { topic: "", partition: 0, offset: 0, timestamp: 0, key: /** @type {any} */ (undefined), message: /** @type {any} */ (undefined) };
  /** @type {Delivery[]} The last is the next. */
  #deliveries = [];
  #index = 0;
  #firstOffset = 0;
  #firstTime = 0;
  /** @type {Cursor | undefined} That of the current message. */
  #cursor;
  #uncommitted = 0;
  #ended = false;
  /** @type {Mark[]} */
  #saved = [];
  /** @type {Mark[]} */
  #checkpointed = [];
  /** @type {Set<string>} */
  #warned = new Set();

  /**
   * @param {Application} app
   * @param {Properties} properties
   * @param {Interest} interest
   * @param {Reading} reading
   */
  constructor(app, properties, interest, reading) {
    this.app = app;
    this.reading = reading;
    this.feed = new Feed(app, properties, interest);
    if (this.feed.group.id !== undefined) app.spawn(() => this.#keepCommitting());
    app.onClose(() => briefly(this.feed.close()));
  }

  /** @returns {Waiting<boolean>} Waits for messages, and gives false if no more are to be read. */
  *poll() {
    if (!this.#ended && !this.app.stopping) this.#deliveries = (yield this.feed.next()).toReversed();
    return !this.#ended && !this.app.stopping;
  }

  /** Moves to the next message that has arrived, if there is one. The one before must have been submitted. */
  advance() {
    const { record } = this;
    const { message, key, keepsNull } = this.reading;
    if (this.#cursor) this.#cursor.done = record.offset + 1;
    this.#cursor = undefined;
    for (let delivery; !this.#ended && !this.app.stopping && (delivery = this.#deliveries.at(-1)); ) {
      const { cursor, batch } = delivery;
      if (this.#index === 0) [this.#firstOffset, this.#firstTime] = [Number(batch.firstOffset), Number(batch.firstTimestamp)];
      const raw = cursor.active && delivery.wanted ? batch.records[this.#index++] : undefined;
      if (!raw) {
        if (cursor.active) cursor.done = Math.max(delivery.from, endOf(batch));
        this.#deliveries.pop();
        this.#index = 0;
        continue;
      }
      record.offset = this.#firstOffset + raw.offsetDelta;
      if (record.offset < delivery.from) continue;
      record.message = raw.value ? message.read(raw.value) : keepsNull ? message.zero : undefined;
      if (record.message === undefined) {
        this.#warnOnce(`messages of ${cursor.topic} that ${raw.value ? "do not fit the attribute's type" : "have no value"} are dropped`, `, as at offset ${record.offset} of partition ${cursor.partition}`);
        continue;
      }
      if (key) record.key = (raw.key && key.read(raw.key)) ?? key.zero;
      record.topic = cursor.topic;
      record.partition = cursor.partition;
      record.timestamp = batch.attributes & LOG_APPEND_TIME ? Number(batch.maxTimestamp) : this.#firstTime + Number(raw.timestampDelta);
      this.#cursor = cursor;
      this.#uncommitted++;
      return true;
    }
    return false;
  }

  /** @param {string} message */
  #warnOnce(message, detail = "") {
    if (!this.#warned.has(message)) this.feed.outage.warn(message + detail);
    this.#warned.add(message);
  }

  /** @returns {Mark[]} */
  #mark() {
    return Array.from(this.feed.cursors.values(), (cursor) => ({ cursor, offset: cursor.done }));
  }

  save() {
    this.#saved = this.#mark();
    return this.feed.save();
  }

  /** @param {Saved} saved */
  restore(saved) {
    this.feed.restore(saved);
  }

  committed() {
    this.#checkpointed = this.#saved;
  }

  /**
   * A restart takes back what was written after the last checkpoint. So an application that has them
   * commits what they hold, and nothing more until it ends for good.
   * @returns {Waiting}
   */
  *#keepCommitting() {
    const { app } = this;
    const { commitPeriod = 5, commitCount } = this.reading;
    for (let due = app.now() + commitPeriod; !app.stopping && !this.#ended; yield* app.sleep(TICK)) {
      if (app.recovery) {
        yield* this.#commit(this.#checkpointed.splice(0));
      } else if (commitCount === undefined ? app.now() >= due : this.#uncommitted >= commitCount) {
        yield* this.#settle();
        due = app.now() + commitPeriod;
      }
    }
    yield* app.recovery && (app.interrupted || !app.stopping) ? this.#commit(this.#checkpointed) : this.#settle();
    // A consumer that reads no more must not keep its share from the others.
    if (this.#ended) yield* app.complete(briefly(this.feed.close()));
  }

  /** @returns {Waiting} Commits what has been submitted, once all that it caused has been written. */
  *#settle() {
    const { app } = this;
    const marks = this.#mark();
    this.#uncommitted = 0;
    if (marks.every(({ cursor, offset }) => offset === cursor.committed)) return;
    const onDelay = (/** @type {string} */ holder) => this.#warnOnce(`offsets are not being committed, because ${holder} has held a tuple for ten minutes`);
    if ((yield* passed(app, this.reading.source, onDelay)) && (yield* app.complete(briefly(written(app))))) yield* this.#commit(marks);
  }

  /**
   * One that fails is made up for by the next.
   * @param {Mark[]} marks
   * @returns {Waiting}
   */
  *#commit(marks) {
    const { app, feed } = this;
    if (marks.length === 0) return;
    try {
      // A cursor that has been moved since must not be moved back.
      const accepted = yield* app.complete(briefly(feed.commit(marks.filter(({ cursor }) => feed.cursors.get(keyOf(cursor)) === cursor))));
      if (accepted === false && feed.interest.partitions.size > 0) this.#warnOnce(`offsets cannot be committed while the group ${feed.group.id} has members that share its partitions`);
    } catch (error) {
      if (isLasting(error)) throw feed.outage.failure("commit to", error);
      feed.outage.begin(error);
    }
  }

  /**
   * Obeys a tuple on the control port. One that cannot be obeyed is reported, as IBM's operator does.
   * @param {string} json
   */
  control(json) {
    try {
      this.#obey(JSON.parse(decode(json)));
      this.feed.reconsider();
    } catch (error) {
      this.feed.outage.warn(`ignored a control message: ${describe(error)}: ${decode(json).replaceAll(/\s+/g, " ")}`);
    }
  }

  /** @param {any} command */
  #obey(command) {
    const { interest, cursors } = this.feed;
    const { topics, topicPartitionOffsets: places } = command ?? {};
    const action = String(command?.action).toUpperCase();
    if (action !== "ADD" && action !== "REMOVE") throw new Error("the action must be ADD or REMOVE");
    if (topics ? places || interest.partitions.size > 0 : places && interest.topics.size > 0) throw new Error("a consumer takes topics or partitions, not both");
    /** @type {{ topic: string, partition: number, offset?: number }[]} */
    const entries = [...(topics ?? places ?? [])].map(({ topic, partition, offset }) => {
      if (typeof topic !== "string" || (places && !(Number.isInteger(Number(partition)) && partition >= 0 && Number.isInteger(Number(offset ?? 0))))) {
        throw new Error("each entry needs a topic, and a partition if it is not in `topics`");
      }
      return { topic, partition: Number(partition), offset: offset >= BEGINNING ? Number(offset ?? 0) : undefined };
    });
    for (const entry of entries) {
      const [key, adds] = [keyOf(entry), action === "ADD"];
      if (topics) interest.topics[adds ? "add" : "delete"](entry.topic);
      else if (adds) interest.partitions.set(key, entry);
      else interest.partitions.delete(key);
      const cursor = cursors.get(key);
      if (cursor && (!adds || entry.offset !== undefined)) cursor.active = false;
    }
  }

  /** The end of the control port ends the reading. */
  end() {
    this.#ended = true;
    this.feed.interrupt();
  }
}
