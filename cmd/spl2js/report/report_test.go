package report

import (
	"slices"
	"testing"
)

func TestRanking(t *testing.T) {
	apps := []App{{Status: Converted}, {Status: Failed, Needs: []string{"rare"}}}
	for _, needs := range [][]string{{"common", "rare"}, {"common", "sole"}, {"common", "rare"}, {"sole"}, {"sole"}} {
		apps = append(apps, App{Status: NeedsBindings, Needs: needs})
	}
	want := []Missing{{"sole", 2, 3, 3}, {"common", 0, 3, 4}, {"rare", 0, 2, 6}}
	if got := New(apps, nil); !slices.Equal(got.Missing, want) || got.Summary != (Summary{1, 5, 1}) {
		t.Errorf("got %v and %v", got.Missing, got.Summary)
	}
}
