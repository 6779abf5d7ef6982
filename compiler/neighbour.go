package compiler

import (
	"slices"

	"github.com/spl2js/spl2js/pipes"
)

// Port is a port of an operator.
type Port struct {
	Node  *pipes.Node
	Index int
}

// Producers returns the output ports that feed an input, looking past the edges of regions.
func (op *Operator) Producers(port int) []Port {
	var ports []Port
	for _, out := range op.inlets[port].sources {
		switch index := slices.Index(out.op.outlets, out); out.op.Kind {
		case pipes.Parallel:
			ports = append(ports, out.op.edges(pipes.GraphOutput)[index].Producers(0)...)
		case pipes.GraphInput:
			ports = append(ports, out.op.region.Producers(slices.Index(out.op.region.edges(pipes.GraphInput), out.op))...)
		default:
			ports = append(ports, Port{out.op.Node, index})
		}
	}
	return ports
}

// Consumers returns the input ports that an output feeds, looking past the edges of regions.
func (op *Operator) Consumers(port int) []Port {
	var ports []Port
	for _, in := range op.outlets[port].consumers {
		switch index := in.index; in.op.Kind {
		case pipes.Parallel:
			ports = append(ports, in.op.edges(pipes.GraphInput)[index].Consumers(0)...)
		case pipes.GraphOutput:
			ports = append(ports, in.op.region.Consumers(slices.Index(in.op.region.outlets, in.op.exit()))...)
		default:
			ports = append(ports, Port{in.op.Node, index})
		}
	}
	return ports
}

// ApplicationConfig is the config clause of the main composite.
func (op *Operator) ApplicationConfig() pipes.Properties { return op.c.graph.Config }
