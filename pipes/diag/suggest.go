package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// listedNames is the most names that a hint spells out.
const listedNames = 16

// DidYouMean proposes the candidate nearest to a misspelt name, or returns "" if none is near.
func DidYouMean(name string, candidates []string) string {
	best, bestDistance := "", max(len(name)/3, min(len(name)/2, 2))+1
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(candidate)))) {
			// Two letters that changed places are one slip.
			distance = 1
		}
		if distance < bestDistance && candidate != name {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean `%s`?", best)
}

// Suggest proposes the nearest candidate, or else lists those that exist, which plural names.
func Suggest(name, plural string, candidates []string) string {
	if near := DidYouMean(name, candidates); near != "" {
		return near
	}
	if len(candidates) == 0 {
		return "there are no " + plural
	}
	if len(candidates) > listedNames {
		candidates = append(slices.Clone(candidates[:listedNames]), "...")
	}
	return fmt.Sprintf("the %s are: %s", plural, strings.Join(candidates, ", "))
}

// Alternatives joins words as in "a, b or c".
func Alternatives(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
