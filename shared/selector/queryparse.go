package selector

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/registry"
	"github.com/theory/jsonpath/spec"
)

var (
	queryToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|(?:\w|[^\x00-\x7f])+|\.\.|&&|\|\||[=!<>]=|\S`)
	// longNumber matches digits that may not fit in 64 bits, which the library refuses.
	longNumber = regexp.MustCompile(`(\d{18})\d+`)
	functions  = registry.New()
)

type (
	// condition is a filter's test of a node.
	condition func(w *walk, current any) bool
	// operand gives a value, or nil for none.
	operand func(w *walk, current any) spec.PathValue
)

// queryParser takes apart a JSONPath that the library has accepted.
type queryParser struct {
	tokens []string
	// multiplied is set once a segment has been read that can lead to one node by several ways.
	multiplied bool
	err        error
}

func parseQuery(source string) (*query, error) {
	if _, err := jsonpath.Parse(longNumber.ReplaceAllString(source, "$1")); err != nil {
		return nil, err
	}
	p := queryParser{tokens: queryToken.FindAllString(source, -1)}
	q := p.query()
	p.expect("")
	return q, p.err
}

// peek returns "" at the end, and after an error.
func (p *queryParser) peek() string {
	if len(p.tokens) == 0 || p.err != nil {
		return ""
	}
	return p.tokens[0]
}

func (p *queryParser) next() string {
	token := p.peek()
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

func (p *queryParser) skip(token string) bool { return p.peek() == token && p.next() == token }

func (p *queryParser) expect(token string) {
	if !p.skip(token) {
		p.unexpected(p.peek())
	}
}

func (p *queryParser) unexpected(token string) {
	p.err = cmp.Or(p.err, fmt.Errorf("unexpected %.40q", token))
}

func (p *queryParser) atQuery() bool { return p.peek() == "$" || p.peek() == "@" }

func (p *queryParser) query() *query {
	q := &query{absolute: p.next() == "$"}
	for p.peek() == "." || p.peek() == ".." || p.peek() == "[" {
		s := &segment{descendant: p.skip(".."), revisits: p.multiplied}
		p.multiplied = p.multiplied || s.descendant
		switch p.skip("."); {
		case p.skip("["):
			for s.choices = []choice{p.choice()}; p.skip(","); p.multiplied = true {
				s.choices = append(s.choices, p.choice())
			}
			p.expect("]")
		case p.skip("*"):
			s.choices = []choice{{plain: spec.Wildcard()}}
		default:
			s.choices = []choice{{plain: spec.Name(p.next())}}
		}
		s.revisits = s.revisits && (s.descendant || len(s.choices) > 1 || s.choices[0].filter != nil)
		q.segments = append(q.segments, s)
	}
	return q
}

func (p *queryParser) choice() choice {
	if p.skip("?") {
		return choice{filter: p.or()}
	}
	var text strings.Builder
	for p.peek() != "," && p.peek() != "]" && p.peek() != "" {
		text.WriteString(p.next())
	}
	return choice{plain: p.plain(text.String())}
}

// plain has the library read a name in quotes, a wildcard, an index or a slice.
func (p *queryParser) plain(text string) spec.Selector {
	path, err := jsonpath.Parse("$[" + text + "]")
	if err != nil {
		p.unexpected(text)
		return nil
	}
	return path.Query().Segments()[0].Selectors()[0]
}

func (p *queryParser) or() condition {
	terms := []condition{p.and()}
	for p.skip("||") {
		terms = append(terms, p.and())
	}
	return func(w *walk, current any) bool {
		return slices.ContainsFunc(terms, func(holds condition) bool { return holds(w, current) })
	}
}

func (p *queryParser) and() condition {
	terms := []condition{p.term()}
	for p.skip("&&") {
		terms = append(terms, p.term())
	}
	return func(w *walk, current any) bool {
		return !slices.ContainsFunc(terms, func(holds condition) bool { return !holds(w, current) })
	}
}

func (p *queryParser) term() condition {
	var left operand
	switch {
	case p.skip("!"):
		holds := p.term()
		return func(w *walk, current any) bool { return !holds(w, current) }
	case p.skip("("):
		holds := p.or()
		p.expect(")")
		return holds
	case p.atQuery():
		q := p.query()
		if comparisons[p.peek()] == nil {
			return func(w *walk, current any) bool { return w.exists(q, current) }
		}
		left = valueAt(q)
	default:
		left = p.operand()
	}
	compare := comparisons[p.peek()]
	if compare == nil {
		return func(w *walk, current any) bool { return left(w, current) == spec.LogicalTrue }
	}
	p.next()
	right := p.operand()
	return func(w *walk, current any) bool {
		return compare(spec.ValueFrom(left(w, current)), spec.ValueFrom(right(w, current)))
	}
}

func valueAt(q *query) operand {
	return func(w *walk, current any) spec.PathValue {
		if nodes := w.nodes(q, current); len(nodes) > 0 {
			return spec.Value(nodes[0])
		}
		return nil
	}
}

func (p *queryParser) operand() operand {
	if p.atQuery() {
		return valueAt(p.query())
	}
	var literal any
	switch token := p.next(); {
	case p.skip("("):
		return p.call(token)
	case token == "true" || token == "false":
		literal = token == "true"
	case token == "null":
	case strings.IndexAny(token, `"'`) == 0:
		name, _ := p.plain(token).(spec.Name)
		literal = string(name)
	case strings.IndexAny(token, "-0123456789") == 0:
		literal = json.Number(token)
	default:
		p.unexpected(token)
	}
	value := spec.Value(literal)
	return func(*walk, any) spec.PathValue { return value }
}

// call reads a function's arguments.
func (p *queryParser) call(name string) operand {
	function := functions.Get(name)
	if function == nil {
		p.unexpected(name)
	}
	var operands []operand
	for more := true; more; more = p.skip(",") {
		if takesNodes := name == "count" || name == "value"; takesNodes && p.atQuery() {
			q := p.query()
			operands = append(operands, func(w *walk, current any) spec.PathValue { return spec.NodesType(w.nodes(q, current)) })
		} else {
			operands = append(operands, p.operand())
		}
	}
	p.expect(")")
	return func(w *walk, current any) spec.PathValue {
		arguments := make([]spec.PathValue, len(operands))
		for i, operand := range operands {
			arguments[i] = operand(w, current)
		}
		return function.Evaluate(arguments)
	}
}
