package pipes

import "slices"

// SlotBlocks returns, for each slot of a Pipes subgraph, the block inside that stands for it, or nil.
func (n *Node) SlotBlocks() (inputs, outputs []*Node) {
	var inputNames, outputNames []string
	for _, input := range n.Inputs {
		inputNames = append(inputNames, input.Name)
	}
	for _, output := range n.Outputs {
		outputNames = append(outputNames, output.Name)
	}
	return pair(inputNames, n.Subgraph.OfKind(GraphInput)), pair(outputNames, n.Subgraph.OfKind(GraphOutput))
}

// pair finds the inner port of each slot: the first free one with its name, or else the first
// that no slot names. A slot may be left with none.
func pair(slots []string, ports []*Node) []*Node {
	byName, taken := map[string][]*Node{}, map[*Node]bool{}
	for _, port := range ports {
		name := port.Settings.Property("name").String()
		byName[name] = append(byName[name], port)
	}
	paired := make([]*Node, len(slots))
	for slot, name := range slots {
		if named := byName[name]; len(named) > 0 {
			paired[slot], byName[name], taken[named[0]] = named[0], named[1:], true
		}
	}
	free := slices.DeleteFunc(ports, func(port *Node) bool { return taken[port] })
	for slot := range paired {
		if paired[slot] == nil && len(free) > 0 {
			paired[slot], free = free[0], free[1:]
		}
	}
	return paired
}
