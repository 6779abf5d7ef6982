// The names of the machine and of its user.
import { hostname, networkInterfaces, userInfo } from "node:os";
import { encode } from "../values/rstring.mjs";

export function hostName() {
  return encode(hostname());
}

export function shortHostName() {
  return hostName().split(".")[0];
}

export function userName() {
  return encode(userInfo().username);
}

/** The first IPv4 address by which another machine could reach this one, or else the loopback address. */
export function address() {
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((each) => each?.family === "IPv4" && !each.internal)?.address ?? "127.0.0.1";
}
