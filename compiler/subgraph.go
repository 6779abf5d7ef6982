package compiler

import (
	"slices"
	"strconv"

	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// subgraph writes a function for the body of a subgraph, and calls it for each item of its list.
func subgraph(s *Step) {
	f, flow := s.Function, s.Node.Subgraph
	inputs, outputs := s.Node.SlotBlocks()
	list := max(slices.IndexFunc(inputs, func(port *pipes.Node) bool { return port != nil && port.Settings.Property("isMain").Bool() }), 0)
	if len(inputs) == 0 || inputs[list] == nil {
		s.Errorf("GRAPH_INPUT_NODE_NOT_FOUND", "the subgraph has no %s block for its list", pipes.GraphInput)
		return
	}
	var wanted []*pipes.Node
	var slots []int
	for slot, port := range outputs {
		if s.Used(slot) && port == nil {
			s.Errorf("DHF_OUTPUT_NODE_NOT_FOUND", "the subgraph has no %s block for its output %q", pipes.GraphOutput, s.Node.Outputs[slot].Name)
			return
		} else if s.Used(slot) {
			wanted, slots = append(wanted, port), append(slots, slot)
		}
	}

	given := map[*pipes.Node]Value{}
	var params, args []js.Expr
	for slot, port := range inputs {
		if port == nil || slot != list && !s.Connected(slot) {
			continue
		}
		arg := s.Raw(slot)
		if slot == list {
			arg = Value{Expr: js.Name("item")}
		}
		param := js.Name("var_" + strconv.Itoa(port.ID) + "_0_" + js.Camel(s.Node.Inputs[slot].Name))
		given[port], params, args = Value{param, arg.Shape}, append(params, param), append(args, arg.Expr)
	}
	name, w := js.Name(f.Global(js.Camel("executeSubgraph", s.Node.Name))), f.NewWriter()
	f.Definitions.Blank()
	f.Definitions.Include(w)
	w.Open("function $0($1)", name, params)
	steps := f.level(flow, wanted, w, given)
	var results []js.Expr
	for _, port := range wanted {
		if steps[port] == nil {
			return
		}
		results = append(results, steps[port].In(0))
	}
	passes := js.F("@pipesCore.items($0).map((item) => $1($2))", s.In(list), name, args)
	if len(results) == 1 {
		w.Line("return $0", results[0])
		s.Set(slots[0], Anything, passes)
	} else {
		w.Line("return $0", js.Array(results...))
		passes = s.Temp("passes", passes)
		for i, slot := range slots {
			s.Set(slot, Anything, js.F("$0.map((results) => results[$1])", passes, i))
		}
	}
	w.Close()
}
