exports.init = function (LiteGraph) {
  function Label() {
    this.addInput("in");
    this.addOutput("out");
  }
  Label.prototype.onCodeGeneration = (prefix, inputs, outputs) => [`const ${outputs.output0} = { ...${inputs.input0}, label: "#" + ${inputs.input0}.sum };`];
  LiteGraph.registerNodeType("com.acme::Label", Label);
};
