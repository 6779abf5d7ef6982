package main

import (
	"context"
	"path/filepath"
	"testing"
)

// The hook never returns, so the worker is in the middle of its job whenever the context ends.
func TestAbandonedWorkerIsEnded(t *testing.T) {
	t.Parallel()
	blocks := filepath.Join(tree(t, map[string]string{"user.sjs": `exports.init = (LiteGraph) => {
  function Stuck() {}
  Stuck.prototype.onCodeGeneration = () => { for (;;); };
  LiteGraph.registerNodeType("my::Stuck", Stuck);
};`}), "user.sjs")
	var w worker
	defer w.stop()
	served := func() {
		reply, err := w.do(t.Context(), job{Body: countdown}, blocks)
		if err != nil {
			t.Fatal(err)
		}
		requireContains(t, string(reply), "Start code for spl.utility::Beacon")
	}
	served()
	first := w.process
	abandoned, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err := w.do(abandoned, job{Body: `composite Main { graph stream<int32 n> A = Beacon() {} stream<A> B = my::Stuck(A) {} }`}, blocks)
	if err == nil || first.ProcessState == nil {
		t.Errorf("the worker was not ended: %v", err)
	}
	served()
}
