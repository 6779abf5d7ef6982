// A consumer's dealings with the cluster, other than fetching: topics, membership of a group, and offsets.
import { Admin, Consumer } from "@platformatic/kafka";
import { causes, clientOptions, isAnswer } from "./kafkaConnection.mjs";

/** @import { GroupPartitionsAssigner } from "@platformatic/kafka" */
/** @import { Properties } from "./kafkaProperties.mjs" */
/** @typedef {{ topic: string, partition: number }} Place */
/** @typedef {Place & { offset: number }} Position */

/** The times that stand for the two ends of a partition. IBM's operators take them as offsets too. */
export const [END, BEGINNING] = [-1, -2];
/** The milliseconds for which a group waits for its members to join again. */
const REBALANCE_TIMEOUT = 60_000;

/** @param {Place} place */
export function keyOf({ topic, partition }) {
  return `${topic}/${partition}`;
}

/**
 * Deals out each topic's partitions among the members that have asked for that topic.
 * @type {GroupPartitionsAssigner}
 */
function assign(_self, members, _topics, metadata) {
  const shares = [...members.keys()].toSorted().map((memberId) => ({ memberId, assignments: new Map() }));
  let turn = 0;
  for (const [topic, { partitionsCount }] of metadata.topics) {
    const takers = shares.filter(({ memberId }) => members.get(memberId)?.topics?.includes(topic));
    for (const { assignments } of takers) assignments.set(topic, { topic, partitions: [] });
    for (let partition = 0; partition < partitionsCount; partition++) takers[turn++ % takers.length].assignments.get(topic).partitions.push(partition);
  }
  return shares;
}

export class Group {
  #options;
  #client;
  /** @type {Admin | undefined} */
  #admin;
  /** What the client last failed at by itself, in a heartbeat. @type {unknown} */
  #fault;
  joined = false;

  /**
   * @param {Properties} properties
   * @param {() => void} onChange
   */
  constructor(properties, onChange) {
    const sessionTimeout = properties.number("session.timeout.ms", 10_000);
    const rebalanceTimeout = Math.max(sessionTimeout, REBALANCE_TIMEOUT);
    const heartbeatInterval = properties.number("heartbeat.interval.ms", Math.min(1000, sessionTimeout / 3));
    if (heartbeatInterval >= sessionTimeout) throw properties.error("heartbeat.interval.ms must be less than session.timeout.ms");
    this.id = properties.text("group.id");
    this.connection = clientOptions(properties);
    this.isolationLevel = properties.word("isolation.level", "read_committed", "read_uncommitted") === "read_committed" ? 1 : 0;
    this.onChange = onChange;
    this.#options = {
      ...this.connection,
      // The client wants a name even if it is never to join or commit.
      groupId: this.id ?? "none",
      groupInstanceId: properties.text("group.instance.id"),
      requestTimeout: rebalanceTimeout + 5000,
      partitionAssigner: assign,
      isolationLevel: this.isolationLevel,
      sessionTimeout,
      rebalanceTimeout,
      heartbeatInterval,
    };
    this.#client = this.#connect("");
  }

  /** @param {string} memberId */
  #connect(memberId) {
    const client = new Consumer(this.#options);
    // The generation -1 commits from outside the group, which a broker allows while it has no members.
    Object.assign(client, { memberId, generationId: -1 });
    const fail = (/** @type {unknown} */ error) => {
      if (client === this.#client) this.#fault = error;
      this.onChange();
    };
    client.on("error", fail).on("consumer:heartbeat:error", ({ error }) => fail(error));
    client.on("consumer:group:join", this.onChange);
    return client;
  }

  /** Starts afresh, as the same member. A client never looks for another coordinator. */
  reconnect() {
    const old = this.#client;
    this.#client = this.#connect(old.memberId ?? "");
    [this.#fault, this.joined, old.memberId] = [undefined, false, null];
    old.close(true, () => {});
  }

  check() {
    if (this.#fault) throw this.#fault;
  }

  async allTopics() {
    return (this.#admin ??= new Admin(this.connection)).listTopics();
  }

  /**
   * Gives undefined if there is no such topic.
   * @param {string} topic
   */
  async layout(topic) {
    try {
      const { brokers, topics } = await this.#client.metadata({ topics: [topic], forceUpdate: true });
      return topics.get(topic)?.partitions.map(({ leader }) => brokers.get(leader));
    } catch (error) {
      if (causes(error).some(({ message }) => message.startsWith("Unknown topic"))) return undefined;
      throw error;
    }
  }

  /** @param {string[]} topics */
  async join(topics) {
    this.#client.topics.clear();
    this.#client.topics.trackAll(...topics);
    await this.#client.joinGroup({});
    this.joined = true;
  }

  /** @returns {Place[]} */
  get assigned() {
    return (this.#client.assignments ?? []).flatMap(({ topic, partitions }) => partitions.map((partition) => ({ topic, partition })));
  }

  /**
   * The first offset at or after a time, or else the end.
   * @param {Place} place
   * @param {number} time
   * @returns {Promise<number>}
   */
  async offsetAt(place, time) {
    const { topic, partition } = place;
    const offsets = await this.#client.listOffsets({ topics: [topic], partitions: { [topic]: [partition] }, timestamp: BigInt(time) });
    const offset = Number(offsets.get(topic)?.[partition]);
    return offset < 0 && time >= 0 ? this.offsetAt(place, END) : offset;
  }

  /** @param {Place} place */
  async committed({ topic, partition }) {
    if (this.id === undefined) return undefined;
    const offsets = await this.#client.listCommittedOffsets({ topics: [{ topic, partitions: [partition] }] }).catch((error) => {
      if (!isAnswer(error, "GROUP_ID_NOT_FOUND")) throw error;
    });
    const offset = Number(offsets?.get(topic)?.[partition] ?? -1);
    return offset < 0 ? undefined : offset;
  }

  /**
   * Gives false if the group has members, and this is not at present one of them.
   * @param {Position[]} positions
   */
  async commit(positions) {
    if (this.id === undefined || positions.length === 0) return true;
    try {
      await this.#client.commit({ offsets: positions.map(({ topic, partition, offset }) => ({ topic, partition, offset: BigInt(offset), leaderEpoch: -1 })) });
      return true;
    } catch (error) {
      if (isAnswer(error, "UNKNOWN_MEMBER_ID", "ILLEGAL_GENERATION", "REBALANCE_IN_PROGRESS")) return false;
      throw error;
    }
  }

  /** A member that cannot say that it leaves is dropped when its session ends. */
  async close() {
    await Promise.allSettled([this.#client.close(true), this.#admin?.close()]);
  }
}
