// What carries exported streams to the applications that import them.

/** @import { Application } from "../app/running.mjs" */
/** @import { Scheduler, Waiting } from "../app/scheduler.mjs" */
/** @typedef {Record<string, any> | "WindowMarker"} Item */
/**
 * What is known of an exported stream. It is plain data.
 * @typedef {object} Offer
 * @property {string} application
 * @property {string} scope
 * @property {string} schema
 * @property {boolean} allowFilter
 * @property {string} [streamId]
 * @property {Record<string, any>} properties
 */
/**
 * One end of a link. Only ends of the same scope and schema meet.
 * @typedef {{ name: string, scope: string, schema: string, shapes?: object[] }} End The shapes are for a Packer.
 */
/**
 * @typedef {object} Subscriber
 * @property {End} end
 * @property {(offer: Offer) => boolean} wants
 * @property {(item: Item, offer: Offer) => Waiting} receive It waits while the subscriber has no room.
 */
/**
 * A Host may have a `broker` of its own. Without one, streams link the applications of one process.
 * @typedef {object} Broker
 * @property {(offer: Offer, end: End) => (item: Item) => Waiting} publish Gives the function that sends.
 * @property {(subscriber: Subscriber) => void} subscribe
 * @property {() => void} rematch Called when an offer, or what a subscriber wants, has changed.
 */

/** @type {WeakMap<Scheduler, Broker>} */
const local = new WeakMap();

/**
 * @param {Application} app
 * @returns {Broker}
 */
export function brokerOf({ host, scheduler }) {
  const broker = /** @type {{ broker?: Broker }} */ (host).broker ?? local.get(scheduler) ?? createLocalBroker();
  local.set(scheduler, broker);
  return broker;
}

/** @returns {Broker} */
function createLocalBroker() {
  /** @type {Subscriber[]} */
  const subscribers = [];
  /** @type {Map<Offer, Subscriber[]>} */
  const matches = new Map();
  return {
    publish: (offer) =>
      function* send(item) {
        let matched = matches.get(offer);
        if (!matched) matches.set(offer, (matched = subscribers.filter((subscriber) => subscriber.wants(offer))));
        for (const subscriber of matched) yield* subscriber.receive(item, offer);
      },
    subscribe(subscriber) {
      subscribers.push(subscriber);
      matches.clear();
    },
    rematch: () => matches.clear(),
  };
}
