package script

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/spl2js/spl2js/compiler/runtime"
)

// Bundle returns an expression, in the syntax of ES2018, for an object with a member for each
// module of the runtime that the exports name. They are given as module.name, and nothing else is
// kept. Packages is a folder from which the npm packages that they need can be imported.
func Bundle(exports []string, packages string) (string, error) {
	byModule := map[string][]string{}
	for _, export := range slices.Sorted(slices.Values(exports)) {
		module, name, _ := strings.Cut(export, ".")
		byModule[module] = append(byModule[module], name+": "+module+"Module."+name)
	}
	var entry strings.Builder
	for _, module := range slices.Sorted(maps.Keys(byModule)) {
		fmt.Fprintf(&entry, "import * as %[1]sModule from \"./%[1]s.mjs\";\nbundle.%[1]s = { %s };\n", module, strings.Join(byModule[module], ", "))
	}
	key := packages + "\n" + entry.String()
	if known, ok := bundles.Load(key); ok {
		return known.(string), nil
	}
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry.String(), Sourcefile: "exports"}, Bundle: true, Format: api.FormatIIFE, Target: api.ES2018,
		AbsWorkingDir: packages, PreserveSymlinks: true, TsconfigRaw: "{}", LegalComments: api.LegalCommentsInline,
		Plugins: []api.Plugin{{Name: "runtime", Setup: func(build api.PluginBuild) { serveRuntime(build, packages) }}},
	})
	if len(result.Errors) > 0 {
		return "", errors.New(result.Errors[0].Text)
	}
	// The bundle is a function that is called at once.
	body := strings.TrimSuffix(strings.TrimPrefix(string(result.OutputFiles[0].Contents), "(() => {\n"), "})();\n")
	text := "(() => {\n  const bundle = {};\n" + body + "  return bundle;\n})()"
	if cached.Add(1) <= maxBundles {
		bundles.Store(key, text)
	}
	return text, nil
}

// maxBundles bounds what a long-running service keeps.
const maxBundles = 64

var (
	bundles sync.Map
	cached  atomic.Int64
)

func serveRuntime(build api.PluginBuild, packages string) {
	const namespace = "spl2js"
	build.OnResolve(api.OnResolveOptions{Filter: `^\.\.?/[\w/]+\.mjs$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if strings.Contains(args.Importer, "node_modules") {
			return api.OnResolveResult{}, nil
		}
		return api.OnResolveResult{Path: path.Base(args.Path), Namespace: namespace}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: `.`, Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: &runtime.Find(runtime.NameOf(args.Path)).Text, ResolveDir: packages}, nil
	})
}
