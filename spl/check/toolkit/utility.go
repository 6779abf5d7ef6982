package toolkit

func init() {
	bufferSize := Param{Name: "bufferSize", Types: []string{"uint32"}}
	synchronizing := []Param{
		bufferSize,
		{Name: "partitionByLHS", Mode: PerTuple, Many: true},
		{Name: "partitionByRHS", Mode: PerTuple, Many: true},
		{Name: "partitionBy", Mode: PerTuple, Many: true, Numbered: true},
	}
	declare("spl.control", &Operator{Kind: "JobControlPlane"})
	declare("spl.utility",
		&Operator{Kind: "Custom", Inputs: Ports{0, Any}, Outputs: Ports{0, Any}, Submits: true},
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
		&Operator{
			Kind: "Split", Inputs: Ports{1, 1}, Outputs: Ports{1, Any}, Assignment: Forwarded,
			Params: []Param{
				{Name: "index", Mode: PerTuple, Types: []string{"integral", "list"}},
				{Name: "file", Types: rstring},
				{Name: "key", Mode: PerTuple},
			},
		},
		&Operator{
			Kind: "ThreadedSplit", Inputs: Ports{1, 1}, Outputs: Ports{1, Any}, Assignment: Forwarded,
			Params: []Param{{Name: "bufferSize", Types: bufferSize.Types, Required: true}},
		},
		&Operator{Kind: "Union", Inputs: Ports{2, Any}, Outputs: Ports{1, 1}},
		&Operator{Kind: "Barrier", Inputs: Ports{2, Any}, Outputs: Ports{1, 1}, Assignment: FromInputs, Params: synchronizing},
		&Operator{Kind: "Pair", Inputs: Ports{2, Any}, Outputs: Ports{1, 1}, Assignment: Forwarded, Params: synchronizing},
		&Operator{
			Kind: "DeDuplicate", Inputs: Ports{1, 1}, Outputs: Ports{1, 2}, Assignment: FromInputs,
			Params: []Param{
				{Name: "key", Mode: PerTuple, Many: true},
				{Name: "timeOut", Types: seconds},
				{Name: "count", Types: []string{"uint64"}},
				{Name: "deltaAttribute", Mode: Attribute, Types: []string{"integral", "floatingpoint", "timestamp", "enum"}},
				{Name: "delta"},
				{Name: "resetOnDuplicate", Mode: Constant, Types: boolean},
				{Name: "flushOnPunctuation", Mode: Constant, Types: boolean},
			},
		},
		&Operator{
			Kind: "DynamicFilter", Inputs: Ports{2, 3}, Outputs: Ports{1, 2}, Assignment: Forwarded,
			Params: []Param{
				{Name: "key", Mode: PerTuple, Ports: []int{0}, Many: true, Required: true},
				{Name: "addKey", Mode: PerTuple, Ports: []int{1}, Many: true, Required: true},
				{Name: "removeKey", Mode: PerTuple, Ports: []int{2}, Many: true},
			},
		},
		&Operator{
			Kind: "Switch", Inputs: Ports{2, 2}, Outputs: Ports{1, 1}, Assignment: Forwarded,
			Params: []Param{
				{Name: "status", Mode: PerTuple, Ports: []int{1}, Types: boolean, Required: true},
				{Name: "initialStatus", Types: boolean},
			},
		},
		&Operator{
			Kind: "Gate", Inputs: Ports{2, 2}, Outputs: Ports{1, 1}, Assignment: Forwarded,
			Params: []Param{
				{Name: "maxUnackedTupleCount", Types: count, Required: true},
				{Name: "numTuplesToAck", Mode: PerTuple, Ports: []int{1}, Types: count},
			},
		},
		&Operator{
			Kind: "Throttle", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Assignment: Forwarded,
			Params: []Param{
				{Name: "rate", Types: []string{"float64"}, Required: true},
				{Name: "period", Types: seconds},
				{Name: "includePunctuations", Mode: Constant, Types: boolean},
				{Name: "precise", Mode: Constant, Types: boolean, NoEffect: true},
			},
		},
		&Operator{
			Kind: "Delay", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Assignment: Forwarded,
			Params: []Param{{Name: "delay", Types: seconds, Required: true}, bufferSize},
		},
		&Operator{Kind: "ReplayableStart", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Assignment: Forwarded},
	)
}
