package topology

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/topology/pickle"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

const wrapperModule = "streamsx.topology.runtime"

func (o *operator) pythonOriginal(r *role) original {
	prefix := "py"
	if r == keyRole {
		prefix = "pyPartitionBy"
	}
	text := func(name string) string { return compiler.Constant(o.Operator, prefix+name, "") }
	module, name, pickled := text("Module"), text("Name"), text("Callable")
	var was original
	if module != wrapperModule {
		was.about = []string{"It was " + module + "." + name + "."}
		was.definitions = []definition{{moduleFile(module), name}}
	}
	if pickled == "" {
		was.python = []js.Field{field("module", js.Quote(module)), field("name", js.Quote(name))}
		was.library = pythonLibrary(r, module+"."+name)
		return was
	}
	was.python = []js.Field{field("pickle", js.Quote(pickled))}
	outline, err := pickle.Read(pickled)
	if err != nil {
		o.Errorf(o.Params.Get(prefix+"Callable").Pos, "bad-argument", "`%sCallable` cannot be read: %v", prefix, err)
		return was
	}
	if tag, prints := printTag(outline); prints && r == forEachRole {
		was.library, was.python = js.F("@python.print($0)", js.Quote(tag)), []js.Field{field("tag", js.Quote(tag))}
	}
	if name == "_IterableInstance" {
		was.about = []string{"Its data was fixed when the application was built."}
	}
	for _, function := range outline.Functions {
		was.definitions = append(was.definitions, definition{Location: pipes.Location{File: function.File, Line: function.Line}})
	}
	return was
}

func moduleFile(module string) pipes.Location {
	return pipes.Location{File: strings.ReplaceAll(module, ".", "/") + ".py"}
}

func pythonLibrary(r *role, name string) js.Expr {
	isIdentity := name == "streamsx.topology.functions.identity" || name == wrapperModule+"._identity"
	switch {
	case r == forEachRole && (name == "streamsx.topology.functions.print_flush" || name == "builtins.print"):
		return js.F("@python.print()")
	case r == mapRole && isIdentity:
		return js.F("@python.identity")
	case r == flatMapRole && isIdentity:
		return js.F("@python.flatten")
	case r == mapRole && name == wrapperModule+"._json_force_object":
		return js.F("@python.asJsonObject")
	case r == hashRole && name == "builtins.hash":
		return js.F("@python.hash")
	}
	return js.Expr{}
}

