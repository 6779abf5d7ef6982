// Uppercase, converted from Uppercase.spl by spl2js.
import * as hyperion from "./runtime/targets/hyperion.mjs";
import * as hyperionMessages from "./runtime/targets/hyperionMessages.mjs";
import * as optional from "./runtime/values/optional.mjs";
import * as ports from "./runtime/targets/ports.mjs";
import * as rstring from "./runtime/values/rstring.mjs";
import * as ustring from "./runtime/values/ustring.mjs";

export const application = { name: "Uppercase", create: createUppercase };

// The plugin of Hyperion's tutorial, which puts the field `message` in upper case.
function createUppercase(app) {
  // Start code for hyperion::Pull - nodeId = 1
  // Entries · Uppercase.spl:5:41
  const plugin = hyperion.pluginOf(app);
  function* pullEntries() {
    while (yield* ports.arrival(app, plugin.incoming)) {
      for (const message of plugin.incoming.takeAll()) {
        try {
          const tuple = plugin.messages.read(message, readEntry);
          yield* onShouted(tuple);
        } catch (error) {
          plugin.drop(message, error);
        }
      }
    }
    // Messages end only when the plugin has drained. What operators still hold belongs to no one message.
    plugin.messages.current = hyperionMessages.NOTHING;
    app.stop();
  }
  app.spawn(pullEntries);

  // Start code for spl.relational::Functor - nodeId = 2
  // Shouted · Uppercase.spl:7:5
  function* onShouted(entry) {
    yield* onShouted2({
      message: entry.message !== null ? ustring.upper(optional.unwrap(entry.message)) : entry.message,
    });
  }

  // Start code for hyperion::Push - nodeId = 3
  // Shouted · Uppercase.spl:5:57
  function* onShouted2(entry) {
    plugin.outgoing.put(writeEntry(entry, plugin.messages.current));
    while (plugin.outgoing.full) yield ports.room(app, plugin.outgoing);
  }
}

function writeEntry(tuple, rest) {
  let members = "";
  members += tuple.message === null ? rest.nullMember("message") : `,"message":${hyperionMessages.ustring(tuple.message)}`;
  return rest.object(members);
}

function readEntry(input, rest) {
  let message;
  for (let key = input.openObject(); key !== undefined; key = input.nextKey()) {
    switch (key) {
      case "message": message = input.acceptNull() ? null : rstring.decode(input.asString()); break;
      default: input.keep(rest);
    }
  }
  return { message: message === undefined ? rest.lacks("message") : message };
}

await hyperion.main(import.meta.url, application, { pulls: true, pushes: true });
//# sourceMappingURL=Uppercase.mjs.map
