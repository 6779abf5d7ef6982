package toolkit

import "slices"

// The operators that streamsx.topology generates. What they do is in a callable, which a parameter names or holds.
func init() {
	one := Ports{1, 1}
	text := func(name string) Param { return Param{Name: name, Mode: Constant, Types: rstring} }
	flag := func(name string) Param { return Param{Name: name, Mode: Constant, Types: boolean} }
	required := func(p Param) Param { p.Required = true; return p }
	inert := func(name string) Param { return Param{Name: name, Many: true, NoEffect: true} }
	submission := []Param{
		{Name: "submissionParamNames", Mode: Constant, Types: rstring, Many: true},
		{Name: "submissionParamValues", Types: rstring, Many: true},
	}

	python := func(more ...Param) []Param {
		return slices.Concat(submission, more, []Param{
			required(text("pyModule")), required(text("pyName")), text("pyCallable"), text("pyStyle"),
			{Name: "toolkitDir", Types: rstring}, flag("pyStateful"), {Name: "outputConnections", Mode: Constant, Types: count},
		})
	}
	declare("com.ibm.streamsx.topology.functional.python",
		&Operator{Kind: "Source", Outputs: one, Params: python()},
		&Operator{Kind: "Map", Inputs: one, Outputs: one, Params: python()},
		&Operator{Kind: "FlatMap", Inputs: one, Outputs: one, Params: python()},
		&Operator{Kind: "Filter", Inputs: one, Outputs: Ports{1, 2}, Assignment: Forwarded, Params: python()},
		&Operator{Kind: "Split", Inputs: one, Outputs: Ports{1, Any}, Assignment: Forwarded, Params: python()},
		&Operator{Kind: "Punctor", Inputs: one, Outputs: one, Assignment: Forwarded, Params: python(flag("before"), flag("replace"))},
		&Operator{Kind: "HashAdder", Inputs: one, Outputs: one, Params: python()},
		&Operator{Kind: "ForEach", Inputs: one, Params: python(flag("writePunctuations"), text("writeTag"), flag("processPunctuations"))},
		&Operator{Kind: "Aggregate", Inputs: one, Outputs: one, Windowed: true, Params: python(
			text("pyPartitionBy"), text("pyPartitionByModule"), text("pyPartitionByName"), text("pyPartitionByCallable"), inert("pyPartitionIsStateful"),
		)},
	)

	jvm := []Param{inert("jar"), inert("vmArg"), inert("queueSize"), inert("inputSerializer"), inert("outputSerializer"), inert("tupleSerializer")}
	java := func(more ...Param) []Param {
		return slices.Concat(submission, jvm, more, []Param{required(text("functionalLogic"))})
	}
	plain := slices.Concat(jvm, []Param{inert("submissionParamNames"), inert("submissionParamValues")})
	declare("com.ibm.streamsx.topology.functional.java",
		&Operator{Kind: "Source", Outputs: one, Params: java()},
		&Operator{Kind: "FunctionPeriodicSource", Outputs: one, Params: java(
			Param{Name: "period", Types: seconds}, Param{Name: "initDelay", Types: seconds}, Param{Name: "iterations", Types: []string{"int64", "int32"}},
		)},
		&Operator{Kind: "Map", Inputs: one, Outputs: one, Params: java()},
		&Operator{Kind: "FlatMap", Inputs: one, Outputs: one, Params: java()},
		&Operator{Kind: "ToSPL", Inputs: one, Outputs: one, Params: java()},
		&Operator{Kind: "Filter", Inputs: one, Outputs: one, Assignment: Forwarded, Params: java()},
		&Operator{Kind: "Split", Inputs: one, Outputs: Ports{1, Any}, Assignment: Forwarded, Params: java()},
		&Operator{Kind: "ForEach", Inputs: one, Params: java()},
		&Operator{Kind: "HashAdder", Inputs: one, Outputs: one, Params: java()},
		&Operator{Kind: "HashRemover", Inputs: one, Outputs: one, Params: plain},
		&Operator{Kind: "PassThrough", Inputs: one, Outputs: one, Assignment: Forwarded, Params: plain},
		&Operator{Kind: "Aggregate", Inputs: one, Outputs: one, Windowed: true, Params: java(text("keyGetter"))},
		&Operator{Kind: "Join", Inputs: Ports{2, 2}, Outputs: one, Windowed: true, Unwindowed: []int{1}, Params: java(text("keyGetter"), text("joinKeyGetter"))},
	)
}
