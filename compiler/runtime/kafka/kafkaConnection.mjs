// How a Kafka client reaches its brokers, and what is said when it cannot.
import { isIP } from "node:net";
import { getSystemErrorMap } from "node:util";
import jks from "jks-js";
import { SplError, uncatchable } from "../app/errors.mjs";

/** @import { ConnectionOptions as Tls, SecureVersion } from "node:tls" */
/** @import { BaseOptions, SASLOptions } from "@platformatic/kafka" */
/** @import { Properties } from "./kafkaProperties.mjs" */
/** @import { Application } from "../app/running.mjs" */

/** The milliseconds between attempts. */
export const RETRY_DELAY = 250;

/**
 * The client never retries by itself, so that each failure is seen here.
 * @param {Properties} properties
 * @returns {BaseOptions}
 */
export function clientOptions(properties) {
  const protocol = properties.word("security.protocol", "PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL");
  const timeout = properties.number("request.timeout.ms", 30_000);
  const bootstrapBrokers = brokers(properties);
  return {
    clientId: (properties.text("client.id") ?? properties.owner).replaceAll(/\s/g, "_"),
    bootstrapBrokers,
    retries: 0,
    timeout,
    requestTimeout: timeout,
    autocreateTopics: properties.word("allow.auto.create.topics", "true", "false") === "true",
    ...(protocol.endsWith("SSL") && { tls: tlsOptions(properties), tlsServerName: bootstrapBrokers.every(({ host }) => !isIP(host)) }),
    ...(protocol.startsWith("SASL") && { sasl: saslOptions(properties) }),
  };
}

/** @param {Properties} properties */
function brokers(properties) {
  return (properties.text("bootstrap.servers") ?? "").split(/\s*,\s*/).filter(Boolean).map((address) => {
    const [, host, port] = /^(?:\w+:\/\/)?\[?([\w.:%-]+?)\]?:(\d+)$/.exec(address) ?? [];
    if (!host || Number(port) > 0xffff) throw properties.error(`bootstrap.servers takes host:port, not "${address}"`);
    return { host, port: Number(port) };
  });
}

/**
 * @param {Properties} properties
 * @returns {SASLOptions}
 */
