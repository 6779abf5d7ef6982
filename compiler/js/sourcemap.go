package js

import (
	"encoding/json"

	"github.com/spl2js/spl2js/pipes/diag"
)

// SourceMap returns the version 3 source map of the code, which is in the named file.
// Beside the standard fields it lists the sections, for the runtime's error reports.
func (p *Printed) SourceMap(file string) []byte {
	sources, contents, indexes := []string{}, []string{}, map[*diag.Source]int{}
	var mappings []byte
	var line, column int
	var previous [3]int
	for i, m := range p.Mappings {
		if i > 0 && m.Line == line {
			mappings = append(mappings, ',')
		}
		for ; line < m.Line; line++ {
			mappings, column = append(mappings, ';'), 0
		}
		mappings, column = appendVLQ(mappings, m.Column-column), m.Column
		source := m.Pos.Source
		if source == nil {
			continue
		}
		if _, known := indexes[source]; !known {
			indexes[source], sources, contents = len(sources), append(sources, source.Name), append(contents, source.Text)
		}
		current := [3]int{indexes[source], max(m.Pos.Line-1, 0), max(m.Pos.Column-1, 0)}
		for field := range current {
			mappings = appendVLQ(mappings, current[field]-previous[field])
		}
		previous = current
	}
	text, _ := json.Marshal(struct {
		Version        int        `json:"version"`
		File           string     `json:"file"`
		Sources        []string   `json:"sources"`
		SourcesContent []string   `json:"sourcesContent"`
		Names          []string   `json:"names"`
		Mappings       string     `json:"mappings"`
		Operators      []*Section `json:"x_spl2js_operators"`
	}{3, file, sources, contents, []string{}, string(mappings), p.Sections})
	return append(text, '\n')
}

func appendVLQ(out []byte, n int) []byte {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	rest := n << 1
	if n < 0 {
		rest = -n<<1 | 1
	}
	for ; rest >= 32; rest >>= 5 {
		out = append(out, digits[rest&31|32])
	}
	return append(out, digits[rest])
}
