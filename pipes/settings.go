package pipes

import (
	"slices"

	"github.com/tidwall/gjson"
)

// Settings is how a Pipes block was set up in the editor.
type Settings struct {
	// Widgets is a JSON array, whose values have no names, and Properties a JSON object. Either may be empty.
	Widgets, Properties string
	// Model is the definition of a block that the graph's own file defines.
	Model *DocumentModel
}

// Property returns the property with that name.
func (s Settings) Property(name string) gjson.Result {
	return gjson.Get(s.Properties, gjson.Escape(name))
}

// DocumentModel defines a block that reads fields from a document, or builds one from fields.
type DocumentModel struct {
	Collection string
	// Options decides which slots the block has.
	Options []string
	Fields  []Field
}

// Field is a key of a model's objects, and the XPath at which it is read.
type Field struct{ Name, Path string }

// Has reports whether the model has an option, such as nodeInput.
func (m *DocumentModel) Has(option string) bool { return slices.Contains(m.Options, option) }

// readModels returns the models by the type of their blocks. Old files repeat a model, and the last wins.
func readModels(list gjson.Result) map[string]*DocumentModel {
	models := map[string]*DocumentModel{}
	for _, entry := range list.Array() {
		model := &DocumentModel{Collection: entry.Get("collection").String()}
		for _, option := range entry.Get("options").Array() {
			model.Options = append(model.Options, option.String())
		}
		for _, field := range entry.Get("fields").Array() {
			if field.IsObject() {
				model.Fields = append(model.Fields, Field{field.Get("field").String(), field.Get("path").String()})
			}
		}
		models[entry.Get("source").String()+"/"+model.Collection] = model
	}
	return models
}
