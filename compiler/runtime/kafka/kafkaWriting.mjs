// KafkaProducer: sends messages in batches, in order, and holds each until a broker has acknowledged it.
import { setTimeout as delay } from "node:timers/promises";
import { kListApis, murmur2, Producer as StockClient } from "@platformatic/kafka";
import { passage } from "../app/holding.mjs";
import { causes, clientOptions, describe, isLasting, Outage, RETRY_DELAY } from "./kafkaConnection.mjs";
import { load } from "./kafkaProperties.mjs";
import { FORMATS } from "./kafkaValues.mjs";
import { decode, encode } from "../values/rstring.mjs";

/** @import { Buffer } from "node:buffer" */
/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Properties, Sources } from "./kafkaProperties.mjs" */
/** @import { Format } from "./kafkaValues.mjs" */
/** @import { Application, Operator } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/** @typedef {{ topic?: string, key?: unknown, message: unknown, partition?: number, timestamp?: Int64, tuple?: object }} Outgoing */
/** @typedef {{ topic: string, key?: Buffer, value: Buffer, partition?: number, timestamp?: bigint, error?: unknown }} Message */
/** @typedef {Awaited<ReturnType<Client["beginTransaction"]>>} Transaction */
/** @typedef {{ messages: Message[], tuples: (object | undefined)[], size: number }} Batch */
/**
 * @typedef {object} Writing
 * @property {string[]} [topics] If there are none, each message names its own.
 * @property {Format} message
 * @property {Format} [key]
 * @property {boolean} [guaranteeOrdering]
 * @property {string} [transactionalId] With it, what is sent between two checkpoints is one transaction.
 * @property {(tuple: any, failure: string | null) => Waiting} [report] Without it, a failure ends the application.
 * @property {boolean} [outputErrorsOnly]
 */

/** A batch stays well below the megabyte that brokers take by default. */
const BATCH_SIZE = 1 << 19;
/** The most that a record adds to its key and value. */
const OVERHEAD = 24;
/** The milliseconds for which a shutdown waits for a broker that is out of reach. */
const LAST_WAIT = 5000;
/** The seconds between looks at whether a transaction is to end. */
const TICK = 0.01;

/** The later versions of one request are for brokers alone, but the stock client would use them. */
class Client extends StockClient {
  /** @param {(error: Error | null, apis?: any[]) => void} callback */
  [kListApis](callback) {
    super[kListApis]((error, apis) => callback(error, apis?.map((api) => (api.name === "AddPartitionsToTxn" ? { ...api, maxVersion: 3 } : api))));
  }
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {Sources & Omit<Writing, "message" | "key"> & { topic?: string[], message: string, key?: string, transactional?: boolean }} options
 */
export function producer(app, operator, options) {
  const properties = load(app, operator, options);
  const [message, key] = [FORMATS[options.message], options.key ? FORMATS[options.key] : undefined];
  properties.requireFormat("value.serializer", message);
  properties.requireFormat("key.serializer", key);
  const transactionalId = options.transactional ? (properties.text("transactional.id") ?? `${app.definition.name}.${operator.name}`) : undefined;
  return new Producer(app, properties, { ...options, message, key, transactionalId, topics: options.topic?.map(decode) });
}

export class Producer {
  /** @type {Batch[]} The first is being sent, and the last is being filled. */
  #batches = [];
  /** @type {Batch | undefined} */
  #filling;
  /** @type {Transaction | undefined} */
  #transaction;
  #commitWanted = false;
  #turn = 0;
  #giveUp = Infinity;

