package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// dice makes the choices of a seeded property test.
type dice struct{ *rand.Rand }

func seeded(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

// processProgram is an application that has some definitions, and runs some statements once.
func processProgram(definitions, statements string) string {
	return definitions + "\ncomposite Main { graph () as Run = Custom() { logic onProcess: {\n" + statements + "} } }\n"
}

// printedLines runs a program that must succeed.
func printedLines(t *testing.T, program string) []string {
	t.Helper()
	got := spl2js("run", tree(t, map[string]string{"Main.spl": program})).requireStatus(t, 0)
	return strings.Split(strings.TrimSuffix(got.stdout, "\n"), "\n")
}

var integerTypes = []string{"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"}

func isFloat(t string) bool { return strings.HasPrefix(t, "float") }

func (d dice) numberType() string {
	if d.IntN(4) == 0 {
		return d.oneOf("float32", "float64")
	}
	return d.oneOf(integerTypes...)
}

// number is a literal that is often at an edge of its type. A float has digits that no text form cuts.
func (d dice) number(t string) string {
	if isFloat(t) {
		return fmt.Sprintf("(%s%de%d%s)", d.oneOf("", "-"), 1+d.IntN(99999), d.IntN(24)-10, map[string]string{"float32": "w"}[t])
	}
	var bits int
	_, _ = fmt.Sscanf(strings.TrimPrefix(t, "u"), "int%d", &bits)
	n := []uint64{d.Uint64(), d.Uint64N(70), -d.Uint64N(4), 1<<(bits-1) - d.Uint64N(2), 1<<53 - 1 + d.Uint64N(3), d.Uint64N(1 << 33)}[d.IntN(6)]
	return fmt.Sprintf("0x%0*x%s", bits/4, n<<(64-bits)>>(64-bits), map[byte]string{'u': "u"}[t[0]])
}

// expression is a well-typed expression whose leaves come from leaf.
func (d dice) expression(t string, depth int, leaf func(t string) string) string {
	of := func(t string) string { return d.expression(t, depth-1, leaf) }
	if t == "boolean" {
		operands := d.numberType()
		return fmt.Sprintf("(%s %s %s)", of(operands), d.oneOf("<", "<=", ">", ">=", "==", "!="), of(operands))
	}
	switch choice := d.IntN(10); {
	case depth <= 0:
		return leaf(t)
	case choice < 2:
		from := d.numberType()
		if isFloat(from) && !isFloat(t) {
			// Folding goes through int64, and would otherwise differ for a float that is out of range.
			return fmt.Sprintf("((%s)(int64)%s)", t, of(from))
		}
		return fmt.Sprintf("((%s)%s)", t, of(from))
	case choice == 2:
		return fmt.Sprintf("(%s ? %s : %s)", of("boolean"), of(t), of(t))
	case isFloat(t):
		return fmt.Sprintf("(%s %s %s)", of(t), d.oneOf("+", "-", "*", "/"), of(t))
	case choice == 3:
		return fmt.Sprintf("(%s %s)", d.oneOf("-", "~"), of(t))
	case choice == 4:
		return fmt.Sprintf("(%s %s (%s | (%s)1))", of(t), d.oneOf("/", "%"), of(t), t)
	}
	return fmt.Sprintf("(%s %s %s)", of(t), d.oneOf("+", "-", "*", "&", "|", "^", "<<", ">>"), of(t))
}

func TestFoldingAgreesWithRunning(t *testing.T) {
	t.Parallel()
	const count = 600
	var statements strings.Builder
	var constants []string
	for seed := range uint64(count) {
		// The same dice give the same expression twice: of literals, and of variables that hold them.
		for _, folded := range []bool{true, false} {
			d, variables := seeded(seed), 0
			statements.WriteString("{ ")
			kind := d.numberType()
			e := d.expression(kind, 3, func(t string) string {
				if folded {
					return d.number(t)
				}
				variables++
				fmt.Fprintf(&statements, "%s v%d = %s; ", t, variables, d.number(t))
				return fmt.Sprint("v", variables)
			})
			if folded {
				constants = append(constants, e)
			}
			if isFloat(kind) {
				// The hash shows every bit, where the text shows only some digits.
				e = fmt.Sprintf("isNaN(%s) ? 0ul : hashCode(%[1]s)", e)
			}
			fmt.Fprintf(&statements, "println(%s); }\n", e)
		}
	}
	lines := printedLines(t, processProgram("", statements.String()))
	for i, e := range constants {
		if lines[2*i] != lines[2*i+1] {
			t.Errorf("%s is %s when folded, and %s when run", e, lines[2*i], lines[2*i+1])
		}
	}
}
