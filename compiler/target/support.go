package target

import (
	"encoding/json"
	"slices"

	"github.com/spl2js/spl2js/compiler/runtime"
)

const runtimeFolder = "runtime/"

// Support returns the files that the applications of one output folder share: the runtime modules
// that they use, and, if these need npm packages, a package.json that pins them.
func Support(modules []string) map[string][]byte {
	closure, packages := runtime.Closure(modules)
	files := map[string][]byte{}
	has := func(name string) bool { return slices.Contains(closure, runtime.Find(name)) }
	if has("standalone") && has("broker") {
		// Only a flag at run time loads these, so their packages are pinned apart.
		links, optional := runtime.Closure([]string{"kafkaLinks"})
		closure, files[runtimeFolder+"package.json"] = append(closure, links...), manifest(optional)
	}
	for _, module := range closure {
		files[runtimeFolder+module.Path] = []byte(module.Text)
		for name, text := range module.Companions() {
			files[runtimeFolder+name] = text
		}
	}
	if len(packages) > 0 {
		files["package.json"] = manifest(packages)
	}
	return files
}

func manifest(packages map[string]string) []byte {
	text, _ := json.MarshalIndent(map[string]any{"private": true, "type": "module", "dependencies": packages}, "", "  ")
	return append(text, '\n')
}
