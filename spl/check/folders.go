package check

import (
	"path"

	"github.com/spl2js/spl2js/pipes/builtin"
	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/spl/project"
	"github.com/spl2js/spl2js/spl/syntax"
)

// folderValue resolves a call that asks where the application's files are, or returns nil for any
// other. As in Streams, the answer is known only at run time, because the output may be moved.
func (s *scope) folderValue(function string, pos syntax.Pos) *code.Expr {
	place := project.Place{Toolkit: s.file.Toolkit, Path: "."}
	switch function {
	case "getThisToolkitDir":
	case "getApplicationDir":
		place.Toolkit = s.Program.Toolkits[0]
	case "getThisFileDir":
		place.Path = path.Dir(s.file.Source.Name)
	case "getThisFilePath":
		place.Path = s.file.Source.Name
	default:
		return nil
	}
	row := builtin.Named("spl.bundle::locate")[0]
	return &code.Expr{
		Op: code.Builtin, Name: row.Qualified(), Type: rstringType, Pos: s.file.At(pos),
		Overload: &code.Overload{Signature: row.Signature},
		Args:     []*code.Expr{s.literal(rstringType, s.Program.URL(place), pos)},
	}
}
