// Ports, interfaces and names, for the socket operators. A name is a file that says where its server listens,
// so it reaches the applications of one user on one machine.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { homedir, networkInterfaces } from "node:os";
import { join } from "node:path";
import { SplError } from "../app/errors.mjs";
import { decode } from "../values/rstring.mjs";

/** @import { Application } from "../app/running.mjs" */
/** @import { Waiting } from "../app/scheduler.mjs" */
/** @typedef {"tcp" | "udp"} Protocol */
/** @typedef {{ address?: string, port?: number | string, name?: string, interface?: string }} Addressing */
/** @typedef {{ host: string, port: number }} Place */

const LOOPBACK = "127.0.0.1";
const SERVICES = "/etc/services";
/** How often a name is looked for, in seconds. */
const LOOKUP_PERIOD = 0.2;

/**
 * @param {number | string} port A number, its digits, or the name of a service.
 * @param {Protocol} protocol
 */
export function portNumber(port, protocol) {
  const word = String(port) || "0";
  const digits = /^\d+$/.test(word) ? word : serviceNamed(word, protocol);
  if (!(Number(digits) <= 0xffff)) throw new SplError(`"${decode(word)}" is neither a port from 0 to 65535 nor the name of a service`);
  return Number(digits);
}

/**
 * @param {string} name
 * @param {Protocol} protocol
 */
function serviceNamed(name, protocol) {
  const rows = existsSync(SERVICES) ? readFileSync(SERVICES, "latin1").split("\n").map((line) => line.split("#")[0].split(/\s+/)) : [];
  return rows.find((row) => row[1]?.endsWith(`/${protocol}`) && row.includes(name))?.[1].split("/")[0];
}

/**
 * The address that a server listens on, or undefined for all. One that can be found only by name stays on this machine.
 * @param {Addressing} addressing
 */
export function localAddress({ interface: name, port }) {
  if (!name) return port === undefined ? LOOPBACK : undefined;
  if (isIP(name)) return name;
  const addresses = networkInterfaces()[name];
  if (!addresses) throw new SplError(`there is no network interface "${decode(name)}"; there are: ${Object.keys(networkInterfaces()).join(", ")}`);
  return (addresses.find(({ family }) => family === "IPv4") ?? addresses[0]).address;
}

/**
 * An IPv4 peer of an IPv6 socket has its usual form.
 * @param {string} address
 */
export function plain(address) {
  return address.replace(/^::ffff:(?=\d+\.)/, "");
}

/**
 * @param {Application} app
 * @param {Protocol} protocol
 * @param {string} name
 */
function entryOf(app, protocol, name) {
  const folder = app.host.environment.SPL2JS_NAMES ?? join(homedir(), ".cache", "spl2js", "names");
  return join(folder, `${protocol}-${encodeURIComponent(name)}`);
}

/**
 * @param {Application} app
 * @param {Protocol} protocol
 * @param {string} name
 * @param {{ address: string, port: number }} bound
 */
export function publish(app, protocol, name, { address, port }) {
  const entry = entryOf(app, protocol, name);
  const host = address === "::" || address === "0.0.0.0" ? LOOPBACK : address;
  const draft = `${entry} ${process.pid}`;
  mkdirSync(join(entry, ".."), { recursive: true, mode: 0o700 });
  writeFileSync(draft, JSON.stringify({ host, port, pid: process.pid }));
  renameSync(draft, entry);
  app.onClose(() => {
    if (readEntry(entry)?.pid === process.pid) rmSync(entry);
  });
}

/**
 * @param {string} entry
 * @returns {Place & { pid: number } | undefined} Undefined unless its server is alive.
 */
function readEntry(entry) {
  try {
    const found = JSON.parse(readFileSync(entry, "utf8"));
    process.kill(found.pid, 0);
    return found;
  } catch {
    return undefined;
  }
}

/**
 * Where a client should send, if that is known yet.
 * @param {Application} app
 * @param {Protocol} protocol
 * @param {Addressing} addressing
 * @returns {Place | undefined}
 */
export function find(app, protocol, { name, address = "", port = 0 }) {
  return name === undefined ? { host: decode(address), port: portNumber(port, protocol) } : readEntry(entryOf(app, protocol, name));
}

/**
 * Like find, but waits for a name to appear. It gives undefined if the application stops first.
 * @param {Application} app
 * @param {Protocol} protocol
 * @param {Addressing} addressing
 * @returns {Waiting<Place | undefined>}
 */
export function* locate(app, protocol, addressing) {
  let place;
  while (!(place = find(app, protocol, addressing)) && !app.stopping) yield* app.sleep(LOOKUP_PERIOD);
  return place;
}
