// Package jsonyaml reads a config's text, in JSON or YAML, into the values of package jsonvalue.
//
// The same config gives the same value in either language, however an editor saved it. What would
// lose part of the text without a word, such as a key given twice, is a fault. Every value that it
// returns can be stored as JSON in Postgres.
package jsonyaml

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/utf8text"
)

// These are far beyond any real config. They keep it within what encoding/json will read back,
// and keep the paths of its values cheap to make.
const (
	maxDepth      = 64
	maxPathLength = 1000
)

// Read returns the value of text, adding its faults under path. ok is false if there is no value
// to go on with.
func Read(text []byte, path string, faults *fault.List) (value any, ok bool) {
	text, err := ToUTF8(text)
	if err == nil {
		if start := bytes.TrimLeft(text, " \t\r\n"); bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")) {
			value, err = readJSON(text, path, faults)
		} else {
			value, err = readYAML(text, path, faults)
		}
	}
	if err != nil {
		faults.Add(path, "%v", err)
		return nil, false
	}
	return value, true
}

func checkDepth(path string, depth int) error {
	switch {
	case depth > maxDepth:
		return fmt.Errorf("is nested more than %d deep", maxDepth)
	case len(path) > maxPathLength:
		return fmt.Errorf("the key at %.60s… is too long", path)
	}
	return nil
}

// ToUTF8 returns a file's text in UTF-8, with no byte-order mark.
func ToUTF8(file []byte) ([]byte, error) {
	text, line := utf8text.Decode(file), 0
	for content := range bytes.Lines(text) {
		if line++; !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", line)
		}
	}
	// Ctrl-Z is how some Windows tools end a file.
	return bytes.TrimSuffix(text, []byte("\x1a")), nil
}