function saslOptions(properties) {
  if (!properties.text("sasl.mechanism")) throw properties.error("the Kafka property sasl.mechanism is not set, and its default, GSSAPI, is not supported");
  const mechanism = properties.word("sasl.mechanism", "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");
  const login = properties.text("sasl.jaas.config") ?? /\bKafkaClient\s*\{((?:"(?:\\.|[^"\\])*"|[^"}])*)\}/.exec(properties.jaas)?.[1] ?? "";
  /** @type {Record<string, string>} */
  const options = {};
  for (const [, name, , quoted, bare] of login.matchAll(/(\w+)\s*=\s*(?:(["'])((?:\\.|(?!\2).)*)\2|([^\s;]+))/g)) options[name] = bare ?? quoted.replaceAll(/\\(.)/g, "$1");
  const { username, password } = options;
  if (username === undefined || password === undefined) throw properties.error("SASL needs a username and a password, in sasl.jaas.config");
  return { mechanism, username, password };
}

/**
 * @param {Properties} properties
 * @returns {Tls}
 */
function tlsOptions(properties) {
  const trusted = readStore(properties, "truststore", "ssl.truststore.certificates");
  const own = readStore(properties, "keystore", "ssl.keystore.certificate.chain", "ssl.keystore.key")?.find(({ key }) => key);
  const versions = (properties.text("ssl.enabled.protocols") ?? "TLSv1.2,TLSv1.3").split(/\s*,\s*/).filter((name) => /^TLSv1\.[23]$/.test(name)).toSorted();
  if (versions.length === 0) throw properties.error("ssl.enabled.protocols must allow TLSv1.2 or TLSv1.3");
  return {
    ca: trusted?.flatMap(({ ca, cert }) => ca ?? cert ?? []),
    cert: own?.cert,
    key: own?.key,
    passphrase: properties.text("ssl.key.password"),
    minVersion: /** @type {SecureVersion} */ (versions[0]),
    maxVersion: /** @type {SecureVersion} */ (versions.at(-1)),
    // As in Java, an empty algorithm turns off the check of the host's name, but not that of its certificate.
    ...(properties.values.get("ssl.endpoint.identification.algorithm")?.trim() === "" && { checkServerIdentity: () => undefined }),
  };
}

/**
 * @param {Properties} properties
 * @param {"truststore" | "keystore"} store
 * @param {string[]} inline The properties that may hold it as PEM.
 * @returns {{ ca?: string, cert?: string, key?: string }[] | undefined}
 */
function readStore(properties, store, ...inline) {
  const location = properties.text(`ssl.${store}.location`);
  const bytes = location === undefined ? undefined : properties.readBytes(location);
  if (!bytes || properties.word(`ssl.${store}.type`, "JKS", "PKCS12", "PEM") === "PEM") {
    const text = bytes?.toString() ?? inline.map((name) => properties.text(name) ?? "").join("\n");
    // A value in a properties file has lost its line breaks.
    const pem = text.replaceAll(/\s*(-----(?:BEGIN|END)[A-Z ]+-----)\s*/g, "\n$1\n");
    return bytes || pem.trim() ? [{ cert: pem, key: pem }] : undefined;
  }
  try {
    return Object.values(jks.toPem(bytes, properties.text(`ssl.${store}.password`) ?? "", store === "keystore" ? properties.text("ssl.key.password") : undefined));
  } catch (error) {
    throw properties.error(`cannot open the ${store} ${location}: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * An error of the client, and all that it wraps.
 * @param {any} error
 * @returns {any[]}
 */
export function causes(error) {
  return [error, ...[...(error.errors ?? []), error.cause].filter(Boolean).flatMap(causes)];
}

/**
 * Whether a broker has answered with one of these codes.
 * @param {unknown} error
 * @param {string[]} codes
 */
export function isAnswer(error, ...codes) {
  return causes(error).some(({ apiId }) => codes.includes(apiId));
}

/** @param {unknown} error */
export function describe(error) {
  const all = causes(error);
  const root = all.find(({ apiId }) => apiId) ?? all.at(-1);
  return (getSystemErrorMap().get(root.errno)?.[1] ?? root.serverErrorMessage ?? root.message).trim().replace(/\.$/, "");
}

/**
 * Whether trying again cannot help.
 * @param {unknown} error
 */
export function isLasting(error) {
  return causes(error).some(
    (each) =>
      each instanceof SplError ||
      (each.apiId && !each.canRetry && !each.needsRejoin && each.apiId !== "UNKNOWN_SERVER_ERROR") ||
      /CERT|SIGNATURE|^ERR_(SSL|OSSL|TLS)|^PLT_KFK_(UNSUPPORTED|AUTHENTICATION)/.test(each.code),
  );
}

/** Tells of each time that the brokers are out of reach, once. */
export class Outage {
  /** @type {Set<unknown>} What has failed and not yet worked again. One broker may be down while others answer. */
  #failing = new Set();

  /**
   * @param {Application} app
   * @param {Properties} properties
   */
  constructor(app, properties) {
    this.app = app;
    this.properties = properties;
    this.place = `Kafka at ${properties.text("bootstrap.servers")}`;
  }

  /** @param {string} message */
  warn(message) {
    this.app.host.log(`warning: ${this.properties.owner}: ${message}`);
  }

  /**
   * @param {string} action
   * @param {unknown} error
   */
  failure(action, error) {
    return uncatchable(error instanceof SplError ? error : this.properties.error(`cannot ${action} ${this.place}: ${describe(error)}`));
  }

  /**
   * @param {unknown} error
   * @param {unknown} part
   */
  begin(error, part = this) {
    // A change of leader, or of the group, is part of a cluster's ordinary life.
    if (causes(error).some((each) => each.hasStaleMetadata || each.needsRejoin)) return;
    const isNews = this.#failing.size === 0;
    this.#failing.add(part);
    if (!isNews) return;
    // Some brokers hang up rather than refuse.
    const hungUp = causes(error).some(({ message }) => message?.includes("closed while waiting for ready"));
    this.warn(`cannot reach ${this.place}: ${hungUp ? "it hung up at once, so check security.protocol and the password" : describe(error)}; trying again`);
  }

  /** @param {unknown} part */
  end(part) {
    this.#failing.delete(part);
    this.#failing.delete(this);
  }

  /** @param {Map<unknown, unknown>} parts Those that are still in use. */
  retain(parts) {
    for (const part of this.#failing) if (part !== this && !parts.has(part)) this.#failing.delete(part);
  }
}
