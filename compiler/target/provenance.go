package target

import (
	"slices"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes"
)

// What a plugin submits takes the unnamed fields of the message that its task is working on. An
// operator that holds tuples submits them during some other message, or in another task. So it gets
// a Tag node before each input, which notes the message of each tuple, and a Recall node after each
// output, which makes that the current one. A tuple that the operator has made anew has none.
// Errors from further on stop at the Recall, or they would leave a window half emptied.
const (
	tagKind    = "hyperion::Tag"
	recallKind = "hyperion::Recall"
)

func holdsTuples(node *pipes.Node) bool {
	switch node.Kind {
	case "spl.utility::Delay", "spl.utility::ThreadedSplit", "spl.utility::Pair", "spl.utility::Barrier":
		return true
	case "spl.relational::Join":
		// An inner join submits only matches of the tuple that has just come.
		algorithm := node.Params.Value("algorithm")
		return algorithm != nil && algorithm.Name != "inner"
	}
	return slices.ContainsFunc(node.Inputs, func(input *pipes.Input) bool { return input.Window != nil })
}

// followHeldTuples adds those nodes to a graph whose list of nodes is its own.
func followHeldTuples(graph *pipes.Graph) {
	lastID := 0
	graph.Walk(func(node *pipes.Node) { lastID = max(lastID, node.ID) })
	var follow func(flow pipes.Flow) pipes.Flow
	follow = func(flow pipes.Flow) (followed pipes.Flow) {
		tags, recalls := map[pipes.Endpoint]pipes.Endpoint{}, map[pipes.Endpoint]pipes.Endpoint{}
		add := func(kind, name string, beside *pipes.Node, input pipes.Input) pipes.Endpoint {
			lastID++
			followed.Nodes = append(followed.Nodes, &pipes.Node{
				ID: lastID, Kind: kind, Name: beside.Name + name, Pos: beside.Pos,
				Inputs: []*pipes.Input{&input}, Outputs: []*pipes.Output{{Name: input.Name, Type: input.Type}},
			})
			return pipes.Endpoint{Node: lastID}
		}
		for _, node := range flow.Nodes {
			if node.Subgraph != nil {
				node = new(*node)
				node.Subgraph = new(follow(*node.Subgraph))
			}
			if !holdsTuples(node) || len(node.Outputs) == 0 {
				followed.Nodes = append(followed.Nodes, node)
				continue
			}
			for port, input := range node.Inputs {
				to := pipes.Endpoint{Node: node.ID, Port: port}
				tags[to] = add(tagKind, "Tag", node, pipes.Input{Name: input.Name, Type: input.Type})
				followed.Links = append(followed.Links, pipes.Link{From: tags[to], To: to})
			}
			followed.Nodes = append(followed.Nodes, node)
			for port, output := range node.Outputs {
				from := pipes.Endpoint{Node: node.ID, Port: port}
				recalls[from] = add(recallKind, "Recall", node, pipes.Input{Name: output.Name, Type: output.Type})
				followed.Links = append(followed.Links, pipes.Link{From: from, To: recalls[from]})
			}
		}
		for _, link := range flow.Links {
			if recall, ok := recalls[link.From]; ok {
				link.From = recall
			}
			if tag, ok := tags[link.To]; ok {
				link.To = tag
			}
			followed.Links = append(followed.Links, link)
		}
		return followed
	}
	graph.Flow = follow(graph.Flow)
}

func (s *sockets) declareTag(op *compiler.Operator) {
	plugin := s.use(op)
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { b.Submit(0, js.F("$0.messages.tag($1)", plugin, tuple)) })
}

func (s *sockets) declareRecall(op *compiler.Operator) {
	messages := js.Property(s.use(op), "messages")
	op.ForwardMarkers(0)
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		outer := b.Const("outer", js.Property(messages, "current"))
		b.Line("$0.current = $0.of($1)", messages, tuple)
		s.dropping(b, js.F("$0.of($1).message", messages, tuple), func() { b.Submit(0, tuple) })
		b.Line("$0.current = $1", messages, outer)
	})
}
