package topology

import (
	"encoding/base64"
	"os"
	"regexp"
	"testing"

	"github.com/spl2js/spl2js/compiler/blocks/topology/javaobject"
	"github.com/spl2js/spl2js/compiler/blocks/topology/pickle"
)

// TestDamagedLogic cuts real logic short, which must be an error, and changes bytes of it, which must not be a panic.
func TestDamagedLogic(t *testing.T) {
	for file, read := range map[string]func(string) error{
		"py_log_routing/LogRouting.spl": func(text string) error { _, err := pickle.Read(text); return err },
		"java_trade_vwap/Vwap.spl": func(text string) error {
			logic, err := javaobject.Read(text)
			if err == nil {
				javaLibrary(new(original).unwrap(logic))
				new(original).describeJava(logic)
			}
			return err
		},
	} {
		text, _ := os.ReadFile("../../../testdata/conformance/topology/" + file)
		matches := regexp.MustCompile(`(?:pyCallable|functionalLogic): '(.*)'`).FindAllSubmatch(text, -1)
		if len(matches) == 0 {
			t.Fatal("no logic in", file)
		}
		for _, match := range matches {
			data, _ := base64.StdEncoding.DecodeString(string(match[1]))
			if err := read(string(match[1])); err != nil {
				t.Error(file, err)
			}
			for i := range data {
				if read(base64.StdEncoding.EncodeToString(data[:i])) == nil {
					t.Errorf("%s: %d of %d bytes pass for the whole", file, i, len(data))
				}
				data[i] ^= 0x55
				_ = read(base64.StdEncoding.EncodeToString(data))
				data[i] ^= 0x55
			}
		}
	}
}
