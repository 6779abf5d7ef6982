package userblock

import (
	"strings"
	"testing"
	"time"

	"github.com/spl2js/spl2js/pipes/diag"
)

func TestEndlessCodeIsStopped(t *testing.T) {
	defer func(limit time.Duration) { timeLimit = limit }(timeLimit)
	timeLimit = 100 * time.Millisecond
	var diags diag.List
	if Load(&diag.Source{Path: "user.sjs", Name: "user.sjs", Text: "exports.init = () => {\n  for (;;) try {} catch {}\n};"}, &diags) != nil {
		t.Fatal("it was loaded")
	}
	if got := diags.Sorted()[0].Message; !strings.Contains(got, "it ran for more than 100ms") {
		t.Error(got)
	}
}
