package syntax

import "strings"

// Comments holds a file's comments, each by the offset of the token that it belongs to.
type Comments struct {
	above, beside map[int][]string
}

// Above returns the lines of the comments that come before the token at pos.
func (c Comments) Above(pos Pos) []string { return commentLines(c.above[pos.Offset]) }

// Beside returns the lines of the comments that follow the ; or } at pos on its line.
func (c Comments) Beside(pos Pos) []string { return commentLines(c.beside[pos.Offset]) }

func commentLines(comments []string) []string {
	var lines []string
	for _, comment := range comments {
		if text, ok := strings.CutPrefix(comment, "//"); ok {
			lines = append(lines, tidy(text))
			continue
		}
		for line := range strings.Lines(strings.Trim(comment[2:len(comment)-2], "* \t\r\n")) {
			lines = append(lines, tidy(strings.TrimPrefix(strings.TrimLeft(line, " \t"), "*")))
		}
	}
	return lines
}

func tidy(line string) string { return strings.TrimRight(strings.TrimPrefix(line, " "), " \t\r\n") }
