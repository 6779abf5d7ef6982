package project

import "github.com/spl2js/spl2js/pipes/diag"

// Operator is the model of a primitive operator that is written in C++ or Java.
type Operator struct {
	Namespace, Name, Description string
	// Language is "C++" or "Java".
	Language string
	// Origin is the model, or else the Java source.
	Origin     diag.Pos
	Parameters []Parameter
	// AnyParameter says that parameters which are not listed may be given too.
	AnyParameter    bool
	OutputFunctions []Function
	Inputs, Outputs []Ports
}

// Parameter is a parameter of a primitive operator.
type Parameter struct {
	Name, Description string
	// Type is as SPL spells it. It is empty if the model leaves it open, and for an enumeration.
	Type string
	// Mode is Attribute, AttributeFree, Constant, CustomLiteral or Expression, or empty if it is not known.
	Mode string
	// Words are the values of a CustomLiteral.
	Words []string
	// Many allows several values.
	Optional, Many bool
}

// Ports is a run of like ports.
type Ports struct {
	Description string
	// Count is -1 for any number.
	Count    int
	Optional bool
	// AutoAssignment says of an output that an unassigned attribute takes the input attribute of its name.
	AutoAssignment bool
}

// Function is a native function, or an operator's output function.
type Function struct {
	Namespace, Name string
	// Prototype is SPL, such as "<any T> public stateful T f(T value)". Parameters may lack names.
	Prototype, Description string
	// Language is "C++" or "Java".
	Language string
	Origin   diag.Pos
	// Toolkit is where a native function was found.
	Toolkit *Toolkit
}
