package compiler

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
)

// effects says how an operator's code touches what is not its own.
type effects uint

const (
	prints effects = 1 << iota
	drawsRandom
	seedsRandom
	// usesFiles stands for the file builtins, and the next two for a FileSink and a FileSource.
	usesFiles
	sinksFile
	readsFile
	stops
	asksIfStopping
	linksApplications
	// varies is for what a worker thread can do, but with another result each time.
	varies
	// needsMainThread is for all else that uses the application or keeps something in the runtime.
	needsMainThread
)

// builtinEffects gives the effects of a builtin by the first of these texts that its lowerings hold.
var builtinEffects = []struct {
	text    string
	effects effects
}{
	{"#app.print", prints}, {"@random.seed", seedsRandom | needsMainThread}, {"@random.", drawsRandom | varies},
	{"@files.", usesFiles | prints | needsMainThread}, {"@binaryFiles.", usesFiles | prints | needsMainThread},
	{"#app.stopping", asksIfStopping | needsMainThread}, {"#app.stop(", stops | needsMainThread},
	{"@linking.", linksApplications | needsMainThread},
	{"@timestamp.now", varies}, {"@logging.", varies}, {"@errors.abort", 0},
	{"@calendar.", 0}, {"@timeFormat.", 0}, {"@timeParsing.", 0}, {"@dateTime.", 0}, {"@numberText.", 0},
	{"#rapidJson", 0}, {"#unprefixedJson", 0}, {"@surroundings.variable", 0},
	{"#operator.channel", 0}, {"#operator.name", 0}, {"#operator.logicalName", 0},
	{"#app", needsMainThread}, {"#operator", needsMainThread},
}

func effectsOfBuiltin(e *code.Expr) effects {
	row := builtin.Find(e.Name, e.Overload.Signature)
	for _, known := range builtinEffects {
		if slices.ContainsFunc(row.Lowerings, func(l builtin.Lowering) bool { return strings.Contains(l.Template, known.text) }) {
			return known.effects
		}
	}
	if strings.Contains(row.Signature, "stateful ") {
		return needsMainThread
	}
	return 0
}

// effectsOf gathers the effects of the expressions that walk visits, and of the functions that they call.
func effectsOf(walk func(visit func(*code.Expr))) effects {
	var found effects
	seen := map[*code.Func]bool{}
	var visit func(e *code.Expr)
	visit = func(e *code.Expr) {
		switch {
		case e.Op == code.Builtin:
			found |= effectsOfBuiltin(e)
		case e.Op == code.Call && !seen[e.Func]:
			seen[e.Func] = true
			code.WalkExprs(e.Func.Body, visit)
		}
	}
	walk(visit)
	return found
}

// runningEffects are those that the operator has once it has been set up.
func (op *Operator) runningEffects() effects {
	node := *op.Node
	node.State = nil
	found := effectsOf(node.Code)
	switch {
	case op.Kind == "spl.adapter::FileSink":
		if found |= sinksFile; op.Params.Value("file").Contains(namesDevice) {
			found |= prints
		}
	case op.early || strings.Contains(op.Kind, ".topic::"):
		found |= linksApplications
	}
	return found
}

// setupEffects are those of the state clause and of the parameters that are evaluated once, which a worker thread does anew.
func (op *Operator) setupEffects() effects {
	node := pipes.Node{State: op.Node.State}
	for _, param := range op.Params {
		if !slices.Contains([]string{"filter", "index", "key", "match", "punctuate"}, param.Name) {
			node.Params = append(node.Params, param)
		}
	}
	for _, input := range op.Inputs {
		node.Inputs = append(node.Inputs, &pipes.Input{Window: input.Window})
	}
	return effectsOf(node.Code)
}

func namesDevice(e *code.Expr) bool {
	text, _ := e.Value.(string)
	return strings.HasPrefix(text, "/dev/") && text != "/dev/null"
}

// clashes reports whether a result could depend on how far code with these effects lags behind the other.
func (late effects) clashes(other effects) bool {
	both := func(a, b effects) bool { return late&a != 0 && other&b != 0 || late&b != 0 && other&a != 0 }
	return late&(stops|linksApplications) != 0 || both(prints, prints) || both(usesFiles|readsFile, usesFiles|sinksFile) ||
		both(stops, asksIfStopping) || (late|other)&seedsRandom != 0 && late&(drawsRandom|seedsRandom) != 0
}
