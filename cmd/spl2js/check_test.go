package main

import (
	"strings"
	"testing"
)

func TestCheckReachesUninvokedComposites(t *testing.T) {
	t.Parallel()
	const main = "composite Main { graph stream<int32 n> S = Beacon() {} }\n"
	check := func(status int, composite string) string {
		return spl2js("check", tree(t, map[string]string{"Main.spl": main + composite})).requireStatus(t, status).stderr
	}
	requireContains(t, check(1, `composite Typed(input stream<int32 n> In; output Out) { graph stream<In> Out = Filter(In) { param filter: m > 0; } }`),
		"Main.spl:2:", "error: there is no variable or attribute named `m`")
	requireContains(t, check(0, `composite Open(output Out) { param type $T: tuple<int32 n>; graph stream<$T> Out = Beacon() { output Out: m = 1; } }`),
		"warning: ", "checked with the defaults")
	requireContains(t, check(0, `composite Any(input In; output Out) { graph stream<In> Out = Filter(In) { param filter: m > 0; } }`), "[not-checked]")
	if said := check(0, `composite Fine(output Out) { graph stream<rstring s> Out = Beacon() { output Out: s = getCompileTimeValue("s"); } }`); strings.TrimSpace(said) != "" {
		t.Error(said)
	}
}