  /**
   * @param {Application} app
   * @param {Properties} properties
   * @param {Writing} writing
   */
  constructor(app, properties, writing) {
    const { transactionalId } = writing;
    if (properties.text("transactional.id") && !transactionalId) throw properties.error("transactional.id needs consistentRegionPolicy: Transactional, in a consistent region");
    properties.word("partitioner.class", "org.apache.kafka.clients.producer.internals.DefaultPartitioner");
    const idempotent = properties.word("enable.idempotence", "false", "true") === "true" || writing.guaranteeOrdering === true || transactionalId !== undefined;
    // Even acks=0 waits for the leader, since offsets are committed on its word.
    const acks = ["0", "1"].includes(properties.word("acks", "all", "-1", "1", "0")) && !idempotent ? 1 : -1;
    this.app = app;
    this.properties = properties;
    this.writing = writing;
    this.sending = { idempotent, acks, compression: properties.word("compression.type", "none", "gzip", "snappy", "lz4", "zstd"), repeatOnStaleMetadata: false };
    this.patience = properties.number("delivery.timeout.ms", 120_000);
    this.largest = properties.number("max.request.size", 1 << 20);
    // The client gives its timeout to transactions too, and takes fewer retries to mean no end of them.
    const transactions = transactionalId && { transactionalId, idempotent, timeout: properties.number("transaction.timeout.ms", 900_000), retries: 2, retryDelay: RETRY_DELAY };
    this.client = new Client({ ...clientOptions(properties), ...transactions });
    this.outage = new Outage(app, properties);
    this.progress = app.signal();
    passage(app, properties.owner, undefined, () => (this.#transaction ? [...this.#batches, this.#transaction] : this.#batches));
    app.onClose(() => this.client.close());
  }

  /**
   * Gives false if the sender should now wait for room.
   * @param {Outgoing} outgoing
   */
  add({ topic = "", key, message, partition, timestamp, tuple }) {
    const { writing } = this;
    if (partition !== undefined && partition < 0) throw this.properties.error(`the partition ${partition} is negative`);
    if (timestamp !== undefined && timestamp < 0) throw this.properties.error(`the timestamp ${timestamp} is negative`);
    const [keyBytes, value] = [writing.key?.write(key), writing.message.write(message)];
    const size = value.length + (keyBytes?.length ?? 0) + OVERHEAD;
    if (!this.#filling || this.#filling.size + size > BATCH_SIZE) {
      this.#filling = { messages: [], tuples: [], size: 0 };
      if (this.#batches.push(this.#filling) === 1 && !this.#transaction) this.app.spawnWorker(this.#pump);
    }
    const batch = this.#filling;
    const error = size > this.largest ? new RangeError(`a message of ${value.length} bytes is over max.request.size, which is ${this.largest}`) : undefined;
    for (const name of writing.topics ?? [decode(topic)]) {
      batch.messages.push({ topic: name, key: keyBytes, value, partition, timestamp: timestamp === undefined ? undefined : BigInt(timestamp), error });
    }
    batch.size += size;
    if (writing.report) batch.tuples.push(tuple);
    return this.#batches.length <= 2;
  }

  /** @returns {Waiting} */
  *waitForRoom() {
    while (this.#batches.length > 2) yield this.progress;
  }

  /** @returns {Waiting} */
  *finish() {
    while (!this.drain()) yield this.progress;
  }

  // A checkpoint waits until everything has been acknowledged, and so has nothing to keep.
  drain() {
    this.#commitWanted = this.#transaction !== undefined || this.#batches.length > 0;
    return !this.#commitWanted;
  }

  save() {}

  restore() {}

  #pump = () => this.#sendAll();

  /** @returns {Waiting} */
  *#sendAll() {
    const { app } = this;
    do {
      const [batch] = this.#batches;
      if (batch) {
        if (batch === this.#filling) this.#filling = undefined;
        yield* app.complete(this.#send(batch.messages));
        yield* this.#report(batch);
        this.#batches.shift();
      } else if (this.#commitWanted || app.stopping) {
        yield* app.complete(this.#endTransaction());
      } else {
        yield* app.sleep(TICK);
      }
      this.progress.notify();
    } while (this.#batches.length > 0 || this.#transaction);
  }

  /** After a signal, the next run goes back to the last checkpoint, and sends this again. */
  async #endTransaction() {
    const transaction = /** @type {Transaction} */ (this.#transaction);
    const abandoned = this.app.stopping && this.app.interrupted;
    await this.#persist(Date.now() + this.patience, () => (abandoned ? transaction.abort() : transaction.commit())).catch((error) => {
      throw this.outage.failure("end a transaction with", error);
    });
    [this.#transaction, this.#commitWanted] = [undefined, false];
  }

  /** @param {number} deadline */
  async #beginTransaction(deadline) {
    // The client opens the transaction before it asks the coordinator, so it cannot be asked twice: first wait for the cluster.
    await this.#persist(deadline, () => this.client.metadata({ topics: [], forceUpdate: true }));
    this.#transaction = await this.client.beginTransaction({ producerId: -1n, producerEpoch: -1 });
  }

  /**
   * @param {Batch} batch
   * @returns {Waiting}
   */
  *#report({ messages, tuples }) {
    const { report, outputErrorsOnly = true, topics } = this.writing;
    const lost = messages.find(({ error }) => error);
    if (lost && (!report || this.#transaction)) throw this.outage.failure(`write to the topic ${lost.topic} of`, lost.error);
    if (!report || (!lost && outputErrorsOnly)) return;
    const count = topics?.length ?? 1;
    for (const [i, tuple] of tuples.entries()) {
      const failed = messages.slice(i * count, (i + 1) * count).filter(({ error }) => error);
      if (failed.length > 0) yield* report(tuple, describeFailure(failed));
      else if (!outputErrorsOnly) yield* report(tuple, null);
    }
  }

  /**
   * Each partition has a request of its own, so that a retry repeats nothing that another has taken.
   * @param {Message[]} messages Those that fail are given their error.
   */
  async #send(messages) {
    const deadline = Date.now() + this.patience;
    if (this.writing.transactionalId && !this.#transaction) {
      await this.#beginTransaction(deadline).catch((error) => {
        throw this.outage.failure("begin a transaction with", error);
      });
    }
    /** @type {(group: Message[], action: () => Promise<unknown>) => Promise<unknown>} */
    const attempt = (group, action) => this.#persist(deadline, action).catch((error) => group.forEach((message) => (message.error = error)));
    const sendTopic = async (/** @type {[string, Message[]]} */ [topic, ofTopic]) => {
      let count = 0;
      await attempt(ofTopic, async () => (count = (await this.client.metadata({ topics: [topic] })).topics.get(topic)?.partitionsCount ?? 0));
      for (const message of ofTopic) {
        message.partition ??= (message.key ? murmur2(message.key) & 0x7fffffff : this.#turn++) % count;
        if (message.partition >= count) message.error ??= new RangeError(`there is no partition ${message.partition}`);
      }
      await this.#each(groups(ofTopic, "partition"), ([, group]) => attempt(group, () => (this.#transaction ?? this.client).send({ ...this.sending, messages: group })));
    };
    await this.#each(groups(messages, "topic"), sendTopic);
  }

  /**
   * Acts on all at once, but in a transaction one by one, since the client enlists one partition at a time.
   * @template T
   * @param {T[]} items
   * @param {(item: T) => Promise<unknown>} action
   */
  async #each(items, action) {
    if (this.#transaction) for (const item of items) await action(item);
    else await Promise.all(items.map(action));
  }

  /**
   * @param {number} deadline
   * @param {() => Promise<unknown>} action
   */
  async #persist(deadline, action) {
    for (;;) {
      try {
        await action();
        return this.outage.end(action);
      } catch (error) {
        if (this.app.stopping) this.#giveUp = Math.min(this.#giveUp, Date.now() + LAST_WAIT);
        if (isLasting(error) || Date.now() + RETRY_DELAY > Math.min(deadline, this.#giveUp)) {
          this.outage.end(action);
          throw error;
        }
        this.outage.begin(error, action);
        this.client.clearMetadata();
        await delay(RETRY_DELAY);
      }
    }
  }
}

/**
 * Groups the messages that have not failed.
 * @template {"topic" | "partition"} Field
 * @param {Message[]} messages
 * @param {Field} field
 */
function groups(messages, field) {
  /** @type {Map<Message[Field], Message[]>} */
  const found = new Map();
  for (const message of messages) {
    if (!message.error && !found.get(message[field])?.push(message)) found.set(message[field], [message]);
  }
  return [...found];
}

/**
 * The JSON of IBM's error port. The protocol's name for the error stands in for a Java class.
 * @param {Message[]} failed
 */
function describeFailure(failed) {
  const error = failed.at(-1)?.error;
  const lastExceptionType = causes(error).find(({ apiId }) => apiId)?.apiId ?? "";
  return encode(JSON.stringify({ failedTopics: failed.map(({ topic }) => topic), lastExceptionType, lastFailure: describe(error) }));
}
