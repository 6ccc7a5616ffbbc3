// Package lazyregexp compiles a pattern at its first use, so that a command which never needs a large
// one does not pay for it at its start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// Regexp is safe for concurrent use.
type Regexp struct{ compiled func() *regexp.Regexp }

// New takes a pattern that is known to be valid.
func New(pattern string) *Regexp {
	return &Regexp{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// MatchString is that of [regexp.Regexp].
func (r *Regexp) MatchString(s string) bool { return r.compiled().MatchString(s) }
