package js

import "testing"

func TestParentheses(t *testing.T) {
	sum, choice, minus := F("a + b"), F("a ? b : c"), Integer(-1)
	for want, got := range map[string]Expr{
		"(a + b) * (a + b)":         F("$0 * $0", sum),
		"a + b - (a + b)":           F("$0 - $0", sum),
		"(a + b) | 0":               F("$0 | 0", sum),
		"f(a + b)[a + b]":           F("f($0)[$0]", sum),
		"(a + b).length":            F("$0.length", sum),
		"(a ? b : c) ? 1 : a + b":   F("$0 ? 1 : $1", choice, sum),
		"x ? a ? b : c : a ? b : c": F("x ? $0 : $0", choice),
		"-(-1)":                     F("-$0", minus),
		"(1).x":                     Property(Integer(1), "x"),
		"(a || b) ?? c":             F("$0 ?? c", F("a || b")),
		"(a ?? b) || c":             F("$0 || c", F("a ?? b")),
		"!(yield* g())":             F("!$0", F("yield* g()")),
		"f((a, b))":                 Call(Name("f"), Sequence(Name("a"), Name("b"))),
		"() => ({ a: 1 })":          F("() => $0", Object(Field{"a", Integer(1)})),
		`{ ["__proto__"]: 1, a }`:   Object(Field{"__proto__", Integer(1)}, Field{"a", Name("a")}),
		`{ "a.b": "a.b" }`:          Object(Field{"a.b", Quote("a.b")}),
		"`\\${x}\\`${a + b}`":       Interpolate("${x}`", sum),
		`"\u{2028}\x01é"`:           Quote("\u2028\x01é"),
	} {
		if got.Text != want {
			t.Errorf("got %s, want %s", got.Text, want)
		}
	}
}

func TestOnlyRoutinesThatCanWaitAreGenerators(t *testing.T) {
	m := NewModule()
	w := m.NewWriter()
	source, throttle, sink := m.NewRoutine("source"), m.NewRoutine("throttle"), m.NewRoutine("sink")
	source.Body.Do(source.Body.Invoke(throttle))
	throttle.Body.Do(throttle.Body.Wait(F("sleep()")))
	throttle.Body.Do(throttle.Body.Invoke(sink))
	for _, r := range []*Routine{source, throttle, sink} {
		w.Define(r)
	}
	want := "function* source() {\n  yield* throttle();\n}\nfunction* throttle() {\n  yield* sleep();\n  sink();\n}\nfunction sink() {}\n"
	if got := w.Print().Text; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestBranchesThatDoNothingAreLeftOut(t *testing.T) {
	w := NewModule().NewWriter()
	branch := func(condition, then, otherwise string) {
		w.Open("if ($0)", F(condition))
		w.Do(Name(then))
		w.Next("else")
		w.Do(Name(otherwise))
		w.Close()
	}
	branch("a === 1", "f()", "")
	branch("a === 1", "", "g()")
	branch("a === 1 || b", "", "g()")
	branch("a === 1", "", "")
	branch("--a === 0", "", "")
	want := "if (a === 1) f();\nif (a !== 1) g();\nif (!(a === 1 || b)) g();\nif (--a !== 0) {\n}\n"
	if got := w.Print().Text; got != want {
		t.Errorf("got:\n%s", got)
	}
}
