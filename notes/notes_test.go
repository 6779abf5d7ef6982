package notes

import (
	"reflect"
	"testing"

	"github.com/spl2js/spl2js/pipes"
)

func TestDecode(t *testing.T) {
	for _, test := range []struct {
		id, text string
		want     pipes.Origin
	}{
		{locationID, `{"file":"quick.py","method":"main","line":15,"topology.method":"source"}`,
			pipes.Origin{Locations: []pipes.Location{{File: "quick.py", Line: 15, Method: "main", API: "source"}}}},
		{locationID, `[{"class":"a.App","api.method":"map","line":-1},{},{"line":"7","file":null}]`,
			pipes.Origin{Locations: []pipes.Location{{Class: "a.App", API: "map"}, {Line: 7}}}},
		{nativeTypePrefix + "1", "class vwap.VWapT", pipes.Origin{NativeTypes: map[int]string{1: "class vwap.VWapT"}}},
		{layoutID, `{"hidden":true,"kind":"Map","group":{"id":"g","name":"Météo","kind":"Publish"},"names":{"a.b":"总线"}}`,
			pipes.Origin{Layout: pipes.Layout{
				Hidden: true, Kind: "Map", Group: &pipes.Group{ID: "g", Name: "Météo", Kind: "Publish"}, Names: map[string]string{"a.b": "总线"},
			}}},
		{"mine", "{not json", pipes.Origin{OtherNotes: []pipes.Note{{ID: "mine", Text: "{not json"}}}},
	} {
		var got pipes.Origin
		if err := Decode(&got, pipes.Note{ID: test.id, Text: test.text}); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, %v", test.text, got, err)
		}
	}
}

func TestMalformedNotesAreKeptWhole(t *testing.T) {
	for _, note := range []pipes.Note{
		{ID: layoutID, Text: `{"kind":"Filter", "group": {"id":"xzy1", name="OutOfRangeTemps"}}`},
		{ID: layoutID, Text: `{"kind":"Filter","hidden":"yes"}`},
		{ID: layoutID, Text: `{"names":["a"]}`},
		{ID: locationID, Text: `[{"file":"a.py"},3]`},
		{ID: nativeTypePrefix + "-1", Text: "int"},
	} {
		var got pipes.Origin
		if err := Decode(&got, note); err == nil || !reflect.DeepEqual(got, pipes.Origin{OtherNotes: []pipes.Note{note}}) {
			t.Errorf("%s: got %+v, %v", note.Text, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"group":{"id":"g"},"names":{"a":"b"},"file":"a.py","line":3}`)
	f.Add(`[{"api.method":"map"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, id := range []string{locationID, layoutID, nativeTypePrefix + text} {
			var origin pipes.Origin
			if err := Decode(&origin, pipes.Note{ID: id, Text: text}); (err != nil) != (origin.OtherNotes != nil) {
				t.Errorf("a note must be either decoded or kept: %v, %+v", err, origin)
			}
		}
	})
}
