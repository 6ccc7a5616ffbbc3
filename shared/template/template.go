// Package template reads and fills the ${source.key} references in a config's strings.
//
// A value is put in once and never read again, so one that holds "${" stays as it is. In the
// template itself, \${ stands for a literal ${.
package template

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
)

// The sources that a Ref may name.
const (
	Variables  = "variables"
	Env        = "ENV"
	Input      = "input"
	Pagination = "pagination"
	Metadata   = "metadata"
	Response   = "response"
)

// Ref is one ${Source.Key}. Key may hold dots of its own.
type Ref struct {
	Source, Key string
}

// String returns the reference as a config writes it.
func (r Ref) String() string {
	return "${" + r.Source + "." + r.Key + "}"
}

// Template is a parsed string. The zero Template is the empty string.
type Template struct {
	// before[i] is the literal text in front of refs[i].
	before []string
	refs   []Ref
	tail   string
}

// Parse reads s. Its errors quote no more of s than the reference at fault.
func Parse(s string) (Template, error) {
	var (
		t       Template
		literal strings.Builder
	)
	for {
		text, rest, found := strings.Cut(s, "${")
		if !found {
			t.tail = literal.String() + text
			return t, nil
		}
		if text, escaped := strings.CutSuffix(text, `\`); escaped {
			literal.WriteString(text + "${")
			s = rest
			continue
		}
		inside, rest, closed := strings.Cut(rest, "}")
		if !closed {
			return Template{}, errors.New(`a "${" has no "}"; close it, or write \${ for a literal one`)
		}
		ref, err := parseRef(inside)
		if err != nil {
			return Template{}, err
		}
		t.before, t.refs = append(t.before, literal.String()+text), append(t.refs, ref)
		literal.Reset()
		s = rest
	}
}

func parseRef(inside string) (Ref, error) {
	if strings.Contains(inside, "{") {
		return Ref{}, errors.New(`a "${" is not closed before the next "{"; references cannot be nested`)
	}
	source, key, _ := strings.Cut(strings.TrimSpace(inside), ".")
	if key == "" {
		return Ref{}, fmt.Errorf(`${%.40s} needs a source and a key, like ${variables.name}; write \${ for a literal one`, inside)
	}
	if sources := []string{Variables, Env, Input, Pagination, Metadata, Response}; !slices.Contains(sources, source) {
		var unknown fault.List
		unknown.Unknown("", "source", source, sources)
		return Ref{}, fmt.Errorf("${%.40s}: %w", inside, unknown)
	}
	return Ref{Source: source, Key: key}, nil
}

// Refs returns the references in the order that they are written.
func (t Template) Refs() []Ref {
	return slices.Clone(t.refs)
}

// Whole returns the reference, if the string is that and nothing else. Where a value need not be
// a string, as in a JSON body, such a reference can keep its value's type.
func (t Template) Whole() (Ref, bool) {
	if len(t.refs) != 1 || t.before[0] != "" || t.tail != "" {
		return Ref{}, false
	}
	return t.refs[0], true
}

// Render fills in each reference with the Text of the value that lookup finds for it, passed
// through escape unless that is nil. A reference that lookup does not find is an error.
func (t Template) Render(lookup func(Ref) (any, bool), escape func(Ref, string) string) (string, error) {
	var out strings.Builder
	for i, ref := range t.refs {
		value, ok := lookup(ref)
		if !ok {
			return "", fmt.Errorf("%s is not set", ref)
		}
		text, err := Text(value)
		if err != nil {
			return "", fmt.Errorf("%s: %w", ref, err)
		}
		if escape != nil {
			text = escape(ref, text)
		}
		out.WriteString(t.before[i])
		out.WriteString(text)
	}
	return out.String() + t.tail, nil
}

// Text returns a value as it stands in a string: a string as itself, null as nothing, and
// anything else as JSON.
func Text(value any) (string, error) {
	switch v := value.(type) {
	case nil:
		return "", nil
	case string:
		return v, nil
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}
