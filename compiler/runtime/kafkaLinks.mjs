// A broker that carries exported streams over Kafka.
//
// Streams of one scope and schema share a topic. Each record holds its exporter's offer, so that
// importers choose as they do in one process, and has the exporter as its key, which keeps its order.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { IMPORTS } from "./holding.mjs";
import { clientOptions } from "./kafkaConnection.mjs";
import { Properties } from "./kafkaProperties.mjs";
import { Consumer } from "./kafkaReading.mjs";
import { FORMATS } from "./kafkaValues.mjs";
import { Producer } from "./kafkaWriting.mjs";

/** @import { Broker, Offer, Subscriber } from "./broker.mjs" */
/** @import { Format } from "./kafkaValues.mjs" */
/** @import { Application } from "./running.mjs" */

/** Importers commit often, since the end of a process repeats what came after. */
const COMMIT_PERIOD = 1;

/** @type {Format} */
const ENVELOPE = {
  java: "ByteArray",
  zero: undefined,
  write: serialize,
  read(bytes) {
    try {
      const envelope = deserialize(Buffer.from(bytes));
      return envelope?.offer ? envelope : undefined;
    } catch {
      return undefined;
    }
  },
};

/** @param {{ scope: string, schema: string }} stream */
function topicOf({ scope, schema }) {
  const digest = createHash("sha256").update(`${scope}\n${schema}`).digest("hex");
  return `spl.${scope.replaceAll(/[^\w-]/g, "-").slice(0, 200)}.${digest.slice(0, 16)}`;
}

/**
 * Gives the function that routes an application's links.
 * @param {string} cluster The addresses of brokers, or the name of a properties file.
 */
export function router(cluster) {
  const given = new Properties("--kafka", process.cwd());
  given.override(/:\d+$/.test(cluster) ? [["bootstrap.servers", cluster]] : given.readFile(cluster));
  // What was exported before an importer first ran has waited for it.
  given.fillIn([["auto.offset.reset", "earliest"]]);
  given.check((message) => console.error(message));
  clientOptions(given);
  return (/** @type {Application} */ app) => {
    const propertiesOf = (/** @type {string} */ operator) => {
      const group = [given.text("group.id"), app.definition.name, operator].filter(Boolean).join(".");
      return new Properties(operator, given.directory, new Map([...given.values, ["group.id", group]]));
    };
    /** @type {Broker} */
    const broker = {
      publish: (offer, operator) => publish(app, propertiesOf(operator), offer),
      subscribe: (subscriber) => subscribe(app, propertiesOf(subscriber.name), subscriber),
      rematch() {},
    };
    Object.assign(app.host, { broker });
  };
}

/**
 * @param {Application} app
 * @param {Properties} properties
 * @param {Offer} offer
 * @returns {ReturnType<Broker["publish"]>}
 */
function publish(app, properties, offer) {
  const producer = new Producer(app, properties, { topics: [topicOf(offer)], key: FORMATS.ustring, message: ENVELOPE });
  const key = `${offer.application}.${properties.owner}`;
  return function* send(item) {
    if (!producer.add({ key, message: { offer, item } })) yield* producer.waitForRoom();
  };
}

/**
 * @param {Application} app
 * @param {Properties} properties
 * @param {Subscriber} subscriber
 */
function subscribe(app, properties, subscriber) {
  const interest = { topics: new Set([topicOf(subscriber)]), partitions: new Map() };
  const consumer = new Consumer(app, properties, interest, { source: IMPORTS, message: ENVELOPE, commitPeriod: COMMIT_PERIOD });
  app.spawn(function* () {
    while (yield* consumer.poll()) {
      while (consumer.advance()) {
        const { offer, item } = consumer.record.message;
        if (subscriber.wants(offer)) yield* subscriber.receive(item, offer);
        if (app.turnIsOver()) yield;
      }
    }
  });
}
