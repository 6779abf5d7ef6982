package pipes

import (
	"cmp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// renamed maps the block types of Pipes' betas to today's.
var renamed = sync.OnceValue(func() map[string]string {
	table := map[string]string{"transform/Add property": "Enrich/AddProperty", "Enrich/Add property": "Enrich/AddProperty"}
	for library, types := range map[string]string{
		"DHF":       "dhf/input,dhf/output,dhf/envelope,dhf/declarativeMapper",
		"Graph":     "graph/subgraph,graph/input,graph/output",
		"Generate":  "string/Templating,string/uuid,date/Current Date,feature/hashNode",
		"Format":    "date/FormatDate,date/FormatDateAuto,date/FormatDateTime,date/FormatDateTimeAuto",
		"Validate":  "controls/CheckPhoneNumber,controls/XMLValidate,controls/JsonValidate",
		"Transform": "basic/multicast,transform/xpath,string/RegExReplace,transform/ApplyXSLT",
		"Mapping":   "string/Map values,feature/mapRangeValues,feature/selectCase",
		"Enrich":    "string/Highlight,string/EntityEnrichment,provenance/PROV-O structure,triples/CreateTriple",
		"Join":      "basic/Array,string/String join",
		"Clean":     "string/NormalizeSpace",
		"Filter":    "feature/DistinctValues",
		"Advanced":  "feature/EvalJavaScript,fn/head,fn/count,fn/baseUri",
		"Query":     "fn/doc,cts/ExpertQueryBuilder",
		"Split":     "string/Split",
	} {
		for old := range strings.SplitSeq(types, ",") {
			table[old] = library + old[strings.IndexByte(old, '/'):]
		}
	}
	return table
})

// modernize turns a node of an old file, whose slots were the last that wires read, into today's equal.
func modernize(node *Node, wires *wiring) {
	switch node.Kind {
	case "string/constant", "Generate/constant":
		node.Kind, node.Settings.Widgets = "Generate/multiConstant", `["string",`+cmp.Or(gjson.Get(node.Settings.Widgets, "0").Raw, `""`)+`]`
	case "string/UpperCase":
		node.Kind, node.Settings.Widgets = "Transform/stringCase", `["UPPERCASE"]`
	case "string/LowerCase":
		node.Kind, node.Settings.Widgets = "Transform/stringCase", `["lowercase"]`
	case "string/Map values":
		// The betas passed on a value that matched nothing, so it is its own default.
		if last := len(wires.targets) - 1; len(node.Inputs) == 1 && last >= 0 && wires.targets[last].node == node {
			node.Inputs = append(node.Inputs, &Input{Name: "default"})
			wires.targets = append(wires.targets, linkEnd{wires.targets[last].link, node, 1})
		}
	}
	node.Kind = cmp.Or(renamed()[node.Kind], node.Kind)
}

// Removed reports whether Pipes once had a block of this type, and dropped it without a successor.
func Removed(kind string) bool {
	return strings.HasPrefix(kind, "cts/") || strings.HasSuffix(kind, "/GeoReproject") || kind == "feature/Lookup" || kind == "fn/collection"
}
