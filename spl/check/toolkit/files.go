package toolkit

var (
	format    = Param{Name: "format", Mode: Word, Words: []string{"csv", "txt", "line", "block", "bin"}}
	separator = Param{Name: "separator", Mode: Constant, Types: []string{"string"}}
)

func init() {
	declare("spl.adapter",
		&Operator{
			Kind: "FileSource", Inputs: Ports{0, 1}, Outputs: Ports{1, 2}, Assignment: Partial,
			Params: []Param{
				{Name: "file", Types: rstring},
				format, separator,
				{Name: "hasHeaderLine", Types: []string{"boolean", "uint32"}},
				{Name: "initDelay", Types: seconds},
			},
			Functions: []string{"rstring FileName()", "int64 TupleNumber()"},
		},
		&Operator{
			Kind: "FileSink", Inputs: Ports{1, 1}, Outputs: Ports{0, 1}, Assignment: Partial,
			Params: []Param{
				{Name: "file", Mode: PerTuple, Types: rstring, Required: true},
				format, separator,
				{Name: "quoteStrings", Mode: Constant, Types: boolean},
				{Name: "writePunctuations", Mode: Constant, Types: boolean},
				{Name: "append", Types: boolean},
				{Name: "flush", Types: []string{"uint32"}, NoEffect: true},
				{Name: "flushOnPunctuation", Mode: Constant, Types: boolean, NoEffect: true},
			},
		},
	)
}
