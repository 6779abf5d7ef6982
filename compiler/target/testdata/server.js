// Stand-ins for a MarkLogic server. Each builtin gives a value that spells the call, so a test can read what was asked.
/* oxlint-disable no-unused-vars -- The step under test uses these globals. */
function call(text) {
  return new Proxy(function () {}, {
    get(_, name) {
      if (name === "toJSON" || name === Symbol.toPrimitive) return () => text;
      return name === "toArray" ? undefined : call(`${text}.${String(name)}`);
    },
    apply: (_, __, args) => call(`${text}(${args.map(spell).join(", ")})`),
    construct: () => call(`new ${text}`),
  });
}

function spell(value) {
  if (Array.isArray(value)) return `[${value.map(spell).join(", ")}]`;
  if (typeof value === "object" && value !== null) return `{${Object.entries(value).map(([key, each]) => `${key}: ${spell(each)}`).join(", ")}}`;
  if (typeof value === "function" && !value.toJSON) return "callback";
  return typeof value === "string" ? `'${value}'` : String(value);
}

const builtins = (name, own) => new Proxy(own, { get: (_, key) => own[key] ?? call(name)[key] });

var fn = builtins("fn", { docAvailable: (uri) => uri === "/in.json", empty: () => false, count: () => 0 });
var xdmp = builtins("xdmp", { toJSON: call("xdmp.toJSON"), invokeFunction: (run, options) => call("invoke")(run(), options) });
var [cts, sem, entity, NodeBuilder, Sequence] = ["cts", "sem", "entity", "NodeBuilder", "Sequence"].map(call);
var require = (path) => (path.endsWith("vpp.sjs")
  ? { validateAndRunMappingByDoc: (...args) => ({ targetEntityType: "http://x/Order-1.0/Order", properties: { p: { output: call("map")(...args) } } }) }
  : call("require")(path));
var module = {};
var content = { uri: "/in.json", value: call("doc") };
