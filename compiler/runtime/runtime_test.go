package runtime

import (
	"path/filepath"
	"testing"

	"github.com/spl2js/spl2js/internal/harness"
)

// TestModules runs the runtime's own tests, with the npm packages that it pins.
func TestModules(t *testing.T) {
	tests, _ := filepath.Glob("test/*.test.mjs")
	harness.InstallPackages(t)
	harness.Run(t, ".", append([]string{"node", "--test"}, tests...)...)
}
