package toolkit

func init() {
	declare("spl.relational",
		&Operator{
			Kind: "Filter", Inputs: Ports{1, 1}, Outputs: Ports{1, 2}, Assignment: Forwarded,
			Params: []Param{{Name: "filter", Mode: PerTuple, Types: boolean}},
		},
		&Operator{
			Kind: "Functor", Inputs: Ports{1, 1}, Outputs: Ports{1, Any}, Assignment: FromInputs,
			Params: []Param{{Name: "filter", Mode: PerTuple, Types: boolean}},
		},
	)
}
