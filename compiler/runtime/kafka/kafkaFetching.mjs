// Keeps a cursor in each partition that a consumer should read, and fetches their messages.
import { setTimeout as delay } from "node:timers/promises";
import { ConnectionPool, fetchV12 } from "@platformatic/kafka";
import { causes, isLasting, Outage, RETRY_DELAY } from "./kafkaConnection.mjs";
import { BEGINNING, END, Group, keyOf } from "./kafkaGroup.mjs";

/** @import { Broker, RecordsBatch } from "@platformatic/kafka" */
/** @import { Place } from "./kafkaGroup.mjs" */
/** @import { Properties } from "./kafkaProperties.mjs" */
/** @import { Application } from "../app/running.mjs" */
/**
 * `fetched` is the next offset to ask for, and `done` the next after those that have been submitted.
 * @typedef {Place & { fetched: number, done: number, committed?: number, active: boolean }} Cursor
 */
/** @typedef {{ cursor: Cursor, batch: RecordsBatch, from: number, wanted: boolean }} Delivery */
/**
 * @typedef {object} Interest
 * @property {Set<string>} topics Those of which it reads all partitions, or its group's share.
 * @property {RegExp} [pattern]
 * @property {Map<string, Place & { offset?: number }>} partitions Those that it reads whatever its group does.
 * @property {number} [start] The time to start at, rather than at the committed offsets.
 */
/** @typedef {Pick<Interest, "topics" | "partitions"> & { offsets: Map<string, number>, started: boolean }} Saved */
/** @typedef {{ cursor: Cursor, offset: number }} Mark */

const [TRANSACTIONAL, CONTROL] = [0x10, 0x20];
const OFFSET_OUT_OF_RANGE = 1;
/** The milliseconds between looks for a topic that is missing, and for new topics that match a pattern. */
const SEARCH_PERIOD = 1000;

export class Feed {
  /** @type {Map<string, Cursor>} */
  cursors = new Map();
  /** @type {Map<string, number>} The offsets of a checkpoint, until their partitions are opened. */
  #restored = new Map();
  /** @type {Map<string, (Broker | undefined)[]>} The leader of each partition, by topic. */
  #layout = new Map();
  #surveyDue = 0;
  #started = false;
  #closed = false;
  /** @type {Set<string>} */
  #missing = new Set();
  /** @type {Set<string>} The brokers from which a fetch is awaited. */
  #busy = new Set();
  /** @type {Delivery[]} */
  #arrived = [];
  /** @type {{ error: unknown, address: string } | undefined} */
  #fetchFault;
  #stirred = false;
  #wake = () => {};

  /**
   * @param {Application} app
   * @param {Properties} properties
   * @param {Interest} interest
   */
  constructor(app, properties, interest) {
    this.properties = properties;
    this.interest = interest;
    this.outage = new Outage(app, properties);
    this.group = new Group(properties, () => this.#stir());
    // A fetch may wait long for its answer, and must not hold up heartbeats.
    this.pool = new ConnectionPool(this.group.connection.clientId, this.group.connection);
    this.reset = { latest: END, earliest: BEGINNING, none: undefined }[properties.word("auto.offset.reset", "latest", "earliest", "none")];
    this.surveyPeriod = properties.number("metadata.max.age.ms", interest.pattern ? SEARCH_PERIOD : 30_000);
    this.limits = {
      wait: properties.number("fetch.max.wait.ms", 500),
      least: properties.number("fetch.min.bytes", 1),
      most: properties.number("fetch.max.bytes", 50 << 20),
      partition: properties.number("max.partition.fetch.bytes", 1 << 20),
    };
  }

  #stir() {
    this.#stirred = true;
    this.#wake();
  }

  /** To be called when the interest has changed. */
  reconsider() {
    this.#surveyDue = 0;
    this.#stir();
  }

