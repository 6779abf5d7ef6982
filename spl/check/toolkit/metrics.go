package toolkit

func init() {
	declare("spl.adapter", &Operator{
		Kind: "MetricsSink", Inputs: Ports{1, 1},
		Params: []Param{
			{Name: "metrics", Mode: PerTuple, Types: []string{"int64"}, Required: true, Many: true},
			{Name: "names", Types: rstring, Many: true},
			{Name: "descriptions", Types: rstring, Many: true},
			{Name: "initialValues", Types: []string{"int64"}, Many: true},
		},
	})
}
