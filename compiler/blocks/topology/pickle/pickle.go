// Package pickle reads the strings and line numbers in a Python pickle. It builds no object and runs nothing.
package pickle

import (
	"bytes"
	"encoding/base64"
	"errors"
	"strings"
)

// Outline is what a pickle shows of itself.
type Outline struct {
	Strings []string
	// Functions are those that dill stored as bytecode.
	Functions []Function
}

// Function is where some code was written.
type Function struct {
	File, Name string
	Line       int
}

var errDamaged = errors.New("it is not a whole pickle")

// The opcodes of protocols 2 to 5, by what follows them: a number of some width, or a length of some
// width and then that many bytes.
const (
	bare      = "(.012NQRabd}el]ost)u\x81\x85\x86\x87\x88\x89\x8f\x90\x91\x92\x93\x94\x97\x98"
	number1   = "Khq\x80\x82"
	number2   = "M\x83"
	number4   = "Jjr\x84"
	number8   = "G\x95"
	counted1  = "CU\x8a\x8c"
	counted4  = "BTX\x8b"
	counted8  = "\x8d\x8e\x96"
	unicodes  = "X\x8c\x8d"
	memoize   = 0x94
	frame     = 0x95
	twoLines  = 'c'
	lastEntry = '.'
)

func among(op byte, sets ...string) bool { return strings.IndexByte(strings.Join(sets, ""), op) >= 0 }

// Read outlines a pickle that is written in base64.
func Read(encoded string) (*Outline, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, errDamaged
	}
	values, err := scalars(data)
	if err != nil {
		return nil, err
	}
	o := &Outline{}
	for i, value := range values {
		text, isText := value.(string)
		if !isText {
			continue
		}
		o.Strings = append(o.Strings, text)
		// A code object has its file, its name, perhaps its qualified name, and its line.
		for at := i + 2; strings.HasSuffix(text, ".py") && at < min(i+4, len(values)); at++ {
			name, named := values[i+1].(string)
			if line, ok := values[at].(int); ok && named {
				o.Functions = append(o.Functions, Function{text, name, line})
				break
			}
		}
	}
	return o, nil
}

// scalars gives a string or an int for each opcode that pushes one, and nil for the others.
func scalars(data []byte) (values []any, err error) {
	memo := map[uint64]any{}
	take := func(n uint64) []byte {
		if n > uint64(len(data)) {
			n, err = 0, errDamaged
		}
		taken := data[:n]
		data = data[n:]
		return taken
	}
	for values = []any{nil}; len(data) > 0 && err == nil; {
		op, width := take(1)[0], uint64(0)
		switch {
		case among(op, number1, counted1):
			width = 1
		case among(op, number2):
			width = 2
		case among(op, number4, counted4):
			width = 4
		case among(op, number8, counted8):
			width = 8
		case op == twoLines:
			take(uint64(bytes.IndexByte(data, '\n') + 1))
			take(uint64(bytes.IndexByte(data, '\n') + 1))
		case !among(op, bare):
			return nil, errDamaged
		}
		var n uint64
		for i, b := range take(width) {
			n |= uint64(b) << (8 * i)
		}
		switch {
		case op == lastEntry:
			return values, nil
		case op == frame:
		case op == memoize:
			memo[uint64(len(memo))] = values[len(values)-1]
		case among(op, "qr"):
			memo[n] = values[len(values)-1]
		case among(op, "hj"):
			values = append(values, memo[n])
		case among(op, "KMJ"):
			values = append(values, int(int32(n)))
		case among(op, unicodes):
			values = append(values, string(take(n)))
		case among(op, counted1, counted4, counted8):
			take(n)
			fallthrough
		default:
			values = append(values, nil)
		}
	}
	return nil, errDamaged
}
