// The patterns in the name of a FileSink's file.
import { SplError } from "../app/errors.mjs";
import { decode } from "../values/rstring.mjs";
import { ofSeconds } from "../time/timeFormat.mjs";

/** @import { Application } from "../app/running.mjs" */

/**
 * @param {Application} app
 * @param {string} pattern
 * @param {number} id
 */
export function expand(app, pattern, id) {
  if (pattern === "") throw new SplError("the name of the file to write is empty");
  if (!pattern.includes("{")) return pattern;
  const now = Math.floor(app.host.clock.wall());
  return pattern.replaceAll("{id}", String(id)).replace(/\{(local|gm)time:([^}]*)(\}?)/g, (_, zone, format, closed) => {
    if (!closed) throw new SplError(`{${zone}time: lacks its } in the file name ${decode(pattern)}`);
    return ofSeconds(app, format, now, zone === "gm");
  });
}
