package toolkit

func init() {
	name := func(param string) Param { return Param{Name: param, Mode: Constant, Types: rstring} }
	vmArg := Param{Name: "vmArg", Types: rstring, Many: true, NoEffect: true}
	declare("com.ibm.streamsx.json",
		&Operator{
			Kind: "JSONToTuple", Inputs: Ports{1, 1}, Outputs: Ports{1, 2},
			Params: []Param{
				{Name: "inputAttribute", Mode: Attribute},
				name("jsonStringAttribute"), name("jsonStringOutputAttribute"), name("targetAttribute"), name("prefixToIgnore"),
				{Name: "ignoreParsingError", Types: boolean},
				vmArg,
			},
		},
		&Operator{
			Kind: "TupleToJSON", Inputs: Ports{1, 1}, Outputs: Ports{1, 1},
			Params: []Param{
				{Name: "inputAttribute", Mode: Attribute},
				name("rootAttribute"), name("jsonStringAttribute"),
				{Name: "prefixToIgnore", Types: rstring},
				vmArg,
			},
		},
	)
}
