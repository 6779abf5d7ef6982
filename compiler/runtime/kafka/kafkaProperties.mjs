// The properties of a Kafka client: where each toolkit finds them, and which of them can be honoured.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseLines } from "dot-properties";
import { SplError } from "../app/errors.mjs";
import { refusal } from "../builtins/paths.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { Format } from "./kafkaValues.mjs" */
/** @import { Application, Operator } from "../app/running.mjs" */
/**
 * An operator's parameters. The strings are rstrings.
 * @typedef {object} Sources
 * @property {"messaging" | "messagehub"} [toolkit]
 * @property {string} applicationDir
 * @property {string} [propertiesFile]
 * @property {string[]} [kafkaProperty]
 * @property {string} [appConfigName]
 * @property {string[]} [appConfigPropertyName]
 * @property {string} [jaasFile]
 * @property {string} [jaasFilePropName]
 * @property {string} [credentials]
 * @property {string} [credentialsFile]
 * @property {string} [clientId]
 * @property {string} [groupId]
 */

/** Those that are honoured, or that only tune the Java client. */
const KNOWN = new RegExp(
  `^(${[
    "acks|allow.auto.create.topics|auto.(commit.interval.ms|offset.reset)|batch.size|bootstrap.servers|buffer.memory|check.crcs",
    "client.(id|dns.lookup|rack)|compression.type|connections.max.idle.ms|(default.api|delivery|request|session|transaction).timeout.ms",
    "enable.(auto.commit|idempotence)|exclude.internal.topics|fetch.(max.bytes|max.wait.ms|min.bytes)|group.(id|instance.id)",
    "heartbeat.interval.ms|isolation.level|(key|value).(de)?serializer|linger.ms|partition.assignment.strategy|partitioner.class",
    "max.(block.ms|in.flight.requests.per.connection|partition.fetch.bytes|poll.interval.ms|poll.records|request.size)",
    "(metadata|metrics?|reconnect|retry|socket)[.].*|(receive|send).buffer.bytes|retries|security.protocol|sasl.(jaas.config|mechanism)",
    "ssl.(enabled.protocols|endpoint.identification.algorithm|protocol|key.password|(key|trust)store.*|(key|trust)manager.algorithm)",
  ].join("|")})$`,
);
/** Those that name Java code, or that would restrict a connection or change a message in a way that this client cannot. */
const REFUSED = /^(.*serializer\.encoding|interceptor\.classes|config\.providers|security\.providers|sasl\..*\.class|ssl\.(cipher\.suites|engine\.factory\.class))$/;
const SERVICE_NAMES = ["eventstreams", "messagehub"];

export class Properties {
  /**
   * @param {string} owner Who is named in messages.
   * @param {string} directory Where relative paths lead.
   * @param {Map<string, string>} values
   */
  constructor(owner, directory, values = new Map()) {
    this.owner = owner;
    this.directory = directory;
    this.values = values;
    /** The text of a JAAS file, which counts if sasl.jaas.config is not set. */
    this.jaas = "";
  }

  /** @param {string} message */
  error(message) {
    return new SplError(`${this.owner}: ${message}`);
  }

  /** @param {string} name */
  text(name) {
    return this.values.get(name)?.trim().replaceAll("{applicationDir}", () => this.directory) || undefined;
  }

  /**
   * @param {string} name
   * @param {number} fallback
   */
  number(name, fallback) {
    const text = this.text(name);
    if (text !== undefined && !/^\d+$/.test(text)) throw this.error(`the Kafka property ${name} must be a whole number, not "${text}"`);
    return text === undefined ? fallback : Number(text);
  }

  /**
   * @template {string} Word
   * @param {string} name
   * @param {Word[]} words The first is the default.
   */
  word(name, ...words) {
    const text = this.text(name) ?? words[0];
    const word = words.find((each) => each.toLowerCase() === text.toLowerCase());
    if (!word) throw this.error(`the Kafka property ${name} is "${text}", but only these are supported: ${words.join(", ")}`);
    return word;
  }

  /** @param {string} name */
  readBytes(name) {
    const path = resolve(this.directory, name);
    try {
      return readFileSync(path);
    } catch (cause) {
      throw this.error(refusal(`read ${path}`, cause).message);
    }
  }

  /** @param {string} name */
  readText(name) {
    const text = new TextDecoder().decode(this.readBytes(name));
    if (text.includes("\0")) throw this.error(`${resolve(this.directory, name)} is not UTF-8 text; if it is UTF-16, save it as UTF-8`);
    return text;
  }

  /** @param {string} name */
  readFile(name) {
    const lines = parseLines(this.readText(name)).filter((line) => Array.isArray(line));
    return new Map(/** @type {[string, string][]} */ (/** @type {unknown} */ (lines)));
  }

  /** @param {Iterable<[string, string]>} entries */
  override(entries) {
    for (const [name, value] of entries) this.values.set(name, value);
  }

  /** @param {Iterable<[string, string]>} entries */
  fillIn(entries) {
    for (const [name, value] of entries) if (!this.values.has(name)) this.values.set(name, value);
  }

  /** @param {(message: string) => void} log */
  check(log) {
    if (!this.text("bootstrap.servers")) {
      const found = this.values.size > 0 ? `; the properties are ${[...this.values.keys()].join(", ")}` : "";
      throw this.error(`the Kafka property bootstrap.servers is not set${found}`);
    }
    for (const name of this.values.keys()) {
      if (REFUSED.test(name) && this.text(name)) throw this.error(`the Kafka property ${name} is not supported`);
      if (!REFUSED.test(name) && !KNOWN.test(name) && name !== "transactional.id") log(`warning: ${this.owner}: ${name} is not a Kafka property that is used`);
    }
  }

