// loadAndFormatResource: a toolkit's messages, in ICU's notation.
import { SplError } from "../app/errors.mjs";
import { decode, encode } from "../values/rstring.mjs";
import { locale as localeOf } from "../app/surroundings.mjs";

/** @import { Int64 } from "../values/int64.mjs" */
/** @import { Application } from "../app/running.mjs" */

/**
 * @param {Application} app
 * @param {string} catalog JSON that has, for each ID, the message by locale. The default locale is "".
 * @param {string} id
 * @param {string} wanted A locale, or "" for that of the environment.
 * @param {(string | Int64)[]} values
 */
export function format(app, catalog, id, wanted, values = []) {
  const locale = wanted.split(/[.@]/)[0] || localeOf(app, "LC_MESSAGES");
  const texts = new Map(Object.entries(JSON.parse(decode(catalog))[id] ?? {}));
  const pattern = texts.get(locale) ?? texts.get(locale.split("_")[0]) ?? texts.get("");
  if (typeof pattern !== "string") throw new SplError(`there is no message with the ID ${decode(id)}`);
  const tag = /^[a-z]{2,3}(?:_[A-Z]{2})?/.exec(locale)?.[0].replace("_", "-");
  const text = pattern.replace(/''|'([{}](?:[^']|'')*)'?|\{\s*(\d+)\s*(,[^}]*)?\}/g, (whole, quoted, index, style) => {
    if (style) throw new SplError(`the message ${decode(id)} has ${whole}, but only placeholders such as {0} can be filled`);
    if (index === undefined) return (quoted ?? whole).replaceAll("''", "'");
    const value = values[index] ?? whole;
    return typeof value === "string" ? value : value.toLocaleString(tag ?? "en", { useGrouping: tag !== undefined, roundingMode: "halfEven" });
  });
  return encode(`${id}: ${text}`);
}
