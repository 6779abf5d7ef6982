package check

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/spl2js/spl2js/pipes/code"
	"github.com/spl2js/spl2js/pipes/schema"
	"github.com/spl2js/spl2js/spl/syntax"
)

func (s *scope) warnOfSchema(t *syntax.BuiltinType) {
	if t.Schema != "" {
		s.warnf(t.Pos, "xml-schema", "documents are checked to be well-formed, but not against the schema %q", t.Schema)
	}
}

func (s *scope) xmlLiteral(e *syntax.String) *code.Expr {
	if err := wellFormed(e.Value); e.Value != "" && err != nil {
		s.errorf(e.Pos, "bad-literal", "this xml literal is not well-formed: %s", strings.TrimPrefix(err.Error(), "XML syntax error on "))
	}
	return s.literal(schema.XMLOf(""), e.Value, e.Pos)
}

func wellFormed(document string) error {
	decoder := xml.NewDecoder(strings.NewReader(strings.TrimPrefix(document, "\ufeff")))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	// Package xml does not read the entities that a DOCTYPE declares.
	decoder.Strict = !strings.Contains(document, "<!ENTITY")
	for depth, roots := 0, 0; ; {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && roots == 1:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it must have exactly one root element")
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 {
				roots++
			}
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth == 0 && strings.TrimSpace(string(token)) != "" {
				return errors.New("it has text outside the root element")
			}
		}
	}
}
