package view

import (
	"math"
	"slices"
	"strconv"

	"github.com/d2lang/dagro"
)

// Effort is counted in the points that the layout engine must place: the boxes, and a point
// wherever a link passes a column. Its time grows faster than their number.
const (
	// thorough suits a drawing that was asked for.
	thorough = 12_000
	// quick suits one that is made on the side.
	quick = 2_500
)

const columnGap, rowGap, edgeGap = 56, 26, 14

// arrange places the members, gates and edges inside a box, and takes what that costs from the effort.
func (s *scene) arrange(owner int, effort *int) {
	inside := s.Boxes[owner].Inside
	if len(inside.Members) == 0 {
		return
	}
	in, edges := s.problem(owner)
	var out dagro.LayoutOutput
	columns, cost := columnsOf(in)
	if cost <= *effort && dagro.LayoutTyped(in, &out) == nil {
		*effort -= cost
	} else {
		s.Simplified, out = true, stack(in, columns)
	}

	// Edges run straight through a column, and bend only in the gaps, so they cross no box.
	halfWidths := map[int]int{}
	left, top, right, bottom := math.MaxInt, math.MaxInt, math.MinInt, math.MinInt
	occupy := func(x, y float64, width, height int) (int, int) {
		cx, cy := int(math.Round(x)), int(math.Round(y))
		halfWidths[cx] = max(halfWidths[cx], width/2)
		left, top, right, bottom = min(left, cx-width/2), min(top, cy-height/2), max(right, cx+width/2), max(bottom, cy+height/2)
		return cx, cy
	}
	for i, member := range inside.Members {
		b := s.Boxes[member]
		b.X, b.Y = occupy(out.Nodes[i].X, out.Nodes[i].Y, b.Width, b.Height)
	}
	for i, g := range inside.Gates {
		at := out.Nodes[len(inside.Members)+i]
		_, g.Y = occupy(at.X, at.Y, 0, 0)
	}
	for i, e := range edges {
		route := out.Edges[i]
		if !route.HasXY {
			e.Label = nil
		} else if e.Label != nil {
			e.Label.X, e.Label.Y = occupy(route.X, route.Y, e.Label.Width, e.Label.Height)
		}
		// The engine ends a route at the edge of a box.
		from, to := out.Nodes[in.Edges[i].V], out.Nodes[in.Edges[i].W]
		route.Points[0], route.Points[len(route.Points)-1] = dagro.Point{X: from.X, Y: from.Y}, dagro.Point{X: to.X, Y: to.Y}
		for _, point := range route.Points {
			x, y := occupy(point.X, point.Y, 0, 0)
			e.Runs = append(e.Runs, [3]int{x, x, y})
		}
	}

	inside.Width, inside.Height = right-left, bottom-top
	for _, member := range inside.Members {
		s.Boxes[member].X -= left
		s.Boxes[member].Y -= top
	}
	for _, g := range inside.Gates {
		g.Y -= top
	}
	for _, e := range edges {
		for i, run := range e.Runs {
			e.Runs[i] = [3]int{run[0] - halfWidths[run[0]] - left, run[0] + halfWidths[run[0]] - left, run[2] - top}
		}
		if e.Label != nil {
			e.Label.X -= left
			e.Label.Y -= top
		}
	}
}

