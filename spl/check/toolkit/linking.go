package toolkit

func init() {
	declare("spl.adapter",
		&Operator{
			Kind: "Export", Inputs: Ports{1, 1},
			Params: []Param{
				{Name: "properties", Types: []string{"tuple"}},
				{Name: "streamId", Types: rstring},
				{Name: "allowFilter", Types: boolean},
				{Name: "congestionPolicy", Mode: Word, Words: []string{"wait", "dropConnection"}, NoEffect: true},
			},
		},
		&Operator{
			Kind: "Import", Outputs: Ports{1, 1},
			Params: []Param{
				{Name: "subscription", Mode: Free},
				{Name: "filter", Mode: Free},
				{Name: "streamId", Types: rstring},
				{Name: "applicationName", Types: rstring},
				{Name: "applicationScope", Types: rstring},
			},
		},
	)

	topic, class := Param{Name: "topic", Types: rstring, Required: true}, Param{Name: "class", Types: rstring, Required: true}
	streamType := Param{Name: "streamType", Mode: Type, Required: true}
	subscribing := func(more ...Param) []Param {
		return append([]Param{
			topic, streamType,
			{Name: "connect", Mode: Word, Words: []string{"Direct", "Buffered"}, NoEffect: true},
			{Name: "bufferCapacity", Types: []string{"int32"}},
			{Name: "bufferFullPolicy", Types: []string{"enum"}, NoEffect: true},
		}, more...)
	}
	declare("com.ibm.streamsx.topology.topic",
		&Operator{Kind: "Publish", Inputs: Ports{1, 1}, Params: []Param{topic, {Name: "allowFilter", Types: boolean}}},
		&Operator{Kind: "PublishJava", Inputs: Ports{1, 1}, Params: []Param{topic, class}},
		&Operator{Kind: "Subscribe", Outputs: Ports{1, 1}, Params: subscribing()},
		&Operator{Kind: "SubscribeJava", Outputs: Ports{1, 1}, Params: []Param{topic, class, streamType}},
		&Operator{Kind: "FilteredSubscribe", Outputs: Ports{1, 1}, Params: subscribing(
			Param{Name: "remoteFilter", Types: rstring, Required: true},
			Param{Name: "localFilterFunction", Mode: OutputTest, Words: []string{"localFilterParameter"}, Required: true},
			Param{Name: "localFilterParameter"},
		)},
	)
}
