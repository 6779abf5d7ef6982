// The part of LiteGraph that a user.sjs meets, and the calls by which the compiler asks its blocks
// for code. It runs in goja, and takes and gives JSON text.
// oxlint-disable-next-line no-unused-expressions -- The script's value is this function.
(function designer(library) {
  "use strict";

  class Base {
    addInput(name, type) {
      return add(this, "inputs", { name, type });
    }
    addOutput(name, type) {
      return add(this, "outputs", { name, type });
    }
    addWidget(type, name, value, callback, options) {
      return add(this, "widgets", { type, name, value, callback, options });
    }
    addProperty(name, value, type) {
      (this.properties ??= {})[name] = value;
      return { name, type, default_value: value };
    }
    computeSize() {
      return [0, 0];
    }
  }

  function add(block, list, entry) {
    (block[list] ??= []).push(entry);
    return entry;
  }

  const types = new Map();
  if (typeof library.init !== "function") throw new TypeError("the file must export init(LiteGraph)");
  library.init({
    registerNodeType(type, constructor) {
      for (const method of Object.getOwnPropertyNames(Base.prototype)) constructor.prototype[method] ??= Base.prototype[method];
      types.set(String(type), constructor);
    },
  });

  function lines(code, hook) {
    if (!Array.isArray(code) || code.some((line) => typeof line !== "string")) throw new TypeError(`${hook} must return an array of strings`);
    return code.join("\n");
  }

  /** Makes a block, and gives it the node's settings. Those of an SPL operator are its parameters. */
  function configure(request) {
    const block = new (types.get(request.type))();
    const properties = { ...block.properties };
    for (const name of Object.keys(properties)) {
      if (Object.hasOwn(request.properties ?? {}, name)) properties[name] = request.properties[name];
    }
    const widgets = {};
    block.widgets?.forEach((widget, i) => {
      if (i < request.widgets?.length) widget.value = request.widgets[i];
      widgets[widget.name] = widget.value;
    });
    const declared = [...Object.keys(properties), ...Object.keys(widgets)];
    Object.assign(properties, request.parameters);
    Object.assign(widgets, request.parameters);
    block.properties = properties;
    return { block, declared, settings: { properties, widgets } };
  }

  function generate(request) {
    const { block, declared, settings } = configure(request);
    const slots = (names, side) => Array.from({ length: Math.max(names.length, block[side]?.length ?? 0) }, (_, i) => names[i]);
    const inputs = slots(request.inputs, "inputs");
    const outputs = slots(request.outputs, "outputs").map((name, i) => name ?? `${request.prefix}output${i}`);
    if (typeof block.onCodeGeneration === "function") {
      const keyed = (names, word) => Object.fromEntries(names.map((name, i) => [word + i, name]).filter(([, name]) => name));
      const code = block.onCodeGeneration(request.prefix, keyed(inputs, "input"), keyed(outputs, "output"), settings);
      return { declared, hook: "onCodeGeneration", source: String(block.onCodeGeneration), code: lines(code, "onCodeGeneration") };
    }
    if (typeof block.getRuntimeLibraryFunctionName !== "function") return {};
    const hook = String(block.getRuntimeLibraryFunctionName());
    if (typeof library[hook] !== "function") throw new TypeError(`the file does not export the executor ${hook}`);
    const ask = (question) => library[hook + question]?.();
    const dependencies = ask("Dependencies");
    if (ask("ExecutorType") === library.BLOCK_EXECUTOR_GENERATOR) {
      const code = library[hook](settings, inputs.map((name) => name || "undefined"), outputs);
      return { declared, hook, dependencies, source: String(library[hook]), code: lines(code, hook) };
    }
    return {
      declared, hook, dependencies, delegates: true, settings: JSON.stringify(settings), inputs: inputs.length,
      inputAsList: Boolean(ask("InputAsList")) || inputs.length === 0,
      returnsArray: Boolean(ask("ReturnAlwaysAnArray")) || outputs.length > 1,
    };
  }

  return (text) => JSON.stringify(text ? generate(JSON.parse(text)) : { types: [...types.keys()] });
});
