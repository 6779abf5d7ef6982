package pipes

import (
	"strconv"
	"strings"
)

// Origin is what a node's notes say about the Python or Java program that it came from.
type Origin struct {
	Locations []Location `json:"locations,omitempty"`
	// NativeTypes gives the type of an output port, by position, in the original language.
	NativeTypes map[int]string `json:"nativeTypes,omitempty"`
	Layout      Layout         `json:"layout,omitzero"`
	// OtherNotes keeps the notes that were not understood.
	OtherNotes []Note `json:"otherNotes,omitempty"`
}

// Location is a place in the original program. Any part may be missing.
type Location struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Class  string `json:"class,omitempty"`
	Method string `json:"method,omitempty"`
	// API is the method of the topology API that was called there, such as map.
	API string `json:"api,omitempty"`
}

// Layout says how the author would draw the node.
type Layout struct {
	Hidden bool   `json:"hidden,omitempty"`
	Kind   string `json:"kind,omitempty"`
	Group  *Group `json:"group,omitempty"`
	// Names maps SPL identifiers to the names that the author chose.
	Names map[string]string `json:"names,omitempty"`
}

// Group is a set of nodes that is drawn as one.
type Group struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	Kind string `json:"kind,omitempty"`
}

// Note is an @spl_note as written.
type Note struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// String gives the parts that are known, as in "quick.py:15 in Job.main (filter)".
func (l Location) String() string {
	var parts []string
	switch {
	case l.File != "" && l.Line > 0:
		parts = append(parts, l.File+":"+strconv.Itoa(l.Line))
	case l.File != "":
		parts = append(parts, l.File)
	case l.Line > 0:
		parts = append(parts, "line "+strconv.Itoa(l.Line))
	}
	if within := strings.Trim(l.Class+"."+l.Method, "."); within != "" {
		parts = append(parts, "in "+within)
	}
	if l.API != "" {
		parts = append(parts, "("+l.API+")")
	}
	return strings.Join(parts, " ")
}

// LocalName is the last part of the node's instance name.
func (n *Node) LocalName() string { return n.Name[strings.LastIndexByte(n.Name, '.')+1:] }

// LogicalName is the name that the author knows the node by.
func (n *Node) LogicalName() string {
	if name, ok := n.Layout.Names[n.LocalName()]; ok {
		return name
	}
	return n.LocalName()
}
