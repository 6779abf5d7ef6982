package toolkit

// FirstFromInputs is FromInputs for output 0, and leaves the other outputs to the operator.
const FirstFromInputs Assignment = -1

func init() {
	declare("spl.relational",
		&Operator{
			Kind: "Filter", Inputs: Ports{1, 1}, Outputs: Ports{1, 2}, Assignment: Forwarded,
			Params: []Param{{Name: "filter", Mode: PerTuple, Types: boolean}},
		},
		&Operator{
			Kind: "Functor", Inputs: Ports{1, 1}, Outputs: Ports{1, Any}, Assignment: FromInputs,
			Params: []Param{{Name: "filter", Mode: PerTuple, Types: boolean}},
		},
		&Operator{
			Kind: "Punctor", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Assignment: FromInputs,
			Params: []Param{
				{Name: "punctuate", Mode: PerTuple, Types: boolean, Required: true},
				{Name: "position", Mode: Word, Words: []string{"before", "after"}, Required: true},
			},
		},
		&Operator{
			Kind: "Sort", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Windowed: true, Assignment: Forwarded,
			Params: []Param{
				{Name: "sortBy", Mode: PerTuple, Types: []string{"ordered"}, Many: true, Required: true},
				{Name: "order", Mode: Word, Words: []string{"ascending", "descending"}, Many: true},
				{Name: "partitionBy", Mode: PerTuple, Many: true},
			},
		},
		&Operator{
			Kind: "Join", Inputs: Ports{2, 2}, Outputs: Ports{1, 3}, Windowed: true, Assignment: FirstFromInputs,
			Params: []Param{
				{Name: "match", Mode: PerTuple, Types: boolean},
				{Name: "algorithm", Mode: Word, Words: []string{"inner", "leftOuter", "rightOuter", "outer"}},
				{Name: "equalityLHS", Mode: PerTuple, Ports: []int{0}, Many: true},
				{Name: "equalityRHS", Mode: PerTuple, Ports: []int{1}, Many: true},
				{Name: "partitionByLHS", Mode: PerTuple, Ports: []int{0}, Many: true},
				{Name: "partitionByRHS", Mode: PerTuple, Ports: []int{1}, Many: true},
				{Name: "defaultTupleLHS", Types: []string{"tuple"}},
				{Name: "defaultTupleRHS", Types: []string{"tuple"}},
			},
		},
		&Operator{
			Kind: "Aggregate", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Windowed: true, Assignment: FromInputs,
			Params: []Param{
				{Name: "groupBy", Mode: PerTuple, Many: true},
				{Name: "partitionBy", Mode: PerTuple, Many: true},
				{Name: "aggregateIncompleteWindows", Mode: Constant, Types: boolean},
				{Name: "aggregateEvictedPartitions", Mode: Constant, Types: boolean},
			},
			Functions: aggregateFunctions,
		},
	)
}

var aggregateFunctions = []string{
	"int32 Count()",
	"int32 CountGroups()",
	"int32 CountAll()",
	"list<int32> CountByGroup()",
	"<any T> T Any(T v)",
	"<any T> T First(T v)",
	"<any T> T Last(T v)",
	"<any T> list<T> Collect(T v)",
	"<any T> list<T> CollectDistinct(T v)",
	"<any T> list<int32> CountByDistinct(T v)",
	"<any T> int32 CountDistinct(T v)",
	"<numeric T> T Average(T v)",
	"<numeric T> list<T> Average(list<T> v)",
	"<numeric T>[N] list<T>[N] Average(list<T>[N] v)",
	"<numeric T> T Sum(T v)",
	"<numeric T> list<T> Sum(list<T> v)",
	"<numeric T>[N] list<T>[N] Sum(list<T>[N] v)",
	"<string T> T Sum(T v)",
	"<ordered T> T Max(T v)",
	"<numeric T> list<T> Max(list<T> v)",
	"<numeric T>[N] list<T>[N] Max(list<T>[N] v)",
	"<ordered T> T Min(T v)",
	"<numeric T> list<T> Min(list<T> v)",
	"<numeric T>[N] list<T>[N] Min(list<T>[N] v)",
	"<ordered T> int32 MaxCount(T v)",
	"<ordered T> int32 MinCount(T v)",
	"<ordered T, any K> K ArgMin(T v, K w)",
	"<ordered T, any K> K ArgMax(T v, K w)",
	"<ordered T, any K> list<K> CollectArgMin(T v, K w)",
	"<ordered T, any K> list<K> CollectArgMax(T v, K w)",
	"<numeric T> T SampleStdDev(T v)",
	"<numeric T> T PopulationStdDev(T v)",
	"<any T> T Custom(boolean start, boolean add, T result)",
}