// printTag recognises the lambda of print(tag), and finds the tag among what it closes over.
func printTag(outline *pickle.Outline) (tag string, found bool) {
	if len(outline.Functions) != 1 || !slices.Contains(outline.Strings, "print_flush") ||
		!strings.HasSuffix(strings.ReplaceAll(outline.Functions[0].File, `\`, "/"), "streamsx/topology/topology.py") {
		return "", false
	}
	i := slices.IndexFunc(outline.Strings, func(text string) bool { return strings.HasSuffix(text, ": ") })
	return outline.Strings[max(i, 0)], i >= 0
}

// wiring tells the bridge how to find a callable, and which calls it may make early or together.
func (o *operator) wiring(r *role, was original, c *callable) []js.Field {
	fields := []js.Field{field("original", js.Object(was.python...))}
	add := func(wanted bool, name string, value js.Expr) {
		if wanted {
			fields = append(fields, field(name, value))
		}
	}
	var counts []js.Expr
	for port := range o.Outputs {
		counts = append(counts, js.Integer(int64(o.app.consumers[compiler.Port{Node: o.Node, Index: port}])))
	}
	add(counts != nil && r != keyRole, "consumers", js.Array(counts...))
	// The generator counts the consumers of a stream only where they may share its objects. Whether several
	// do then depends on placement, and after isolate they do not, though that leaves no trace in the SPL.
	add(r.gives() && o.style(o.Outputs[0].Type) == pythonObjects && compiler.Constant[int64](o.Operator, "outputConnections", 0) != 1, "copies", js.Bool(true))
	catches := o.Annotation("catch") != nil && r.port >= 0
	if catches {
		exception := o.Annotation("catch").Params.Value("exception")
		catches = exception == nil || exception.Name != "none" && exception.Value != "none"
	}
	add(catches, "catches", js.Bool(true))
	add(compiler.Constant(o.Operator, "replace", false), "replace", js.Bool(true))
	add(r.windowed && o.Inputs[0].Window.Kind == "sliding", "slides", js.Bool(true))
	add(c.saved, "saved", js.Bool(true))
	if r.port < 0 {
		return fields
	}
	if leader, follows := o.leader(); follows && !r.windowed && !c.punctuated && !c.saved {
		add(true, "follows", js.Array(js.Quote(leader.Node.Name), js.Integer(int64(leader.Index))))
	}
	if behind, straight := o.path(); straight && r != keyRole {
		add(behind != "", "behind", js.Quote(behind))
		c.batched = !o.Recovers() && !r.windowed && !catches && !hasLogic(o.Node)
	}
	return fields
}

// leader is the Python operator that all the input comes from, if Python itself knows what that sends.
func (o *operator) leader() (compiler.Port, bool) {
	producers := o.app.producers[o.Node]
	if len(producers) != 1 || !isPython(producers[0].Node) || hasLogic(o.Node) {
		return compiler.Port{}, false
	}
	kind := kindOf(producers[0].Node)
	forwards := kind == "Filter" || kind == "Split" || kind == "Punctor"
	return producers[0], forwards || kind != "HashAdder" && o.style(o.Inputs[0].Type) != structured
}

func hasLogic(node *pipes.Node) bool {
	return node.State != nil || node.OnProcess != nil ||
		slices.ContainsFunc(node.Inputs, func(in *pipes.Input) bool { return in.OnTuple != nil || in.OnPunct != nil })
}

// quiet lists the SPL operators that have no effect but their output.
var quiet = []string{"spl.utility::Beacon", "spl.adapter::FileSource", "spl.relational::Filter", "spl.relational::Functor"}

// path reports whether the tuples come from one source by a path with no forks, on which nothing could show that
// they are held back. It also names the nearest Python operator on that path.
func (o *operator) path() (behind string, straight bool) {
	node := o.Node
	for steps := 0; len(node.Inputs) > 0; steps++ {
		producers := o.app.producers[node]
		if len(producers) != 1 || steps > len(o.app.producers) {
			return "", false
		}
		node = producers[0].Node
		links := 0
		for port := range node.Outputs {
			links += o.app.consumers[compiler.Port{Node: node, Index: port}]
		}
		if links != 1 || hasLogic(node) || !isPython(node) && !slices.Contains(quiet, node.Kind) {
			return "", false
		}
		if behind == "" && isPython(node) {
			behind = node.Name
		}
	}
	return behind, true
}

// sources says where the files that the pickles name are, and which folders to import from.
func (o *operator) sources() js.Expr {
	a := o.app
	if a.bridgeSources.Text != "" {
		return a.bridgeSources
	}
	files, folders := map[string]string{}, []string{}
	find := func(location pipes.Location, levels int) string {
		file, err := a.Sources.Find(location)
		if err != nil {
			return ""
		}
		folder := file.Path
		for range levels {
			folder = path.Dir(folder)
		}
		if !slices.Contains(folders, folder) && !strings.Contains(file.Path, "streamsx/topology/") {
			folders = append(folders, folder)
		}
		return file.Path
	}
	a.graph.Walk(func(node *pipes.Node) {
		for _, location := range node.Locations {
			find(location, 1)
		}
	})
	a.graph.Walk(func(node *pipes.Node) {
		for _, param := range node.Params {
			if !isPython(node) {
				return
			}
			text, _ := param.Values[0].Value.(string)
			if strings.HasSuffix(param.Name, "Module") && text != wrapperModule {
				find(moduleFile(text), strings.Count(text, ".")+1)
			} else if outline, err := pickle.Read(text); strings.HasSuffix(param.Name, "Callable") && err == nil {
				for _, function := range outline.Functions {
					files[function.File] = find(pipes.Location{File: function.File}, 1)
				}
			}
		}
	})
	var found []js.Expr
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if files[name] != "" {
			found = append(found, js.Array(js.Quote(name), js.Quote(files[name])))
		}
	}
	var imports []js.Expr
	for _, folder := range slices.Compact(append(folders, ".", "opt/python/modules", "opt/python/packages")) {
		imports = append(imports, js.Quote(folder))
	}
	a.bridgeSources = o.Setup.Module.Constant("pythonSources", js.Object(
		field("root", js.F("new URL($0, import.meta.url)", js.Quote(a.Bridge))), field("files", js.Array(found...)), field("folders", js.Array(imports...)),
	))
	return a.bridgeSources
}
