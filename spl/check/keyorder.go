package check

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
)

// IBM's compiler keeps the constant keys of a set or map literal sorted, and inserts them in that
// order. It shows wherever two keys share a bucket, and in what a bounded collection keeps.

// inKeyOrder arranges the elements of a set literal, or the keys and values of a map literal, as
// they are inserted. An entry has width parts, its key first.
func inKeyOrder(parts []*code.Expr, width int) []*code.Expr {
	entries := slices.Collect(slices.Chunk(parts, width))
	switch {
	case slices.ContainsFunc(entries, func(entry []*code.Expr) bool { return entry[0].Type != parts[0].Type }):
		// This has drawn an error, or is for an operator to interpret.
		return parts
	case !slices.ContainsFunc(entries, func(entry []*code.Expr) bool { return !isSortable(entry[0]) }):
		slices.SortStableFunc(entries, func(a, b []*code.Expr) int { return compareKeys(a[0], b[0]) })
		return slices.Concat(lastOfEachKey(entries)...)
	}
	var placed [][]*code.Expr
	for _, entry := range entries {
		i := slices.IndexFunc(placed, func(other []*code.Expr) bool { return sameKey(other[0], entry[0]) || staysBehind(other[0], entry[0]) })
		switch {
		case i < 0:
			placed = append(placed, entry)
		case sameKey(placed[i][0], entry[0]):
			placed[i] = entry
		default:
			placed = slices.Insert(placed, i, entry)
		}
	}
	return slices.Concat(placed...)
}

func isSortable(key *code.Expr) bool { return key.Op == code.Literal && key.Type.IsOrdered() }

// lastOfEachKey drops the sorted entries whose key comes again.
func lastOfEachKey(entries [][]*code.Expr) (kept [][]*code.Expr) {
	for i, entry := range entries {
		if i+1 == len(entries) || entry[0].Value != entries[i+1][0].Value {
			kept = append(kept, entry)
		}
	}
	return kept
}

// staysBehind reports whether a key goes in ahead of an earlier one. Of two list, set, map or
// tuple literals of one size, the later always does.
func staysBehind(earlier, key *code.Expr) bool {
	switch {
	case isSortable(earlier) && isSortable(key):
		return compareKeys(earlier, key) > 0
	case isConstruction(earlier) && earlier.Op == key.Op:
		return len(earlier.Args) >= len(key.Args)
	}
	return false
}

// sameKey reports whether two keys are written alike, so that the later replaces the earlier.
// Of keys that only turn out equal when the program runs, the first stays.
func sameKey(a, b *code.Expr) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Op == b.Op && a.Type == b.Type && a.Name == b.Name && a.Value == b.Value && a.Var == b.Var && a.Func == b.Func &&
		a.Number == b.Number && slices.EqualFunc(a.Args, b.Args, sameKey)
}

func isConstruction(e *code.Expr) bool {
	return e.Op == code.List || e.Op == code.Set || e.Op == code.Map || e.Op == code.Tuple
}

func compareKeys(a, b *code.Expr) int {
	switch t := a.Type; {
	case t.IsSigned():
		return cmp.Compare(a.Value.(int64), b.Value.(int64))
	case t.IsIntegral():
		return cmp.Compare(uint64(a.Value.(int64)), uint64(b.Value.(int64)))
	case t.IsString():
		return cmp.Compare(a.Value.(string), b.Value.(string))
	}
	return cmp.Compare(rank(a), rank(b))
}

// rank places a float, decimal, enum or boolean literal among those of its type.
func rank(e *code.Expr) float64 {
	switch value := e.Value.(type) {
	case float64:
		return value
	case string:
		if e.Type.Kind == schema.Enum {
			return float64(slices.Index(e.Type.Values, value))
		}
		x, _ := strconv.ParseFloat(value, 64)
		return x
	}
	return map[any]float64{true: 1}[e.Value]
}

// withBound gives a set or map literal a bounded type, or returns nil if the cast is not just that.
// The entries past the bound are left out.
func withBound(e *code.Expr, to *schema.Type) *code.Expr {
	if e.Op != code.Set && e.Op != code.Map || to.Bound == 0 || e.Type.WithBound(to.Bound) != to {
		return nil
	}
	bounded := *e
	bounded.Type, bounded.Args = to, e.Args[:min(len(e.Args), to.Bound*len(to.Parts()))]
	return &bounded
}