  /**
   * The type of an attribute decides its format, so a serializer that is named must be the one for that type.
   * @param {string} name
   * @param {Format | undefined} format
   */
  requireFormat(name, format) {
    const given = this.text(name);
    if (!given || !format) return;
    const stock = /^(?:org\.apache\.kafka\.common|com\.ibm\.streamsx\.kafka)\.serialization\.(\w+?)(?:Des|S)erializer(?:Ext)?$/.exec(given);
    if (stock?.[1] !== format.java) throw this.error(`the Kafka property ${name} is ${given}, but only the one for ${format.java}, which fits the attribute, is supported`);
  }
}

/**
 * @param {Application} app
 * @param {Operator} operator
 * @param {Sources} sources
 */
export function load(app, { name, channel }, sources) {
  const { toolkit, propertiesFile, appConfigName, clientId, groupId } = sources;
  const properties = new Properties(name, decode(sources.applicationDir));
  if (propertiesFile !== undefined) properties.override(properties.readFile(decode(propertiesFile)));
  if (toolkit === "messagehub") {
    addService(app, properties, sources);
  } else {
    const configuration = appConfigName === undefined ? new Map() : properties.readFile(configurationFile(app, decode(appConfigName)));
    if (toolkit === "messaging") addMessaging(properties, sources, configuration);
    else properties.fillIn(configuration);
  }
  if (clientId) properties.values.set("client.id", decode(clientId));
  if (groupId) properties.values.set("group.id", decode(groupId));
  for (const id of channel.index < 0 ? [] : ["client.id", "group.instance.id"]) {
    if (properties.text(id)) properties.values.set(id, `${properties.text(id)}-${channel.index}`);
  }
  properties.check(app.host.log);
  return properties;
}

/**
 * A file stands in for an application configuration, which a Streams instance would hold.
 * @param {Application} app
 * @param {string} name
 */
function configurationFile({ host: { environment } }, name) {
  const folder = environment.SPL_APP_CONFIG_DIR;
  return `${folder ? resolve(folder) : "etc"}/${name}.properties`;
}

/**
 * @param {Properties} properties
 * @param {Sources} sources
 * @param {Map<string, string>} configuration
 */
function addMessaging(properties, { kafkaProperty = [], appConfigPropertyName, jaasFile, jaasFilePropName = "jaasFile" }, configuration) {
  for (const pair of kafkaProperty.map(decode)) {
    const equals = pair.indexOf("=");
    if (equals < 0) throw properties.error(`kafkaProperty takes name=value, not "${pair}"`);
    properties.values.set(pair.slice(0, equals), pair.slice(equals + 1));
  }
  for (const name of appConfigPropertyName?.map(decode) ?? configuration.keys()) {
    const value = configuration.get(name);
    if (value === undefined) throw properties.error(`the application configuration has no property ${name}`);
    properties.values.set(name, value);
  }
  const jaas = properties.text(decode(jaasFilePropName)) ?? decode(jaasFile ?? "");
  properties.values.delete(decode(jaasFilePropName));
  if (jaas) properties.jaas = properties.readText(jaas);
}

/**
 * Adds what follows from the credentials of an Event Streams service.
 * @param {Application} app
 * @param {Properties} properties
 * @param {Sources} sources
 */
function addService(app, properties, { credentials = "", credentialsFile, appConfigName }) {
  const present = (/** @type {string[]} */ files) => files.find((file) => existsSync(resolve(properties.directory, file)));
  const files = credentialsFile === undefined ? SERVICE_NAMES.map((name) => `etc/${name}.json`) : [decode(credentialsFile)];
  const configurations = (appConfigName === undefined ? SERVICE_NAMES : [decode(appConfigName)]).map((name) => configurationFile(app, name));
  const [file, configurationName] = [present(files), present(configurations)];
  const configuration = configurationName ? properties.readFile(configurationName) : new Map();
  const configured = SERVICE_NAMES.map((name) => configuration.get(`${name}.creds`)).find(Boolean);
  for (const name of SERVICE_NAMES) configuration.delete(`${name}.creds`);
  const given = decode(credentials).trim() || (file && properties.readText(file));
  if (given) properties.fillIn(serviceProperties(properties, given));
  else if (configured) properties.override(serviceProperties(properties, configured));
  else throw properties.error(`there are no Event Streams credentials in ${[...files, ...configurations].map((name) => resolve(properties.directory, name)).join(" or ")}`);
  properties.fillIn(configuration);
}

/**
 * @param {Properties} properties
 * @param {string} json
 * @returns {[string, string][]}
 */
function serviceProperties(properties, json) {
  let service;
  try {
    service = JSON.parse(json);
  } catch {
    // The parser's message would quote the password.
    throw properties.error("the Event Streams credentials are not JSON");
  }
  const { kafka_brokers_sasl: brokers, user, password } = service ?? {};
  if (!Array.isArray(brokers) || !user || !password) throw properties.error("the Event Streams credentials need kafka_brokers_sasl, user and password");
  return Object.entries({
    "bootstrap.servers": brokers.join(),
    "security.protocol": "SASL_SSL",
    "sasl.mechanism": "PLAIN",
    "sasl.jaas.config": `PlainLoginModule required username=${JSON.stringify(user)} password=${JSON.stringify(password)};`,
  });
}