// problem states a level for the engine: first its members, then its gates. The edges that it
// returns are the engine's first ones, and leave out those from a box to itself.
func (s *scene) problem(owner int) (*dagro.LayoutInput, []*edge) {
	inside := s.Boxes[owner].Inside
	// Where there are many edges, they bend steeply, and need wider gaps to be told apart.
	gap := columnGap + min(len(inside.Edges)/4*2, 2*columnGap)
	in := &dagro.LayoutInput{RankDir: "LR", RankSep: float64(gap), NodeSep: rowGap, EdgeSep: edgeGap}
	node := func(width, height int) int {
		in.Nodes = append(in.Nodes, dagro.LayoutNode{ID: strconv.Itoa(len(in.Nodes)), Parent: -1, Width: float64(width), Height: float64(height)})
		return len(in.Nodes) - 1
	}
	join := func(from, to int) *dagro.LayoutEdge {
		in.Edges = append(in.Edges, dagro.LayoutEdge{V: from, W: to, Name: strconv.Itoa(len(in.Edges)), HasName: true, Minlen: 1, Weight: 1, LabelPos: "c"})
		return &in.Edges[len(in.Edges)-1]
	}
	members, gates := map[int]int{}, map[int]int{}
	for _, member := range inside.Members {
		members[member] = node(s.Boxes[member].Width, s.Boxes[member].Height)
	}
	for _, g := range inside.Gates {
		gates[g.Stream] = node(0, 0)
	}
	end := func(box, stream int) int {
		if box == owner {
			return gates[stream]
		}
		return members[box]
	}
	var edges []*edge
	for _, e := range inside.Edges {
		if e.From == e.To {
			e.Label = nil
			continue
		}
		edges = append(edges, e)
		if joined := join(end(e.From, e.Stream), end(e.To, e.Stream)); e.Label != nil {
			joined.Width, joined.Height = float64(e.Label.Width), float64(e.Label.Height)
		}
	}

	// Gates belong in the first and the last column. Their edges are made long enough for that,
	// and an unseen anchor on each side keeps them in line.
	columns, _ := columnsOf(in)
	last := slices.Max(columns[:len(members)])
	for i, e := range edges {
		if e.From == owner {
			in.Edges[i].Minlen = float64(max(columns[in.Edges[i].W], 1))
		} else if e.To == owner {
			in.Edges[i].Minlen = float64(last + 1 - columns[in.Edges[i].V])
		}
	}
	for _, out := range []bool{false, true} {
		anchor := -1
		for _, g := range inside.Gates {
			if g.Out != out {
				continue
			}
			if anchor < 0 {
				anchor = node(0, 0)
			}
			tie := join(anchor, gates[g.Stream])
			if tie.Weight = float64(len(edges)); out {
				tie.V, tie.W = tie.W, tie.V
			}
		}
	}
	return in, edges
}

// columnsOf puts each node after all that lead to it, but for feedback. It also returns the
// effort that the engine would need.
func columnsOf(in *dagro.LayoutInput) (columns []int, effort int) {
	const unseen, open = -1, -2
	before := make([][]dagro.LayoutEdge, len(in.Nodes))
	for _, e := range in.Edges {
		before[e.W] = append(before[e.W], e)
	}
	columns = slices.Repeat([]int{unseen}, len(in.Nodes))
	var visit func(node int) int
	visit = func(node int) int {
		if columns[node] == unseen {
			columns[node] = open
			column := 0
			for _, e := range before[node] {
				if earlier := visit(e.V); earlier != open {
					column = max(column, earlier+int(e.Minlen))
				}
			}
			columns[node] = column
		}
		return columns[node]
	}
	for node := range slices.Backward(in.Nodes) {
		visit(node)
	}
	effort = len(in.Nodes)
	for _, e := range in.Edges {
		effort += 2*max(columns[e.W]-columns[e.V], columns[e.V]-columns[e.W]) - 1
	}
	return columns, effort
}

// stack is the layout, in linear time, of a level that is too large for the engine. Its edges go
// straight to their ends, and have no labels.
func stack(in *dagro.LayoutInput, columns []int) dagro.LayoutOutput {
	count := slices.Max(columns) + 1
	widths, heights, xs, filled := make([]float64, count), make([]float64, count), make([]float64, count), make([]float64, count)
	for i, node := range in.Nodes {
		widths[columns[i]] = max(widths[columns[i]], node.Width)
		heights[columns[i]] += node.Height + rowGap
	}
	for column := 1; column < count; column++ {
		xs[column] = xs[column-1] + (widths[column-1]+widths[column])/2 + 2*columnGap
	}
	var out dagro.LayoutOutput
	for i, node := range in.Nodes {
		column, height := columns[i], node.Height+rowGap
		out.Nodes = append(out.Nodes, dagro.NodeLayout{X: xs[column], Y: filled[column] + (height-heights[column])/2})
		filled[column] += height
	}
	for range in.Edges {
		out.Edges = append(out.Edges, dagro.EdgeLayout{Points: make([]dagro.Point, 2)})
	}
	return out
}
