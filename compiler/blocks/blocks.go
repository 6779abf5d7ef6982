// Package blocks holds the built-in blocks, a file for each block or family.
package blocks

import (
	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/blocks/core"
	"github.com/spl2js/spl2js/pipes"
)

var builtIn = map[string]compiler.Block{}

func register(kind string, declare compiler.BlockFunc) { builtIn[kind] = declare }

// Find returns the built-in block for a node, or nil.
func Find(node *pipes.Node) compiler.Block {
	if block := core.Find(node); block != nil {
		return block
	}
	return builtIn[node.Kind]
}
