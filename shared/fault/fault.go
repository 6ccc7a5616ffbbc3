// Package fault gathers what is wrong with a user's input, so that all of it is reported at once,
// each fault with its path.
package fault

import (
	"fmt"
	"slices"
	"strings"
)

// Fault is one thing wrong with an input.
type Fault struct {
	Path    string
	Message string
}

// List is an error made of faults.
type List []Fault //nolint:errname // read with its package, as fault.List

// Add records a fault at path.
func (l *List) Add(path, format string, args ...any) {
	*l = append(*l, Fault{Path: path, Message: fmt.Sprintf(format, args...)})
}

// Unknown records that name is none of the known ones, and offers the nearest. what is the kind
// of name, such as "field".
func (l *List) Unknown(path, what, name string, known []string) {
	l.Add(path, "unknown %s %q%s", what, name, offer(name, known))
}

// Missing is Unknown for a name that the input itself should have defined, such as a step's.
func (l *List) Missing(path, what, name string, defined []string) {
	l.Add(path, "no %s %q%s", what, name, offer(name, defined))
}

func offer(name string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	if own := ownWord(name, known); own != "" {
		return "; did you mean " + own + "?"
	}
	if near := nearest(name, known); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return "; use one of: " + strings.Join(known, ", ")
}

// OneOf records a fault unless value is among the known ones.
func (l *List) OneOf(path, value string, known ...string) {
	if !slices.Contains(known, value) {
		l.Unknown(path, "value", value, known)
	}
}

// Err returns the list as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// Error gives the first faults, one to a line.
func (l List) Error() string {
	const shown = 20
	var lines []string
	for _, f := range l[:min(len(l), shown)] {
		lines = append(lines, strings.TrimPrefix(f.Path+": "+f.Message, ": "))
	}
	if len(l) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(l)-shown))
	}
	return strings.Join(lines, "\n")
}

// At returns a list of one fault.
func At(path, format string, args ...any) List {
	var l List
	l.Add(path, format, args...)
	return l
}

// Key returns the path of a key of the object at path.
func Key(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// Index returns the path of an item of the list at path.
func Index(path string, i int) string {
	return fmt.Sprintf("%s[%d]", path, i)
}

// Nest adds the faults of a part of the input, whose paths start from that part at path.
func (l *List) Nest(path string, part List) {
	for _, f := range part {
		if f.Path == "" {
			f.Path = path
		} else {
			f.Path = Key(path, f.Path)
		}
		*l = append(*l, f)
	}
}
