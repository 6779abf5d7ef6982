package runtime

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// TestModules runs the runtime's own tests, with the npm packages that it pins.
func TestModules(t *testing.T) {
	tests, _ := filepath.Glob("test/*.test.mjs")
	for _, command := range [][]string{{"npm", "install", "--no-audit", "--no-fund"}, append([]string{"node", "--test"}, tests...)} {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, output)
		}
	}
}
