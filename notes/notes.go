// Package notes decodes @spl_note annotations, by which the topology toolkit records where an
// operator came from: its source location, the native types of its outputs, and layout hints.
package notes

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/spl2js/spl2js/pipes"
)

const (
	locationID       = "__spl_sourcelocation"
	layoutID         = "__spl_layout"
	nativeTypePrefix = "__spl_nativeType_output_"
)

// Decode adds what one note says to an origin. A note with an unknown id is kept as it is.
// So is a malformed one, and the error says what is wrong with it.
func Decode(origin *pipes.Origin, note pipes.Note) error {
	var err error
	switch {
	case note.ID == locationID:
		err = decodeLocations(origin, note.Text)
	case note.ID == layoutID:
		err = decodeLayout(&origin.Layout, note.Text)
	case strings.HasPrefix(note.ID, nativeTypePrefix):
		err = decodeNativeType(origin, note)
	default:
		origin.OtherNotes = append(origin.OtherNotes, note)
	}
	if err != nil {
		origin.OtherNotes = append(origin.OtherNotes, note)
	}
	return err
}

func decodeLocations(origin *pipes.Origin, text string) error {
	root, err := parse(text)
	if err != nil {
		return err
	}
	entries := []gjson.Result{root}
	if root.IsArray() {
		entries = root.Array()
	}
	var locations []pipes.Location
	for _, entry := range entries {
		o := object(entry, "a source location", &err)
		location := pipes.Location{
			File: o.text("file"), Line: o.line("line"), Class: o.text("class"), Method: o.text("method"),
			API: o.text("api.method"),
		}
		if location.API == "" {
			location.API = o.text("topology.method")
		}
		if location != (pipes.Location{}) {
			locations = append(locations, location)
		}
	}
	if err == nil {
		origin.Locations = append(origin.Locations, locations...)
	}
	return err
}

func decodeLayout(into *pipes.Layout, text string) error {
	root, err := parse(text)
	if err != nil {
		return err
	}
	o := object(root, "a layout", &err)
	layout := pipes.Layout{Hidden: o.flag("hidden"), Kind: o.text("kind")}
	if value, ok := o.get("group"); ok {
		group := object(value, `"group"`, &err)
		layout.Group = &pipes.Group{ID: group.text("id"), Name: group.text("name"), Kind: group.text("kind")}
	}
	if value, ok := o.get("names"); ok {
		names := object(value, `"names"`, &err)
		layout.Names = map[string]string{}
		for physical := range names.members {
			layout.Names[physical] = names.text(physical)
		}
	}
	if err == nil {
		merge(into, layout)
	}
	return err
}

// merge lets a second layout note add to the first.
func merge(into *pipes.Layout, layout pipes.Layout) {
	into.Hidden = into.Hidden || layout.Hidden
	if layout.Kind != "" {
		into.Kind = layout.Kind
	}
	if layout.Group != nil {
		into.Group = layout.Group
	}
	for physical, logical := range layout.Names {
		if into.Names == nil {
			into.Names = map[string]string{}
		}
		into.Names[physical] = logical
	}
}

func decodeNativeType(origin *pipes.Origin, note pipes.Note) error {
	port, err := strconv.ParseUint(strings.TrimPrefix(note.ID, nativeTypePrefix), 10, 16)
	if err != nil {
		return errors.New("its id does not end in a port number")
	}
	if origin.NativeTypes == nil {
		origin.NativeTypes = map[int]string{}
	}
	origin.NativeTypes[int(port)] = note.Text
	return nil
}

func parse(text string) (gjson.Result, error) {
	if !gjson.Valid(text) {
		return gjson.Result{}, errors.New("its text is not valid JSON")
	}
	return gjson.Parse(text), nil
}

// fields reads the members of a JSON object, and records a fault in err.
type fields struct {
	members map[string]gjson.Result
	err     *error
}

func object(value gjson.Result, what string, err *error) fields {
	if !value.IsObject() {
		*err = fmt.Errorf("%s must be a JSON object", what)
	}
	return fields{value.Map(), err}
}

func (f fields) get(key string) (gjson.Result, bool) {
	value := f.members[key]
	return value, value.Type != gjson.Null
}

func (f fields) require(key, what string, valid bool) {
	if _, present := f.get(key); present && !valid {
		*f.err = fmt.Errorf("%q must be %s", key, what)
	}
}

func (f fields) text(key string) string {
	f.require(key, "a string", f.members[key].Type == gjson.String)
	return f.members[key].Str
}

func (f fields) flag(key string) bool {
	f.require(key, "true or false", f.members[key].IsBool())
	return f.members[key].Bool()
}

// line reads a line number. Java gives a negative one where it has none.
func (f fields) line(key string) int {
	line, err := strconv.Atoi(f.members[key].String())
	f.require(key, "a whole number", err == nil)
	return max(line, 0)
}
