package compiler

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler/js"
)

// writeOrigin starts the operator's section with what it is and where it came from.
func (op *Operator) writeOrigin() {
	w := op.section
	w.Comment(fmt.Sprintf("Start code for %s - nodeId = %d", op.Kind, op.ID))
	parts := []string{op.Name}
	if place := op.Pos.InProject(); place != "" {
		parts = append(parts, place)
	}
	for _, location := range op.Locations {
		parts = append(parts, "from "+location.String())
	}
	for _, port := range slices.Sorted(maps.Keys(op.NativeTypes)) {
		parts = append(parts, fmt.Sprintf("out %d: %s", port, op.NativeTypes[port]))
	}
	w.Comment(strings.Join(parts, " · "))
	if layout := op.layoutParts(); layout != nil {
		w.Comment(strings.Join(layout, " · "))
	}
	for _, note := range op.OtherNotes {
		w.Comment("note " + note.ID + ": " + note.Text)
	}
	w.Comment(op.Comments...)
}

func (op *Operator) layoutParts() []string {
	var parts []string
	layout := op.Layout
	if name, ok := layout.Names[op.LocalName()]; ok {
		parts = append(parts, "named "+name)
	}
	if layout.Kind != "" {
		parts = append(parts, "shown as "+layout.Kind)
	}
	if group := layout.Group; group != nil {
		parts = append(parts, fmt.Sprintf("in group %s (%s)", group.Name, strings.TrimPrefix(group.Kind+", "+group.ID, ", ")))
	}
	if layout.Hidden {
		parts = append(parts, "hidden")
	}
	for _, physical := range slices.Sorted(maps.Keys(layout.Names)) {
		if physical != op.LocalName() {
			parts = append(parts, physical+" is named "+layout.Names[physical])
		}
	}
	return parts
}

// describe gives what an error report says about the operator.
func (op *Operator) describe() *js.Section {
	section := &js.Section{Node: op.Node, Name: fmt.Sprintf("%s (%s)", op.Name, op.Kind)}
	if logical := op.LogicalName(); logical != op.LocalName() {
		section.Name += ", named " + logical
	}
	for _, location := range op.Locations {
		section.Origins = append(section.Origins, location.String())
	}
	return section
}
