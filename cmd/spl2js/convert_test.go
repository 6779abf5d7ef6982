package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// pipeline is an application with that many operators in a row.
func pipeline(operators int) string {
	var text strings.Builder
	text.WriteString("type T = int32 n, rstring s, float64 x;\ncomposite Main {\n  graph\n    stream<T> S0 = Beacon() { param iterations: 3u; }\n")
	for i := 1; i < operators; i++ {
		fmt.Fprintf(&text, []string{
			"    stream<T> S%d = Filter(S%d) {\n      param filter: n < %[1]d && s != \"a\";\n    }\n",
			"    stream<T> S%d = Functor(S%d) {\n      output S%[1]d: x = x * 1.5 + (float64)n;\n    }\n",
			"    stream<T> S%d = Custom(S%d) {\n      logic\n        state: mutable int32 count = 0;\n        onTuple S%[2]d: {\n" +
				"          count++;\n          if (count > 0) submit({n = n, s = upper(s), x = x}, S%[1]d);\n        }\n    }\n",
		}[i%3], i, i-1)
	}
	fmt.Fprintf(&text, "    () as Out = FileSink(S%d) { param file: \"out.csv\"; }\n}\n", operators-1)
	return text.String()
}

func BenchmarkBuild(b *testing.B) {
	for _, operators := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(operators), func(b *testing.B) {
			path, text := filepath.Join(b.TempDir(), "Main.spl"), pipeline(operators)
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if got := spl2js("build", path, "-o", b.TempDir()); got.status != 0 {
					b.Fatal(got.stderr)
				}
			}
			b.ReportMetric(float64(strings.Count(text, "\n")*b.N)/b.Elapsed().Seconds(), "lines/s")
		})
	}
}