  /** @returns {Saved} */
  save() {
    const { topics, partitions } = this.interest;
    const offsets = new Map(this.#restored);
    for (const [key, { active, done }] of this.cursors) if (active || partitions.get(key)?.offset === undefined) offsets.set(key, done);
    return { topics, partitions, offsets, started: this.#started };
  }

  /** @param {Saved} saved */
  restore({ topics, partitions, offsets, started }) {
    Object.assign(this.interest, { topics, partitions });
    [this.#restored, this.#started] = [offsets, started];
  }

  get #isShared() {
    const { topics, pattern, partitions } = this.interest;
    return this.group.id !== undefined && partitions.size === 0 && (topics.size > 0 || pattern !== undefined || this.#started);
  }

  /** Waits for messages, through any outage. It gives none once it is interrupted. */
  async next() {
    while (!this.#closed && this.#arrived.length === 0) {
      const fetchFault = this.#fetchFault;
      [this.#fetchFault, this.#stirred] = [undefined, false];
      try {
        if (fetchFault) throw fetchFault.error;
        this.group.check();
        await this.#align();
        this.#request();
        if (!this.#stirred) await this.#idle();
      } catch (error) {
        if (this.#closed) break;
        if (isLasting(error)) throw this.outage.failure("read from", error);
        this.outage.begin(error, fetchFault?.address);
        this.#surveyDue = 0;
        if (!fetchFault) this.group.reconnect();
        await delay(RETRY_DELAY);
      }
    }
    return this.#arrived.splice(0);
  }

  async #idle() {
    const timer = setTimeout(() => this.#wake(), SEARCH_PERIOD);
    await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    clearTimeout(timer);
  }

  async #survey() {
    const { topics, pattern, partitions } = this.interest;
    this.#surveyDue = Date.now() + this.surveyPeriod;
    const names = new Set([...topics, ...Array.from(partitions.values(), ({ topic }) => topic)]);
    if (pattern) for (const topic of await this.group.allTopics()) if (pattern.test(topic)) names.add(topic);
    const layout = new Map();
    for (const topic of names) {
      const leaders = await this.group.layout(topic);
      if (leaders) layout.set(topic, leaders);
      else this.#miss(`the topic ${topic}`);
    }
    const shape = (/** @type {Map<string, unknown[]>} */ map) => Array.from(map, ([topic, { length }]) => `${topic}/${length}`).join();
    if (shape(layout) !== shape(this.#layout)) this.group.joined = false;
    this.#layout = layout;
  }

  /** @param {string} what */
  #miss(what) {
    if (!this.#missing.has(what)) this.outage.warn(`waiting for ${what}, which does not exist`);
    this.#missing.add(what);
    this.#surveyDue = Math.min(this.#surveyDue, Date.now() + SEARCH_PERIOD);
  }

  /** @returns {Promise<(Place & { offset?: number })[]>} */
  async #wanted() {
    const { group, interest } = this;
    if (interest.partitions.size > 0) {
      return [...interest.partitions.values()].filter(({ topic, partition }) => {
        const count = this.#layout.get(topic)?.length ?? 0;
        if (count > 0 && partition >= count) this.#miss(`partition ${partition} of ${topic}`);
        return partition < count;
      });
    }
    const all = () => [...this.#layout].flatMap(([topic, leaders]) => leaders.map((_, partition) => ({ topic, partition })));
    if (!this.#isShared || (this.#layout.size === 0 && group.assigned.length === 0)) return all();
    const { start } = interest;
    if (!this.#started && start !== undefined) {
      // Only the copy that finds the group empty sets the start: the broker refuses this commit from any other.
      await group.commit(await Promise.all(all().map(async (place) => ({ ...place, offset: await group.offsetAt(place, start) }))));
    }
    this.#started = true;
    if (!group.joined) await group.join([...this.#layout.keys()]);
    return group.assigned;
  }

  async #align() {
    if (Date.now() >= this.#surveyDue) await this.#survey();
    const wanted = new Map((await this.#wanted()).map((place) => [keyOf(place), place]));
    for (const [key, cursor] of this.cursors) {
      if (wanted.has(key)) continue;
      cursor.active = false;
      // Another member goes on from the committed offset. A partition that was removed by hand keeps its place.
      if (this.#isShared && this.group.joined) this.cursors.delete(key);
    }
    const opened = await Promise.all([...wanted].filter(([key]) => !this.cursors.get(key)?.active).map(([, place]) => this.#open(place)));
    // Whoever takes over before the first commit must not start at a later end than this did.
    if (!(await this.commit(opened.map((cursor) => ({ cursor, offset: cursor.done })))) && this.#isShared) return;
    // The interest may have changed meanwhile, and then names another place to start.
    if (this.#surveyDue === 0) return;
    for (const cursor of opened) {
      this.cursors.set(keyOf(cursor), cursor);
      this.#restored.delete(keyOf(cursor));
    }
  }

  /**
   * @param {Place & { offset?: number }} place
   * @returns {Promise<Cursor>}
   */
  async #open(place) {
    const { group, interest: { start } } = this;
    const committed = await group.committed(place);
    let offset = this.#restored.get(keyOf(place)) ?? place.offset ?? this.cursors.get(keyOf(place))?.done ?? (start === undefined || this.#isShared ? committed : undefined);
    if (offset === undefined || offset < 0) offset = await group.offsetAt(place, offset ?? start ?? this.#resetTime(place, "has no committed offset"));
    return { topic: place.topic, partition: place.partition, fetched: offset, done: offset, committed, active: true };
  }

  /**
   * @param {Place} place
   * @param {string} why
   */
  #resetTime({ topic, partition }, why) {
    if (this.reset === undefined) throw this.properties.error(`partition ${partition} of ${topic} ${why}, and auto.offset.reset is none`);
    return this.reset;
  }

  /**
   * Commits those of the offsets that are news, and that are still this consumer's to commit.
   * @param {Mark[]} marks
   */
  async commit(marks) {
    const own = this.#isShared && this.#started ? new Set(this.group.assigned.map(keyOf)) : undefined;
    const due = marks.filter(({ cursor, offset }) => offset !== cursor.committed && (own?.has(keyOf(cursor)) ?? true));
    const accepted = await this.group.commit(due.map(({ cursor: { topic, partition }, offset }) => ({ topic, partition, offset })));
    if (accepted) for (const { cursor, offset } of due) cursor.committed = offset;
    return accepted;
  }

  #request() {
    /** @type {Map<string, { broker: Broker, cursors: Cursor[] }>} */
    const requests = new Map();
    for (const cursor of this.cursors.values()) {
      if (!cursor.active) continue;
      const broker = this.#layout.get(cursor.topic)?.[cursor.partition];
      if (!broker) {
        this.#surveyDue = 0;
        continue;
      }
      const address = `${broker.host}:${broker.port}`;
      if (!requests.has(address)) requests.set(address, { broker, cursors: [] });
      requests.get(address)?.cursors.push(cursor);
    }
    this.outage.retain(requests);
    for (const [address, { broker, cursors }] of requests) {
      if (this.#busy.has(address)) continue;
      this.#busy.add(address);
      void this.#fetch(broker, cursors).then(() => this.outage.end(address), (error) => (this.#fetchFault = { error, address })).finally(() => {
        this.#busy.delete(address);
        this.#stir();
      });
    }
  }

  /**
   * @param {Broker} broker
   * @param {Cursor[]} cursors
   */
  async #fetch(broker, cursors) {
    const { wait, least, most, partition: partitionMaxBytes } = this.limits;
    const asked = new Map(cursors.map((cursor) => [keyOf(cursor), { cursor, from: cursor.fetched }]));
    const topics = [...new Set(cursors.map(({ topic }) => topic))].map((topicId) => ({
      topicId,
      partitions: cursors.filter(({ topic }) => topic === topicId).map(({ partition, fetched }) => ({
        partition, fetchOffset: BigInt(fetched), partitionMaxBytes, currentLeaderEpoch: -1, lastFetchedEpoch: -1,
      })),
    }));
    const connection = await this.pool.get(broker);
    const { responses } = await fetchV12.api.async(connection, wait, least, most, this.group.isolationLevel, 0, -1, topics, [], "").catch((error) => {
      if (error.response && causes(error).every(({ apiCode = OFFSET_OUT_OF_RANGE }) => apiCode === OFFSET_OUT_OF_RANGE)) return error.response;
      throw error;
    });
    for (const { topicId: topic, partitions } of responses) {
      for (const { partitionIndex: partition, errorCode, records = [], abortedTransactions } of partitions) {
        const { cursor, from } = /** @type {{ cursor: Cursor, from: number }} */ (asked.get(keyOf({ topic, partition })));
        if (cursor.fetched !== from) continue;
        if (errorCode === OFFSET_OUT_OF_RANGE) {
          cursor.fetched = await this.group.offsetAt(cursor, this.#resetTime(cursor, `has no offset ${from}`));
          this.outage.warn(`partition ${partition} of ${topic} has no offset ${from}; going on from ${cursor.fetched}`);
        }
        for (const { batch, wanted } of sift(records, abortedTransactions ?? [])) {
          this.#arrived.push({ cursor, batch, from, wanted });
          cursor.fetched = Math.max(from, endOf(batch));
        }
      }
    }
  }

  /** Ends the wait for messages, for good. Offsets can still be committed. */
  interrupt() {
    this.#closed = true;
    this.#stir();
  }

  async close() {
    this.interrupt();
    await Promise.allSettled([this.group.close(), this.pool.close()]);
  }
}

/**
 * The offset after a batch. Compaction may have removed its last record.
 * @param {RecordsBatch} batch
 */
export function endOf({ firstOffset, lastOffsetDelta }) {
  return Number(firstOffset) + lastOffsetDelta + 1;
}

/**
 * Tells messages from the markers of transactions, and from what aborted transactions wrote.
 * @param {RecordsBatch[]} batches
 * @param {{ producerId: bigint, firstOffset: bigint }[]} aborted
 */
export function sift(batches, aborted) {
  const coming = aborted.toSorted((a, b) => Number(a.firstOffset - b.firstOffset));
  const aborting = new Set();
  return batches.map((batch) => {
    while (coming.length > 0 && coming[0].firstOffset < endOf(batch)) aborting.add(coming.shift()?.producerId);
    if (batch.attributes & CONTROL) aborting.delete(batch.producerId);
    return { batch, wanted: !(batch.attributes & CONTROL) && !(batch.attributes & TRANSACTIONAL && aborting.has(batch.producerId)) };
  });
}
