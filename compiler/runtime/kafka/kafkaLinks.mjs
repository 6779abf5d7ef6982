// A broker that carries exported streams over Kafka.
//
// Streams of one scope and schema share a topic. Each record holds its exporter's offer, so that
// importers choose as they do in one process, and has the exporter as its key, which keeps its order.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { IMPORTS } from "../app/holding.mjs";
import { clientOptions } from "./kafkaConnection.mjs";
import { Properties } from "./kafkaProperties.mjs";
import { Consumer } from "./kafkaReading.mjs";
import { FORMATS } from "./kafkaValues.mjs";
import { Producer } from "./kafkaWriting.mjs";
import { Packer } from "../recovery/packing.mjs";

/** @import { Broker, End, Offer, Subscriber } from "../links/broker.mjs" */
/** @import { Format } from "./kafkaValues.mjs" */
/** @import { Application } from "../app/running.mjs" */

/** Importers commit often, since the end of a process repeats what came after. */
const COMMIT_PERIOD = 1;

/**
 * The format of an offer together with an item.
 * @param {End} end
 * @returns {Format}
 */
function envelope({ shapes }) {
  const packer = new Packer(shapes);
  return {
    java: "String",
    zero: undefined,
    write: (contents) => Buffer.from(JSON.stringify([...packer.pack(contents)])),
    read(bytes) {
      try {
        const contents = packer.unpack(JSON.parse(bytes.toString()));
        return contents.offer.properties && contents.item ? contents : undefined;
      } catch {
        return undefined;
      }
    },
  };
}

/** @param {End} end */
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
      publish: (offer, end) => publish(app, propertiesOf(end.name), offer, end),
      subscribe: (subscriber) => subscribe(app, propertiesOf(subscriber.end.name), subscriber),
      rematch() {},
    };
    Object.assign(app.host, { broker });
  };
}

/**
 * @param {Application} app
 * @param {Properties} properties
 * @param {Offer} offer
 * @param {End} end
 * @returns {ReturnType<Broker["publish"]>}
 */
function publish(app, properties, offer, end) {
  const producer = new Producer(app, properties, { topics: [topicOf(end)], key: FORMATS.ustring, message: envelope(end) });
  app.recovery?.keep(`${end.name} link`, producer);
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
  const { end } = subscriber;
  const interest = { topics: new Set([topicOf(end)]), partitions: new Map() };
  const consumer = new Consumer(app, properties, interest, { source: IMPORTS, message: envelope(end), commitPeriod: COMMIT_PERIOD });
  app.recovery?.keep(`${end.name} link`, consumer);
  app.spawn(function* () {
    while (yield* consumer.poll()) {
      while (consumer.advance()) {
        if (app.turnIsOver()) yield;
        const { offer, item } = consumer.record.message;
        if (subscriber.wants(offer)) yield* subscriber.receive(item, offer);
      }
    }
  });
}
