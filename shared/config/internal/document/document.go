// Package document reads a config's text, in JSON or YAML, into the values of package jsonvalue.
//
// The same config gives the same value in either language, however an editor saved it. What would
// lose part of the text without a word, such as a key given twice, is a fault. Every value that it
// returns can be stored as JSON in Postgres.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/trawl/trawl/shared/fault"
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
func ToUTF8(text []byte) ([]byte, error) {
	if order, ok := utf16Order(text); ok {
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(text)
		if err != nil || len(text)%2 != 0 {
			return nil, errors.New("starts like UTF-16 but is not; save the file as UTF-8")
		}
		text = decoded
	}
	line := 0
	for content := range bytes.Lines(text) {
		if line++; !utf8.Valid(content) {
			return nil, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", line)
		}
	}
	// Ctrl-Z is how some Windows tools end a file.
	return bytes.TrimSuffix(bytes.TrimLeft(text, "\uFEFF"), []byte("\x1a")), nil
}

// utf16Order knows UTF-16 by its byte-order mark, or by the zero byte of its first character.
func utf16Order(text []byte) (unicode.Endianness, bool) {
	switch {
	case len(text) < 2:
	case text[0] == 0xff && text[1] == 0xfe, text[0] != 0 && text[1] == 0:
		return unicode.LittleEndian, true
	case text[0] == 0xfe && text[1] == 0xff, text[0] == 0 && text[1] != 0:
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
}
