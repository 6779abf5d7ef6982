package toolkit

func init() {
	declare("spl.utility",
		&Operator{Kind: "Custom", Inputs: Ports{0, Any}, Outputs: Ports{0, Any}, Submits: true},
		&Operator{
			Kind: "Split", Inputs: Ports{1, 1}, Outputs: Ports{1, Any}, Assignment: Forwarded,
			Params: []Param{{Name: "index", Mode: PerTuple, Types: []string{"integral", "list"}, Required: true}},
		},
		&Operator{
			Kind: "Beacon", Outputs: Ports{1, 1}, Assignment: Partial,
			Params: []Param{
				{Name: "iterations", Types: count},
				{Name: "period", Types: seconds},
				{Name: "initDelay", Types: seconds},
				{Name: "triggerCount", Types: count, NoEffect: true},
			},
			Functions: []string{"uint64 IterationCount()"},
		},
	)
}
