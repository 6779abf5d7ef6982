package main

import (
	"regexp"
	"testing"
)

func TestManualShowsEveryFlag(t *testing.T) {
	manual := readFile(t, "../../docs/cli.md")
	for _, command := range []string{"build", "run", "check", "graph", "serve"} {
		for _, match := range regexp.MustCompile(`(?m)^  (?:-., | {4})?(--[a-z-]+)`).FindAllStringSubmatch(spl2js(command, "--help").stdout, -1) {
			if !regexp.MustCompile(match[1] + "`").MatchString(manual) {
				t.Errorf("docs/cli.md does not show %s %s", command, match[1])
			}
		}
	}
}
