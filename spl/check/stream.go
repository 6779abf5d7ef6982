package check

import (
	"fmt"
	"slices"

	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/check/toolkit"
	"github.com/spl2js/spl2js/spl/syntax"
)

// Stream is a stream as one instance names it. It comes either from a port of a node, or, across
// the port of a composite, from other streams.
type Stream struct {
	Name    string
	From    *pipes.Endpoint
	Sources []*Stream

	written   syntax.StreamType
	scope     *scope
	resolved  *schema.Type
	resolving bool
	// exportedAs is the stream outside that this one becomes, if it is a composite's output.
	exportedAs *Stream
	// outside holds the streams beyond the edge of a parallel region that feed this one.
	outside []*Stream
}

// Entering returns the stream by which a parallel region's channel receives those on one port.
func Entering(streams []*Stream, from pipes.Endpoint) *Stream {
	return &Stream{Name: streams[0].Name, From: &from, resolved: streams[0].Type(), outside: streams}
}

// Type returns the type of the stream's tuples.
func (st *Stream) Type() *schema.Type {
	if st.resolved == nil {
		st.resolving = true
		st.resolved = st.scope.typ(st.written)
		st.resolving = false
	}
	return st.resolved
}

// typeAt returns the stream's type for a use of its name as a type.
func (st *Stream) typeAt(s *scope, pos syntax.Pos) *schema.Type {
	if !st.resolving {
		return st.Type()
	}
	// In `stream<T> T`, the first T is some other type of that name, or the type that the invoker declares.
	if y, ok := s.global("", st.Name, pos, symbol.isType); ok {
		return s.globalAlias(y.def).resolve()
	}
	if st.exportedAs != nil && !st.exportedAs.resolving {
		return st.exportedAs.Type()
	}
	s.errorf(pos, "recursive-type", "the type of the stream `%s` is defined in terms of itself", st.Name)
	return invalidType
}

// feeds reports whether other is this stream under another name.
func (st *Stream) feeds(other *Stream) bool {
	return st == other || other.written == nil && slices.ContainsFunc(slices.Concat(other.Sources, other.outside), st.feeds)
}

// portType returns the one type of the streams on an input port.
func (s *scope) portType(streams []*Stream, written *syntax.InputPort) *schema.Type {
	t := streams[0].Type()
	if written.Type != nil {
		t = s.typ(written.Type)
	}
	for i, stream := range streams {
		s.requireStreamType(stream.Type(), t, written.Streams[i].Pos, "this port")
	}
	return t
}

func (s *scope) requireStreamType(have, want *schema.Type, pos syntax.Pos, what string) {
	if have != want && !have.IsInvalid() && !want.IsInvalid() {
		s.errorf(pos, "type-mismatch", "%s carries %s, but this stream is of %s", what, want, have).Hint(tupleDifference(have, want))
	}
}

func (s *scope) requirePorts(invocation *syntax.Invocation, operator string, inputs, outputs toolkit.Ports) bool {
	fits := func(side string, n int, ports toolkit.Ports) bool {
		if ports.Allow(n) {
			return true
		}
		allowed := fmt.Sprintf("%d to %d", ports.Min, ports.Max)
		switch ports.Max {
		case ports.Min:
			allowed = fmt.Sprint(ports.Min)
		case toolkit.Any:
			allowed = fmt.Sprint("at least ", ports.Min)
		}
		d := s.errorf(invocation.Operator.Pos, "port-count", "the number of %s ports of `%s` is %s, but here it is %d", side, operator, allowed, n)
		if side == "input" && n+ports.Min > 1 {
			d.Hint("`;` separates ports, and `,` merges streams into one port")
		}
		return false
	}
	return fits("input", len(invocation.Inputs), inputs) && fits("output", len(invocation.Head.Outputs), outputs)
}
