// Command pipes measures how fast Pipes graphs compile, and how fast their code runs.
// From the root of the repository, on a system with getrusage:
//
//	go run ./testdata/bench/pipes
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spl2js/spl2js/compiler/target"
	"github.com/spl2js/spl2js/pipes"
	"github.com/spl2js/spl2js/pipes/diag"
)

const here = "testdata/bench/pipes"

func main() {
	debug.SetGCPercent(400) // as in spl2js
	fmt.Println("From JSON text to a custom step, in CPU time (median, warm):")
	for _, graph := range []struct {
		shape              string
		size, blocks, runs int
	}{{"chain", 1000, 1000, 51}, {"chain", 10_000, 10_000, 7}, {"chain", 100_000, 100_000, 3}, {"ladder", 1000, 3000, 15}, {"ladder", 10_000, 30_000, 3}} {
		text := node("graphs.mjs", graph.shape, fmt.Sprint(graph.size))
		var times []time.Duration
		for range graph.runs {
			start := cpu()
			compile(text, target.DHF)
			times = append(times, cpu()-start)
		}
		slices.Sort(times)
		median := times[len(times)/2]
		fmt.Printf("  %-6s %6d  %8.1f ms  %5.1f µs per block\n", graph.shape, graph.size, median.Seconds()*1e3, median.Seconds()*1e6/float64(graph.blocks))
	}

	folder, err := os.MkdirTemp("", "pipes")
	check(err)
	defer os.RemoveAll(folder)
	text := node("graphs.mjs", "mapping", "1")
	output := compile(text, "node")
	files := target.Support(output.Modules)
	maps.Copy(files, output.Files)
	files["graph.json"] = []byte(text)
	for name, content := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
		check(os.WriteFile(filepath.Join(folder, name), content, 0o666))
	}
	fmt.Print(node("mapping.mjs", folder))
}

func compile(text, to string) *target.Output {
	var diags diag.List
	var output *target.Output
	if graph := pipes.Read(&diag.Source{Path: "graph.json", Name: "graph.json", Text: text}, &diags); graph != nil {
		output = target.Generate(graph, "graph.mjs", target.Options{Target: to}, &diags)
	}
	if output == nil {
		log.Fatal(diags.Sorted())
	}
	return output
}

func node(script string, args ...string) string {
	command := exec.Command("node", append([]string{filepath.Join(here, script)}, args...)...)
	command.Stderr = os.Stderr
	text, err := command.Output()
	check(err)
	return string(text)
}

func cpu() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
