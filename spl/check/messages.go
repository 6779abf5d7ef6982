package check

import (
	"encoding/json"
	"slices"

	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// message resolves a call of loadAndFormatResource, so that the texts travel in the application.
func (s *scope) message(call *code.Expr, pos syntax.Pos) *code.Expr {
	name, isNamed := call.Args[0].Value.(string)
	set, hasSet := call.Args[1].Value.(string)
	if !isNamed || !hasSet {
		return s.fail(pos, "not-constant", "`loadAndFormatResource` needs constant names for the toolkit and the bundle")
	}
	i := slices.IndexFunc(s.Program.Toolkits, func(t *project.Toolkit) bool { return t.Name == name })
	if i < 0 {
		return s.fail(pos, "no-such-message", "there is no toolkit named %s; name its folder with -t", name)
	}
	messages, err := s.Program.Toolkits[i].Messages(set)
	if err != nil {
		return s.fail(pos, "no-such-message", "cannot read the messages: %v", err)
	}
	if id, fixed := call.Args[2].Value.(string); fixed {
		if messages[id] == nil {
			return s.fail(pos, "no-such-message", "%s has no message with the ID %s", set, id)
		}
		messages = map[string]map[string]string{id: messages[id]}
	}
	catalog, _ := json.Marshal(messages)
	args := []*code.Expr{s.literal(rstringType, string(catalog), pos), call.Args[2], s.literal(rstringType, "", pos)}
	for _, arg := range call.Args[3:] {
		if arg.Type.Kind != schema.Tuple {
			args[2] = arg
			continue
		}
		for _, a := range arg.Type.Attributes {
			if !a.Type.IsIntegral() && !a.Type.IsFloat() && !a.Type.IsString() {
				return s.fail(pos, "type-mismatch", "a message takes integers, floats and strings, but `%s` is %s", a.Name, a.Type)
			}
		}
		args = append(args, arg)
	}
	row := builtin.Named("spl.messages::format")[len(args)-3]
	overload := &code.Overload{Signature: row.Signature, Types: call.Overload.Types}
	return &code.Expr{Op: code.Builtin, Name: row.Qualified(), Type: rstringType, Pos: call.Pos, Overload: overload, Args: args}
}
