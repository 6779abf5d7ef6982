package toolkit

import "slices"

func flag(name string) Param { return Param{Name: name, Mode: Constant, Types: boolean} }

func choice(name string, words ...string) Param { return Param{Name: name, Mode: Word, Words: words} }

func mandatory(p Param) Param {
	p.Required = true
	return p
}

// The parameters that the operators which read or write a format have in common.
var (
	size        = []string{"uint32"}
	compression = choice("compression", "gzip", "zlib", "bzip2")
	eolMarker   = Param{Name: "eolMarker", Mode: Constant, Types: rstring}
	blockSize   = Param{Name: "blockSize", Types: size}
	headerLines = Param{Name: "hasHeaderLine", Types: []string{"boolean", "uint32"}}
	suppress    = Param{Name: "suppress", Mode: Attribute, Many: true}
	startDelay  = Param{Name: "initDelay", Types: seconds}
	filtering   = []Param{compression, {Name: "encoding", Types: rstring}}
	formatting  = []Param{
		choice("format", "csv", "txt", "line", "block", "bin"),
		{Name: "separator", Mode: Constant, Types: []string{"string", "uint8", "int8"}},
		flag("hasDelayField"),
	}
	reading = slices.Concat(formatting, []Param{
		{Name: "defaultTuple", Types: []string{"tuple"}},
		choice("parsing", "strict", "permissive", "fast"),
		flag("ignoreExtraCSVValues"), flag("readPunctuations"),
	})
	writing = slices.Concat(formatting, []Param{flag("quoteStrings"), flag("writePunctuations")})
)

func init() {
	declare("spl.adapter",
		&Operator{
			Kind: "FileSource", Inputs: Ports{0, 1}, Outputs: Ports{1, 2}, Assignment: Partial,
			Params: slices.Concat([]Param{{Name: "file", Types: rstring}}, reading, filtering, []Param{
				eolMarker, blockSize, headerLines, startDelay, flag("hotFile"), flag("deleteFile"),
				{Name: "moveFileToDirectory", Types: rstring},
				{Name: "ignoreOpenErrors", Types: boolean},
			}),
			Functions: []string{"rstring FileName()", "int64 TupleNumber()"},
		},
		&Operator{
			Kind: "FileSink", Inputs: Ports{1, 1}, Outputs: Ports{0, 1},
			Params: slices.Concat([]Param{{Name: "file", Mode: PerTuple, Types: rstring, Required: true}}, writing, filtering, []Param{
				eolMarker, suppress, flag("flushOnPunctuation"),
				{Name: "flush", Types: size},
				{Name: "append", Types: boolean},
				choice("closeMode", "never", "punct", "count", "size", "time", "dynamic"),
				{Name: "tuplesPerFile", Types: []string{"uint32", "uint64"}},
				{Name: "bytesPerFile", Types: []string{"uint32", "uint64"}},
				{Name: "timePerFile", Types: seconds},
				{Name: "moveFileToDirectory", Types: rstring},
				choice("writeFailureAction", "terminate", "log", "ignore"),
				{Name: "truncateOnReset", Types: boolean, NoEffect: true},
				flag("writeStateHandlerCallbacks"),
			}),
		},
		&Operator{
			Kind: "DirectoryScan", Outputs: Ports{1, 1}, Assignment: Partial,
			Params: []Param{
				{Name: "directory", Types: rstring, Required: true},
				{Name: "pattern", Types: rstring},
				{Name: "sleepTime", Types: seconds},
				startDelay, choice("sortBy", "date", "name"), choice("order", "ascending", "descending"),
				{Name: "moveToDirectory", Types: rstring},
				{Name: "ignoreDotFiles", Types: boolean},
				{Name: "ignoreExistingFilesAtStartup", Types: boolean},
			},
			Functions: []string{
				"rstring FileName()", "rstring Directory()", "rstring FilePath()", "rstring FullPath()",
				"rstring DestinationDirectory()", "rstring DestinationFilePath()", "rstring DestinationFullPath()",
				"uint64 Size()", "uint64 Atime()", "uint64 Ctime()", "uint64 Mtime()",
			},
		},
	)
	blobInput := func(name string) Param { return Param{Name: name, Mode: PerTuple, Types: []string{"blob"}} }
	declare("spl.utility",
		&Operator{
			Kind: "Parse", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Assignment: Partial,
			Params:    slices.Concat(reading, []Param{eolMarker, blockSize, headerLines, blobInput("parseInput")}),
			Functions: []string{"int64 TupleNumber()"},
		},
		&Operator{
			Kind: "Format", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Assignment: FromInputs,
			Params:    slices.Concat(writing, []Param{eolMarker, suppress}),
			Functions: []string{"blob Output()"},
		},
		&Operator{
			Kind: "Compress", Inputs: Ports{1, 1}, Outputs: Ports{1, 1},
			Params: []Param{mandatory(compression), blobInput("compressionInput"), flag("flushOnPunct")},
		},
		&Operator{
			Kind: "Decompress", Inputs: Ports{1, 1}, Outputs: Ports{1, 1},
			Params: []Param{mandatory(compression), blobInput("decompressionInput"), flag("flushOnPunct"), flag("flushPerTuple")},
		},
	)
}
