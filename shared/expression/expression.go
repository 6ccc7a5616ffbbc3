// Package expression computes a value from a config's expression, in the language of expr-lang/expr.
// Values go in and come out as package jsonvalue has them. The same values always give the same
// result, or the same error: there is no clock, no I/O, and the limits count work and not time.
//
// The library parses the source and supplies the functions on text and times. The tree is evaluated
// here, since the library's machine calculates in binary floats and cannot be stopped.
package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

const (
	maxSource = 10_000
	maxNodes  = 2_000
)

// ErrNull is wrapped by the error of a run that needed a value and had null, as in `price * 2` with no price.
var ErrNull = errors.New("a value is null")

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	root  code
	names []string
}

// Compile compiles an expression that may use the named variables, or any if names is nil.
func Compile(source string, names []string) (program *Program, err error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("the expression is longer than %d bytes", maxSource)
	} else if strings.TrimSpace(source) == "" {
		return nil, errors.New("the expression is empty")
	}
	defer catch(&err)
	tree, err := parser.Parse(source)
	if at, ok := errors.AsType[*file.Error](err); ok {
		fail("%s, at line %d, column %d", at.Message, at.Line, at.Column+1)
	}
	check(err)
	c := compiler{known: names, source: []rune(source)}
	root := c.compile(tree.Node)
	return &Program{root, c.used}, nil
}

// Names returns the variables that the program uses. item.x counts as x; "item" is there only if
// the program uses it in some other way.
func (p *Program) Names() []string { return slices.Clone(p.names) }

// Run evaluates the program. For item.x it looks up "item". It changes no value that it is given.
func (p *Program) Run(lookup func(name string) any) (result any, err error) {
	defer catch(&err)
	r := &run{lookup: lookup, budget: maxWork}
	return r.export(p.root(r)), nil
}

// failure unwinds a compilation or a run.
type failure struct{ cause error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// catch turns a failure, or a panic of the library, into an error of one short line.
func catch(err *error) {
	caught := recover()
	if caught == nil {
		return
	}
	f, ours := caught.(failure)
	if !ours {
		f.cause = fmt.Errorf("%v", caught)
	}
	*err = f.cause
	if !errors.Is(f.cause, ErrNull) {
		*err = errors.New(strings.Join(strings.Fields(fmt.Sprintf("%.400s", f.cause)), " "))
	}
}
