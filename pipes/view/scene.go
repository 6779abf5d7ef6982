package view

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// The most that SVG and Page draw.
const (
	MaxBoxes = 5_000
	MaxLinks = 20_000
)

// scene is a picture with positions. page/scene.d.ts describes its JSON.
type scene struct {
	Boxes []*sceneBox `json:"boxes"`
	// Simplified says that some level was too large for the layout engine.
	Simplified bool `json:"simplified,omitempty"`
}

type sceneBox struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Caption is the name and the kind, cut to fit.
	Caption [2]string `json:"caption"`
	Role    role      `json:"role"`
	Hidden  bool      `json:"hidden,omitempty"`
	Parent  int       `json:"parent"`
	X       int       `json:"x"`
	Y       int       `json:"y"`
	Width   int       `json:"width"`
	Height  int       `json:"height"`
	Inside  *level    `json:"inside,omitempty"`
}

// level is the inside of a box.
type level struct {
	Members []int   `json:"members"`
	Gates   []*gate `json:"gates"`
	Edges   []*edge `json:"edges"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
}

// gate is where a stream crosses the frame of an open box.
type gate struct {
	Stream int  `json:"stream"`
	Out    bool `json:"out,omitempty"`
	Y      int  `json:"y"`
}

// edge is the part of a link that lies in one level. An end that is the level's own box is a gate.
type edge struct {
	From   int      `json:"from"`
	To     int      `json:"to"`
	Stream int      `json:"stream"`
	Title  string   `json:"title"`
	Label  *label   `json:"label,omitempty"`
	Runs   [][3]int `json:"runs"`
}

type label struct {
	Lines  []string `json:"lines"`
	X      int      `json:"x"`
	Y      int      `json:"y"`
	Width  int      `json:"width"`
	Height int      `json:"height"`
}

// Sizes, in pixels and characters. They go with the fonts in page/drawing.css.
const (
	boxHeight, boxPadding, minBoxWidth, toggleWidth = 46, 30, 84, 24
	nameSize, kindSize                              = 13, 10.5
	labelCell, labelLine, labelPadding              = 6.1, 13, 8
	maxCaption, maxLabel                            = 36, 32
)

// newScene lays out a picture, spending at most that effort on the layout engine.
func (p *Picture) newScene(effort int) (*scene, error) {
	if len(p.boxes)-1 > MaxBoxes || len(p.links) > MaxLinks {
		return nil, fmt.Errorf("%s has %d nodes and %d links, and at most %d and %d are laid out; use --format dot",
			p.boxes[0].name, len(p.boxes)-1, len(p.links), MaxBoxes, MaxLinks)
	}
	s := &scene{}
	for _, b := range p.boxes {
		s.Boxes = append(s.Boxes, b.measured())
	}
	s.split(p.links)
	for owner, b := range s.Boxes {
		if b.Inside != nil {
			s.arrange(owner, &effort)
		}
	}
	return s, nil
}

func (b *box) measured() *sceneBox {
	m := &sceneBox{Name: plain(b.name), Kind: plain(b.kind), Role: b.role, Height: boxHeight, Hidden: b.node != nil && b.node.Layout.Hidden}
	m.Caption = [2]string{clip(m.Name, maxCaption), clip(m.Kind, maxCaption)}
	m.Width = max(int(max(ems(m.Caption[0])*nameSize, ems(m.Caption[1])*kindSize))+boxPadding, minBoxWidth)
	if b.parent != nil {
		m.Parent = b.parent.index
	}
	if len(b.members) > 0 || b.parent == nil {
		m.Width, m.Inside = m.Width+toggleWidth, &level{Members: []int{}, Gates: []*gate{}, Edges: []*edge{}}
		for _, member := range b.members {
			m.Inside.Members = append(m.Inside.Members, member.index)
		}
	}
	return m
}

// ems estimates, generously, how wide a text is in a bold sans-serif font.
func ems(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("iljtfrI .,:;'|!()[]", r):
			width += 0.42
		case strings.ContainsRune("mwMW@%…", r), r > unicode.MaxLatin1 && uniseg.StringWidth(string(r)) > 1:
			width += 1.05
		case unicode.IsUpper(r):
			width += 0.76
		default:
			width += 0.66
		}
	}
	return width
}

// split cuts each link where it leaves or enters a box. The part in the outermost level has the label.
func (s *scene) split(links []link) {
	edges, gates := map[[5]int]bool{}, map[[2]int]bool{}
	for _, l := range links {
		add := func(within, from, to *box) *edge {
			e := &edge{From: from.index, To: to.index, Stream: l.stream, Title: plain(clip(l.title, 1000)), Runs: [][3]int{}}
			inside := s.Boxes[within.index].Inside
			key := [5]int{within.index, e.From, e.To, e.Stream}
			if to == l.to {
				key[4] = l.input
			}
			if !edges[key] {
				edges[key], inside.Edges = true, append(inside.Edges, e)
			}
			if key := [2]int{within.index, l.stream}; !gates[key] && (from == within || to == within) {
				gates[key], inside.Gates = true, append(inside.Gates, &gate{Stream: l.stream, Out: to == within})
			}
			return e
		}
		from, to := l.from, l.to
		for from.parent != to.parent {
			if from.depth >= to.depth {
				add(from.parent, from, from.parent)
				from = from.parent
			} else {
				add(to.parent, to.parent, to)
				to = to.parent
			}
		}
		add(from.parent, from, to).Label = newLabel(l.label)
	}
}

func newLabel(lines []string) *label {
	if len(lines) == 0 {
		return nil
	}
	l := &label{Height: len(lines)*labelLine + labelPadding/2}
	for _, line := range lines {
		line = plain(clip(line, maxLabel))
		l.Lines, l.Width = append(l.Lines, line), max(l.Width, int(float64(uniseg.StringWidth(line))*labelCell)+labelPadding)
	}
	return l
}
