package main

// scFlags are the flags of IBM's sc that steer only C++, indexing or deployment. They are accepted,
// so that a Makefile can call `spl2js build` in place of sc. Flags that change what a program does are not.
type scFlags struct {
	StandaloneApplication    bool `hidden:"" short:"T"`
	OptimizedCodeGeneration  bool `hidden:"" short:"a"`
	CodeBeautification       bool `hidden:"" short:"z"`
	Debug                    bool `hidden:"" short:"g"`
	PreferFacadeTuples       bool `hidden:"" short:"k"`
	StaticLink               bool `hidden:"" short:"s"`
	VerboseMode              bool `hidden:"" short:"v"`
	RelaxFusion              bool `hidden:"" short:"O" name:"set-relax-fusion-relocatability-restartability"`
	AllowConvenienceFusion   bool `hidden:"" name:"allow-convenience-fusion-options"`
	IgnoreTimestamps         bool `hidden:""`
	NoMixedModePreprocessing bool `hidden:""`
	NoToolkitIndexing        bool `hidden:""`
	RebuildToolkits          bool `hidden:""`
	TolerateMissingToolkits  bool `hidden:""`
	ValidateHosts            bool `hidden:""`
	VerboseModelErrors       bool `hidden:""`

	NumMakeThreads        string `hidden:"" short:"j"`
	NumDistccRemoteHosts  string `hidden:"" short:"r"`
	CxxFlags              string `hidden:"" short:"x"`
	LdFlags               string `hidden:"" short:"w"`
	CxxStandard           string `hidden:"" name:"c++std"`
	PartMode              string `hidden:"" short:"p"`
	DefaultPoolSize       string `hidden:"" short:"d"`
	UseTransport          string `hidden:"" short:"F"`
	ProfilingSamplingRate string `hidden:"" short:"S"`
	MaxPeCPUFraction      string `hidden:"" short:"Z" name:"max-pe-cpu-fraction"`
	AvoidRuntimeYield     string `hidden:""`
	DefaultRelocatable    string `hidden:""`
	DefaultRestartable    string `hidden:""`
	MaxFilenameLength     string `hidden:""`
	TransportStatDir      string `hidden:""`
}
