package check

import "github.com/spl2js/spl2js/spl/syntax"

// Types and composite parameters can double at each level, so a small file can ask for endless work.
const (
	maxTypeSize       = 100_000
	maxCompositeDepth = 100
	// maxWork is how many expressions and types an application may have once expanded.
	maxWork = 3_000_000
	// A longer string is left for the application to join.
	maxFoldedString = 1 << 16
)

// spend counts one expression or type, and reports whether the application is within its limit.
func (s *scope) spend(pos syntax.Pos) bool {
	if s.spent++; s.spent == maxWork+1 {
		s.errorf(pos, "limit", "the application expands to more than %d expressions", maxWork)
	}
	return s.spent <= maxWork
}
