package expression

import (
	"regexp"
	"regexp/syntax"
)

const (
	maxPatternLength = 1000
	// maxPatternSize bounds a pattern with its repeats written out.
	maxPatternSize = 10_000
	// patternCost is for compiling one byte of a pattern. A wide class in any case takes milliseconds.
	patternCost = 16 << 10
)

// pattern is a regular expression. Matching takes up to size steps for each byte of text.
type pattern struct {
	*regexp.Regexp
	size int
}

func compilePattern(source string) pattern {
	if len(source) > maxPatternLength {
		fail("a regular expression is longer than %d bytes", maxPatternLength)
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	check(err)
	size := patternSize(tree)
	if size > maxPatternSize {
		fail("the regular expression %s repeats too much", quote(source))
	}
	compiled, err := regexp.Compile(source)
	check(err)
	return pattern{compiled, size}
}

func patternSize(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, part := range tree.Sub {
		size += patternSize(part)
	}
	return size * max(1, tree.Min, tree.Max)
}

// pattern compiles a regular expression that was not known before the run.
func (r *run) pattern(source string) pattern {
	p, known := r.patterns[source]
	if !known {
		r.spend(min(len(source), maxPatternLength), patternCost)
		p = compilePattern(source)
		r.spend(p.size, 4*stepCost)
		if r.patterns == nil {
			r.patterns = map[string]pattern{}
		}
		r.patterns[source] = p
	}
	return p
}

func (r *run) matches(value any, p pattern) bool {
	if value == nil {
		return false
	}
	text := r.read("matches", value)
	r.spend(len(text)/2+1, p.size)
	return p.MatchString(text)
}
