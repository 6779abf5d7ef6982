package project

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
)

// Messages reads a message set that the toolkit's info.xml declares. It gives the texts by ID and
// then by locale. Those of the default locale are also under "".
func (t *Toolkit) Messages(set string) (map[string]map[string]string, error) {
	var info struct {
		Sets []struct {
			Name      string `xml:"name,attr"`
			Languages []struct {
				Default bool   `xml:"default,attr"`
				File    string `xml:",chardata"`
			} `xml:"lang"`
		} `xml:"resources>messageSet"`
	}
	if problem := readXML(filepath.Join(t.Root, "info.xml"), &info); problem != nil {
		return nil, fmt.Errorf("%s: %s", problem.Pos.InProject(), problem.Message)
	}
	messages := map[string]map[string]string{}
	for _, declared := range info.Sets {
		if declared.Name != set {
			continue
		}
		for _, language := range declared.Languages {
			var file struct {
				Body messageGroup `xml:"file>body"`
			}
			if problem := readXML(filepath.Join(t.Root, "impl", "nl", language.File), &file); problem != nil {
				return nil, fmt.Errorf("%s: %s", problem.Pos.InProject(), problem.Message)
			}
			if file.Body.addTo(messages, path.Dir(language.File)); language.Default {
				file.Body.addTo(messages, "")
			}
		}
		return messages, nil
	}
	return nil, fmt.Errorf("the info.xml of %s has no messageSet named %s", t.Name, set)
}

// messageGroup is the body of an XLIFF file, or a group in it.
type messageGroup struct {
	Groups []messageGroup `xml:"group"`
	Units  []struct {
		ID     string `xml:"id,attr"`
		Name   string `xml:"resname,attr"`
		Source string `xml:"source"`
		Target string `xml:"target"`
	} `xml:"trans-unit"`
}

func (g messageGroup) addTo(messages map[string]map[string]string, locale string) {
	for _, unit := range g.Units {
		id := cmp.Or(unit.Name, unit.ID)
		if messages[id] == nil {
			messages[id] = map[string]string{}
		}
		messages[id][locale] = cmp.Or(unit.Target, unit.Source)
	}
	for _, group := range g.Groups {
		group.addTo(messages, locale)
	}
}
