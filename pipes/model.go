package pipes

// Model is what a toolkit says about a primitive operator that has no block, for whoever must port it.
type Model struct {
	Description string
	// Language is C++ or Java, and File is where the model or the source lies within its toolkit.
	Language, File string
	// Params and Functions describe each parameter and output function in a line.
	Params, Functions []string
}
