package topology

import (
	"cmp"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// role is what an operator wants of a callable.
type role struct {
	// name is the runtime's word for it, and suffix tells an operator's callables apart.
	name, suffix string
	// port is the input that it reads, or -1.
	port     int
	windowed bool
	// returns is the JSDoc type of its result, with T for a value of the output. Rule says what becomes of that.
	returns, rule string
}

var (
	sourceRole    = &role{name: "source", port: -1, returns: "Iterable<T> | AsyncIterable<T>", rule: "Gives the values of the stream. Nulls are skipped."}
	mapRole       = &role{name: "map", returns: "T | null", rule: "Null drops the value."}
	flatMapRole   = &role{name: "flatMap", returns: "Iterable<T> | null", rule: "Each item that is not null goes on."}
	filterRole    = &role{name: "filter", returns: "boolean", rule: "True keeps the value."}
	splitRole     = &role{name: "split", returns: "number", rule: "Picks an output, modulo their number. A negative number drops the value."}
	punctuateRole = &role{name: "punctuate", returns: "boolean", rule: "True ends a window at this value."}
	forEachRole   = &role{name: "forEach", returns: "void", rule: "Takes each value."}
	hashRole      = &role{name: "hash", returns: "unknown", rule: "Values with equal results go to one channel."}
	aggregateRole = &role{name: "map", windowed: true, returns: "T | null", rule: "Sums up a window, which is oldest first. Null gives nothing."}
	joinRole      = &role{name: "map", port: 1, returns: "T | null", rule: "Joins a value with the window. Null gives nothing."}
	keyRole       = &role{name: "key", suffix: "key", returns: "unknown", rule: "Values with equal keys share a window."}
	joinKeyRole   = &role{name: "key", suffix: "joinKey", port: 1, returns: "unknown", rule: "Gives the key of the window to join with."}
)

func (r *role) gives() bool { return r.name == "source" || r.name == "map" || r.name == "flatMap" }

// original is what the SPL tells of a callable.
type original struct {
	// library makes the library's function. It is the zero Expr for one of the user's.
	library js.Expr
	// wrapper is what the library puts around the user's function, which then has these params and result.
	wrapper       js.Expr
	params        []param
	returns, rule string
	// about says what it was, and definitions where it may be written.
	about       []string
	definitions []definition
	// python is what the bridge finds it by.
	python []js.Field
}

// definition is found by its line, or else by its name.
type definition struct {
	pipes.Location
	name string
}

// callable is a callable in the generated code.
type callable struct {
	instance                     js.Expr
	bridged, batched, punctuated bool
	// saved says that its state in Python is in the checkpoints.
	saved bool
}

func (c *callable) invoke(b *compiler.Body, method string, args ...js.Expr) js.Expr {
	call := js.Call(js.Property(c.instance, method), args...)
	if c.bridged {
		return b.Wait(call)
	}
	return call
}

// unlessSkipped gives a call's result, and returns if a Python __exit__ has swallowed its exception.
func (c *callable) unlessSkipped(b *compiler.Body, hint string, call js.Expr) js.Expr {
	if !c.bridged {
		return call
	}
	result := b.Const(hint, call)
	b.Line("if ($0 === undefined) return", result)
	return result
}

func field(name string, value js.Expr) js.Field { return js.Field{Name: name, Value: value} }

// callable declares one of the operator's callables.
func (o *operator) callable(r *role) *callable {
	c := &callable{bridged: !o.isJava && o.app.Bridge != ""}
	c.punctuated = r == forEachRole && compiler.Constant(o.Operator, "processPunctuations", false)
	read, language := o.pythonOriginal, js.F("@python.language")
	if o.isJava {
		read, language = o.javaOriginal, js.F("@java.language")
	}
	was := read(r)
	isLibrary := was.library.Text != ""
	hasState := compiler.Constant(o.Operator, "pyStateful", false) && !isLibrary
	spec := []js.Field{field("role", js.Quote(r.name))}
	if isLibrary {
		spec = append(spec, field("library", was.library))
	} else {
		spec = append(spec, field("binding", o.bind(r, was, c)))
	}
	if was.wrapper.Text != "" {
		spec = append(spec, field("wrapper", was.wrapper))
	}
	if r.name == "hash" || r.name == "key" {
		spec = append(spec, field("language", language))
	}
	o.Param("outputConnections")
	// The generator writes the application into a toolkit of its own, so that is the application's directory.
	if directory := o.Param("toolkitDir"); directory != nil && c.bridged && !isLibrary {
		spec = append(spec, field("directory", js.F("@rstring.decode($0)", o.Setup.Expr(directory))))
	}
	if o.Param("pyStyle"); r.windowed {
		spec = append(spec, field("input", js.F("@callables.listOf($0)", o.form(o.Inputs[0].Type, false))))
	} else if r.port >= 0 {
		spec = append(spec, field("input", o.form(o.Inputs[r.port].Type, isLibrary)))
	}
	if r.gives() {
		spec = append(spec, field("output", o.form(o.Outputs[0].Type, isLibrary)))
	}
	if parameters := o.parameters(); parameters != nil && !isLibrary {
		spec = append(spec, field("parameters", js.Object(parameters...)))
	}
	if c.punctuated {
		spec = append(spec, field("punctuated", js.Bool(true)))
	}
	hint := cmp.Or(r.suffix, "callable")
	if !c.bridged {
		c.instance = o.Const(hint, js.F("new @callables.Callable(app, $0, $1)", o.Record(), js.Object(spec...)))
		o.Keep(c.instance)
		return c
	}
	o.Exclusive()
	// Python numbers the keys of a window, so a key function has state even if the user's has none.
	c.saved = hasState && o.AsksForRecovery() || r == keyRole && o.Recovers() || r == sourceRole && o.InConsistentRegion()
	spec = append(spec, o.wiring(r, was, c)...)
	c.instance = o.Const(hint, js.F("new @bridge.Bridged(@bridge.of(app, $0), $1, $2)", o.sources(), o.Record(), js.Object(spec...)))
	if c.saved {
		o.Keep(js.F("new @pythonState.PythonState($0)", c.instance))
		return c
	}
	if o.Keep(c.instance); hasState {
		o.CannotRecover("the state of a Python object is saved only if its operator asks for checkpoints")
	}
	return c
}

// parameters are the submission parameters, of which every functional operator gets all.
func (o *operator) parameters() (fields []js.Field) {
	names, values := o.ParamValues("submissionParamNames"), o.ParamValues("submissionParamValues")
	if len(names) != len(values) {
		o.refuse("`submissionParamNames` and `submissionParamValues` must have as many values")
		return nil
	}
	for i, name := range names {
		fields = append(fields, field(name.Value.(string), js.F("@rstring.decode($0)", o.Setup.Expr(values[i]))))
	}
	return fields
}
