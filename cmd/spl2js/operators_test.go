package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spl2js/spl2js/spl/check/toolkit"
)

const operatorsPage = "../../docs/operators.md"

// TestOperatorsPage keeps the table in the manual equal to the one that the checker uses.
func TestOperatorsPage(t *testing.T) {
	const heading = "| operator | inputs | outputs | parameters | output functions |\n"
	table := heading + "| --- | --- | --- | --- | --- |\n"
	for _, operator := range toolkit.All() {
		var params, functions []string
		for _, param := range operator.Params {
			params = append(params, describeParam(param))
		}
		for _, prototype := range operator.Functions {
			head, _, _ := strings.Cut(prototype, "(")
			if name := "`" + head[strings.LastIndexByte(head, ' ')+1:] + "`"; !slices.Contains(functions, name) {
				functions = append(functions, name)
			}
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", operator.Kind, describePorts(operator.Inputs), describePorts(operator.Outputs),
			strings.Join(params, ", "), strings.Join(functions, ", "))
	}
	page := readFile(t, operatorsPage)
	prose, _, _ := strings.Cut(page, heading)
	if *update {
		if err := os.WriteFile(operatorsPage, []byte(prose+table), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	compareLines(t, operatorsPage+" (accept with `go test ./cmd/spl2js -run OperatorsPage -update`)", page, prose+table, false)
}

func describePorts(ports toolkit.Ports) string {
	switch ports.Max {
	case ports.Min:
		return fmt.Sprint(ports.Min)
	case toolkit.Any:
		return fmt.Sprint(ports.Min, "+")
	}
	return fmt.Sprint(ports.Min, "–", ports.Max)
}

func describeParam(param toolkit.Param) string {
	text := "`" + param.Name + "`"
	if param.Required {
		text = "**" + text + "**"
	}
	if param.NoEffect {
		text += "†"
	}
	if param.Mode == toolkit.Word {
		text += " (" + strings.Join(param.Words, ", ") + ")"
	}
	return text
}
