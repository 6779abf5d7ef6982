package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const smoothed = "tank#1 0\ntank#2 4\ntank#3 10\ntank#4 17\n"

// TestPortingAnOperator follows docs/bindings.md.
func TestPortingAnOperator(t *testing.T) {
	example := filepath.Join(testdata, "examples", "bindings")
	module := buildOne(t, example)
	out := filepath.Dir(module)
	requireContains(t, readFile(t, out, "report.json"), `"needs-bindings"`, `"plant.native::Smooth"`, `"plant.native::label"`)
	scaffold := readFile(t, out, "bindings.mjs")
	requireContains(t, scaffold, "Smoothed at Plant.spl:11:5", "- weight (float64): The share of the newest value", "Estimate()",
		"value: { (): number, attribute: string }, weight: number", "@param {string} name", "\nfunction plant_native_label(name, number)")

	refused := node(module).requireStatus(t, 1)
	requireContains(t, refused.stderr, "plant.native::Smooth, plant.native::label")
	compareLines(t, "stdout", refused.stdout, "", false)

	write := func(text string) {
		if err := os.WriteFile(filepath.Join(out, "bindings.mjs"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write(strings.ReplaceAll(scaffold, "\nfunction ", "\nexport function "))
	requireContains(t, node(module).requireStatus(t, 1).stderr, "not written yet", "bindings.mjs:", "in Smoothed")

	ported := readFile(t, example, "ported.mjs")
	write(ported)
	compareLines(t, "stdout", node(module).requireStatus(t, 0).stdout, smoothed, false)
	spl2js("build", example, "-o", out, "--force").requireStatus(t, 0)
	requireContains(t, readFile(t, out, "report.json"), `"converted"`)
	compareLines(t, "bindings.mjs", readFile(t, out, "bindings.mjs"), ported, false)
}

func TestBoundPrograms(t *testing.T) {
	each(t, "bindings/*", func(t *testing.T, folder string) {
		runCaseWith(t, folder, func(work string) []string { return []string{"--bindings", filepath.Join(work, "bindings.mjs")} })
	})
}
