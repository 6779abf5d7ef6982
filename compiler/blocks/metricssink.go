package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/code"
)

func init() { register("spl.adapter::MetricsSink", metricsSink) }

func metricsSink(op *compiler.Operator) {
	metrics := op.ParamValues("metrics")
	for _, param := range []string{"names", "descriptions", "initialValues"} {
		if values := op.ParamValues(param); values != nil && len(values) != len(metrics) {
			op.Errorf(values[0].Pos, "bad-parameter", "`%s` must have a value for each of the %d metrics, but has %d", param, len(metrics), len(values))
			return
		}
	}
	names := make([]js.Expr, len(metrics))
	for i, metric := range metrics {
		name, initial := op.Codec.Bytes(metricName(metric)), js.Integer(0)
		if given := op.ParamValues("names"); given != nil {
			name = op.Evaluated("name", given[i])
		}
		if given := op.ParamValues("initialValues"); given != nil {
			initial = op.Setup.Expr(given[i])
		}
		op.Setup.Line("@metrics.create($0, $1, $2)", op.Record(), name, initial)
		names[i] = name
	}
	op.OnTuple(0, func(b *compiler.Body, _ js.Expr) {
		for i, metric := range metrics {
			b.Line("@metrics.set($0, $1, $2)", op.Record(), names[i], b.Expr(metric))
		}
	})
}

// metricName stands for the text of a metric's expression, which the graph does not keep.
func metricName(e *code.Expr) string {
	if len(e.Args) == 1 && e.Args[0].Var != nil && e.Args[0].Type.Attribute(e.Name) != nil {
		return e.Name
	}
	return e.Pos.InProject()
}
