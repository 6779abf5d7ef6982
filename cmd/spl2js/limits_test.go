package main

import (
	"fmt"
	"strings"
	"testing"
)

// levels writes a format for each level from 1, with the level and the one before it.
func levels(count int, format string) string {
	var text strings.Builder
	for level := 1; level <= count; level++ {
		fmt.Fprintf(&text, format+"\n", level, level-1)
	}
	return text.String()
}

func TestExpansionIsLimited(t *testing.T) {
	const leaf = "composite C0 { param expression $p; graph () as R = Custom() { logic onProcess: println($p); } }\n"
	invoke := func(level int) string {
		return fmt.Sprintf("composite Main { graph () as A = C%d() { param p: 1; } }", level)
	}
	for want, source := range map[string]string{
		"more than 250000 operators": "composite C0 { param expression $p; }\n" +
			levels(40, "composite C%d { param expression $p; graph () as A = C%d() { param p: 1; } () as B = C%[2]d() { param p: 1; } }") + invoke(40),
		"more than 3000000 expressions": leaf + levels(60, "composite C%d { param expression $p; graph () as A = C%d() { param p: $p + $p; } }") + invoke(60),
		"nested more than 100 deep":     leaf + levels(500, "composite C%d { param expression $p; graph () as A = C%d() { param p: $p; } }") + invoke(500),
		"more than 100000 parts":        "type T0 = int32 a;\n" + levels(80, "type T%d = T%d a, T%[2]d b;"),
		"longer than 64 KiB": "stateful optional<int32> f(int32 a) { println(a); return a; }\n" +
			"composite Main { graph () as R = Custom() { logic onProcess: println(" + strings.Repeat("f(", 60) + "1" + strings.Repeat(") ?: 0", 60) + "); } }",
		"more than 500 operators": "int32 f(int32 a) { return a" + strings.Repeat(" + a", 100_000) + "; }",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			requireContains(t, spl2js("check", tree(t, map[string]string{"Main.spl": source})).requireStatus(t, 1).stderr, want)
		})
	}
}

func TestCodeAtTheLimitsRuns(t *testing.T) {
	got := spl2js("run", tree(t, map[string]string{"Main.spl": `
int32 sum(int32 a) { return a` + strings.Repeat(" + a", 490) + `; }
int64 wide(int64 a) { return a` + strings.Repeat(" * a", 490) + `; }
int32 pick(int32 a) { ` + levels(490, "if (a == %d) return %d; else") + ` return -1; }
int32 deep(int32 a) { return ` + strings.Repeat("-(1 + ", 80) + "a" + strings.Repeat(")", 80) + `; }
composite Main { graph () as R = Custom() { logic onProcess: println([sum(1), (int32)wide(1l), pick(490), deep(5)]); } }`}))
	compareLines(t, "stdout", got.requireStatus(t, 0).stdout, "[491,1,489,5]\n", false)
}
