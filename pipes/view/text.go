package view

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
)

// plain makes user's text one line that every format can hold, and that cannot reorder its neighbours.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t', r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\ufffe', r == '\uffff':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// maxTextLine is the most characters in a line of a label. Graphviz refuses very long strings.
const maxTextLine = 200

func clip(text string, most int) string {
	if len(text) > most {
		if runes := []rune(text); len(runes) > most {
			return string(runes[:most-1]) + "…"
		}
	}
	return text
}

func joinLines(lines []string, escape func(string) string, separator string) string {
	var escaped []string
	for _, line := range lines {
		if line != "" {
			escaped = append(escaped, escape(plain(clip(line, maxTextLine))))
		}
	}
	return `"` + strings.Join(escaped, separator) + `"`
}

// visibleLinks are the links of a drawing in which notes' groups are closed.
func (p *Picture) visibleLinks() (links []link) {
	seen := map[[2]int]bool{}
	for _, l := range p.links {
		from, to := l.from.visible(), l.to.visible()
		inside := from == to && from != l.from
		if key := [2]int{l.stream, to.index}; !inside && (!seen[key] || to == l.to) {
			seen[key], l.from, l.to = true, from, to
			links = append(links, l)
		}
	}
	return links
}

// Dot spells the picture for Graphviz.
func (p *Picture) Dot() []byte {
	// Graphviz reads entities in labels, and gives a meaning to a backslash before most letters.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	quote := func(lines ...string) string { return joinLines(lines, escape, `\n`) }
	var out bytes.Buffer
	fmt.Fprintf(&out, `digraph %s {
  graph [rankdir=LR, fontname=Helvetica, fontsize=11, labeljust=l, style=rounded, color="#9aa5b4"]
  node [shape=box, style="rounded,filled", fillcolor="#f4f6f9", color="#5b6575", fontname=Helvetica, fontsize=12]
  edge [color="#5b6575", fontcolor="#5b6575", fontname=Helvetica, fontsize=9]
`, quote(p.boxes[0].name))
	var members func(of *box, indent string)
	members = func(of *box, indent string) {
		for _, b := range of.members {
			switch {
			case b.opened():
				fmt.Fprintf(&out, "%ssubgraph cluster_%d {\n%[1]s  label=%[3]s\n", indent, b.index, quote(b.name, b.kind))
				members(b, indent+"  ")
				fmt.Fprintf(&out, "%s}\n", indent)
			case b.role == noteGroup:
				fmt.Fprintf(&out, "%sn%d [label=%s, peripheries=2]\n", indent, b.index, quote(b.name, b.kind))
			default:
				fmt.Fprintf(&out, "%sn%d [label=%s]\n", indent, b.index, quote(b.name, b.kind))
			}
		}
	}
	members(p.boxes[0], "  ")
	for _, l := range p.visibleLinks() {
		fmt.Fprintf(&out, "  n%d -> n%d [label=%s]\n", l.from.index, l.to.index, quote(l.label...))
	}
	return append(out.Bytes(), "}\n"...)
}

// mermaidText writes as entities all that Mermaid might read as its own syntax, as HTML, as
// Markdown, as a formula or as an icon.
func mermaidText(text string) string {
	var out strings.Builder
	runes := []rune(text)
	wordy := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		innerMark := (r == '_' || r == '.') && wordy(i-1) && wordy(i+1)
		if wordy(i) || innerMark || r == ' ' && i > 0 || r == ',' || r == '×' || r == '→' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	// Mermaid looks for this statement anywhere in a line.
	return strings.ReplaceAll(out.String(), "direction ", "direction#32;")
}

// Mermaid spells the picture as a flowchart.
func (p *Picture) Mermaid() []byte {
	quote := func(separator string, lines ...string) string {
		// Mermaid refuses an empty string.
		return strings.Replace(joinLines(lines, mermaidText, separator), `""`, `" "`, 1)
	}
	out := bytes.NewBufferString("flowchart LR\n")
	var members func(of *box, indent string)
	members = func(of *box, indent string) {
		for _, b := range of.members {
			switch {
			case b.opened():
				fmt.Fprintf(out, "%ssubgraph n%d [%s]\n", indent, b.index, quote(" · ", b.name, b.kind))
				members(b, indent+"  ")
				fmt.Fprintf(out, "%send\n", indent)
			case b.role == noteGroup:
				fmt.Fprintf(out, "%sn%d[[%s]]\n", indent, b.index, quote("<br>", b.name, b.kind))
			default:
				fmt.Fprintf(out, "%sn%d(%s)\n", indent, b.index, quote("<br>", b.name, b.kind))
			}
		}
	}
	members(p.boxes[0], "  ")
	for _, l := range p.visibleLinks() {
		label := ""
		if len(l.label) > 0 {
			label = "|" + quote("<br>", l.label...) + "|"
		}
		fmt.Fprintf(out, "  n%d -->%s n%d\n", l.from.index, label, l.to.index)
	}
	return out.Bytes()
}
