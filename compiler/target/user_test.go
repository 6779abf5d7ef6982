package target

import "testing"

// hook is a user.sjs whose block my/hook has this body, on line 5, as its onCodeGeneration.
func hook(body string) string {
	return `exports.init = function (LiteGraph) {
  function Hook() { this.addInput("a"); this.addInput("b"); this.addOutput("out"); this.addProperty("p", 1); this.addWidget("text", "w", "x"); this.addWidget("text", "v", "y") }
  LiteGraph.registerNodeType("my/hook", Hook);
  Hook.prototype.onCodeGeneration = function (prefix, inputs, outputs, settings) {
    ` + body + `
  };
};`
}

func hooked(g *sketch, in port) port {
	return g.add("my/hook", object{"p": 2, "hoverText": "residue"}, in.out(1), port{}).with("widgets_values", list{"given"})
}

func TestHook(t *testing.T) {
	got := design(hooked).run("{}", hook("xdmp.log(1); console.log(2); return ['const ' + outputs.output0 + ' = [' + JSON.stringify([prefix, inputs, outputs.output0, settings]), ', `a', 'b` + ' + inputs.input0 + '] // end'];"))
	requireJSON(t, got, `["temp_node_2_", {"input0": "var_1_1_out"}, "var_2_0_out", {"properties": {"p": 2}, "widgets": {"w": "given", "v": "y"}}, "a\nb/in.json"]`)
}

func TestHooksDoNotClash(t *testing.T) {
	twice := design(func(g *sketch, in port) port { return g.all(hooked(g, in), hooked(g, in)) })
	for _, code := range []string{"const uri = 1, OUT = uri", "const { length } = String(1); let OUT = length", "var OUT = [undefined, NaN].length - 1"} {
		requireJSON(t, twice.run("{}", hook("return ['"+code+"'.replace('OUT', outputs.output0)];")), "[1, 1]")
	}
}

func TestFaultyHooks(t *testing.T) {
	for body, want := range map[string]string{
		"return missing;":                           "user.sjs:5:12: error: my/hook (node 2): ReferenceError: missing is not defined",
		"return ['let = = 1'];":                     "user.sjs:4:37: error: my/hook (node 2): onCodeGeneration returned code that does not parse",
		"return ['}', 'function g() {'];":           "does not parse",
		"return 'text';":                            "must return an array of strings",
		"return [];":                                "does not declare var_2_0_out",
		"return [require('fs').readFileSync('x')];": "fs exists only on a MarkLogic server",
		"return ['const ' + outputs.output0 + ' = xdmp.random()'];": "[BLOCK_NEEDS_MARKLOGIC]",
		"return (;": "user.sjs:5:1: error: the blocks cannot be loaded",
	} {
		requireParts(t, design(hooked).run("{}", hook(body)), want)
	}
}

const executors = `const core = require("/custom-modules/pipes/runtime/coreFunctions.sjs");
const hub = new (require("/data-hub/5/datahub.sjs"))();
function init(LiteGraph) {
  for (const name of ["swap", "twice", "list", "none"]) {
    function Block() { this.addInput("a"); this.addInput("b"); this.addWidget("text", "w", "x"); this.size = this.computeSize(); }
    if (name !== "none") Block.prototype.getRuntimeLibraryFunctionName = () => name;
    Block.prototype.onExecute = function () { core.executeBlock(this); };
    LiteGraph.registerNodeType("my/" + name, Block);
  }
}
module.exports = {
  init,
  swap: (settings, a, b) => [b, a + settings.widgets.w],
  twice: (settings, inputs, outputs) => ["const " + outputs[0] + " = " + inputs[0] + ".repeat(2) + " + inputs[1] + ";"],
  twiceExecutorType: () => core.BLOCK_EXECUTOR_GENERATOR,
  list: (settings, inputs) => [inputs.join("+")],
  listInputAsList: () => true,
};`

func TestExecutors(t *testing.T) {
	d := design(func(g *sketch, _ port) port {
		swapped := g.add("my/swap", list{"!"}, g.text("a"), g.text("b"))
		return g.add("my/list", nil, g.add("my/twice", nil, swapped), swapped.out(1))
	})
	requireJSON(t, d.run("{}", executors), `"bbundefined+a!"`)
	requireJSON(t, d.step(t, executors, "module.exports.main(content, {})"), `"bbundefined+a!"`)
	requireParts(t, design(func(g *sketch, _ port) port { return g.add("my/none", nil) }).run("{}", executors), "[BLOCK_DOES_NOT_SUPPORT_CODE_GENERATION]")
}
