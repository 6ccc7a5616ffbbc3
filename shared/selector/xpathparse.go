package selector

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/fault"
)

const xpathName = `[\pL_][\pL\pM\pN_.·-]*`

var (
	xpathToken  = regexp.MustCompile(`"[^"]*"|'[^']*'|\d+(?:\.\d*)?|\.\d+|(?:\*:)?` + xpathName + `(?::(?:\*|` + xpathName + `))?|::|//|\.\.|[!<>]=|\S`)
	startsName  = regexp.MustCompile(`^[\pL_*]`)
	startsDigit = regexp.MustCompile(`^\.?\d`)
	// nearPosition matches the tokens of a predicate that holds at no position beyond its number.
	nearPosition = regexp.MustCompile(`^(?:position \( \) (?:=|<|<=) )?(\d{1,9})$`)

	// precedence lists the operators from the loosest.
	precedence = [][]string{{"or"}, {"and"}, {"=", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "div", "mod"}}
	nodeTypes  = []string{"node", "text", "comment", "processing-instruction"}
)

type xpathParser struct {
	tokens []string
	// positional is set once the predicate being read has called position() or last().
	positional bool
	err        error
}

func parseXPath(source string) (term, error) {
	p := xpathParser{tokens: xpathToken.FindAllString(source, -1)}
	t := p.expression(0)
	p.expect("")
	return t, p.err
}

// peek returns "" at the end, and after an error.
func (p *xpathParser) peek(ahead int) string {
	if ahead >= len(p.tokens) || p.err != nil {
		return ""
	}
	return p.tokens[ahead]
}

func (p *xpathParser) next() string {
	token := p.peek(0)
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

func (p *xpathParser) skip(token string) bool { return p.peek(0) == token && p.next() == token }

func (p *xpathParser) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *xpathParser) expect(token string) {
	if p.skip(token) {
		return
	} else if p.peek(0) == "" {
		p.fail(fmt.Errorf("%q is missing at its end", token))
	}
	p.unexpected()
}

func (p *xpathParser) unexpected() {
	switch token := p.peek(0); token {
	case "":
		p.fail(errors.New("it ends too soon"))
	case "$":
		p.fail(errors.New("it has no variables; write ${name} for one of the config's"))
	case `"`, "'":
		p.fail(errors.New("a quote is not closed"))
	default:
		p.fail(fmt.Errorf("unexpected %.40q", token))
	}
}

func (p *xpathParser) unknown(what, name string, known []string) {
	var faults fault.List
	faults.Unknown("", what, name, known)
	p.fail(errors.New(faults[0].Message))
}

func (p *xpathParser) needNodes(user string, t term) {
	if t.kind != nodeSet {
		p.fail(fmt.Errorf("%s needs nodes, not a string, number or boolean", user))
	}
}

func (p *xpathParser) expression(level int) term {
	if level == len(precedence) {
		return p.unary()
	}
	left := p.expression(level + 1)
	for slices.Contains(precedence[level], p.peek(0)) {
		left = operation(p.next(), left, p.expression(level+1))
	}
	return left
}

func (p *xpathParser) unary() term {
	if p.skip("-") {
		operand := p.unary()
		return term{numberKind, func(f focus) any { return -operand.number(f) }}
	}
	union := p.path()
	for p.skip("|") {
		a, b := union, p.path()
		p.needNodes("|", a)
		p.needNodes("|", b)
		union.eval = func(f focus) any { return merge(f.Search, a.nodes(f), b.nodes(f), f.compareItems) }
	}
	return union
}

func (p *xpathParser) atStep() bool {
	token := p.peek(0)
	return token == "." || token == ".." || token == "@" || startsName.MatchString(token) && (p.peek(1) != "(" || slices.Contains(nodeTypes, token))
}

func (p *xpathParser) path() term {
	switch {
	case p.atStep():
		steps := p.steps([]*locationStep{p.step()})
		return term{nodeSet, func(f focus) any { return f.walkPath(steps, []item{f.item}) }}
	case p.skip("/"):
		var steps []*locationStep
		if p.atStep() {
			steps = p.steps([]*locationStep{p.step()})
		}
		return absolute(steps)
	case p.peek(0) == "//":
		return absolute(p.steps(nil))
	}
	start, predicates, steps := p.primary(), p.predicates(), p.steps(nil)
	if len(predicates)+len(steps) == 0 {
		return start
	}
	p.needNodes("a predicate or a path", start)
	return term{nodeSet, func(f focus) any { return f.walkPath(steps, f.filter(start.nodes(f), predicates, false)) }}
}

func absolute(steps []*locationStep) term {
	return term{nodeSet, func(f focus) any { return f.fromRoot(steps, rootOf(f.item.node)) }}
}

// steps adds the steps that follow, each after its / or //.
func (p *xpathParser) steps(steps []*locationStep) []*locationStep {
	for p.peek(0) == "/" || p.peek(0) == "//" {
		deep, step := p.next() == "//", p.step()
		if deep && step.axis == "child" && len(step.ranked) == 0 {
			step.axis = "descendant"
		} else if deep {
			steps = append(steps, &locationStep{axis: "descendant-or-self", nodeType: "node"})
		}
		steps = append(steps, step)
	}
	return steps
}

func (p *xpathParser) step() *locationStep {
	step := &locationStep{axis: "child"}
	switch {
	case p.skip("."):
		step.axis, step.nodeType = "self", "node"
	case p.skip(".."):
		step.axis, step.nodeType = "parent", "node"
	case p.skip("@"):
		step.axis = "attribute"
	case p.peek(1) == "::":
		if step.axis = p.next(); !slices.Contains(axes, step.axis) {
			p.unknown("axis", step.axis, axes)
		}
		p.next()
	}
	if step.nodeType == "" {
		p.nodeTest(step)
	}
	step.conditions = p.predicates()
	if i := slices.IndexFunc(step.conditions, func(p predicate) bool { return p.positional }); i >= 0 {
		step.conditions, step.ranked = step.conditions[:i], step.conditions[i:]
	}
	return step
}

func (p *xpathParser) nodeTest(step *locationStep) {
	if !startsName.MatchString(p.peek(0)) {
		p.unexpected()
	}
	name := p.next()
	if !p.skip("(") {
		step.name = newNameTest(name)
		return
	}
	if step.nodeType = name; !slices.Contains(nodeTypes, name) {
		p.fail(fmt.Errorf("%s() cannot be a step; put the path inside its brackets", name))
	} else if name == "processing-instruction" && isLiteral(p.peek(0)) {
		p.next()
	}
	p.expect(")")
}

func (p *xpathParser) predicates() (predicates []predicate) {
	for outer := p.positional; p.skip("["); p.positional = outer {
		before := p.tokens
		p.positional = false
		t := p.expression(0)
		next := predicate{t, p.positional || t.kind == numberKind, math.MaxInt}
		if own := before[:len(before)-len(p.tokens)]; len(own) <= 5 {
			if near := nearPosition.FindStringSubmatch(strings.Join(own, " ")); near != nil {
				next.reach, _ = strconv.Atoi(near[1])
			}
		}
		p.expect("]")
		predicates = append(predicates, next)
	}
	return predicates
}

func isLiteral(token string) bool { return len(token) > 1 && (token[0] == '"' || token[0] == '\'') }

func literal(kind valueKind, value any) term { return term{kind, func(focus) any { return value }} }

func (p *xpathParser) primary() term {
	switch token := p.peek(0); {
	case p.skip("("):
		inner := p.expression(0)
		p.expect(")")
		return inner
	case isLiteral(token):
		return literal(stringKind, p.next()[1:len(token)-1])
	case startsDigit.MatchString(token):
		number, _ := strconv.ParseFloat(p.next(), 64) // too large a number gives infinity
		return literal(numberKind, number)
	case startsName.MatchString(token):
		return p.call(p.next())
	}
	p.unexpected()
	return term{}
}

func (p *xpathParser) call(name string) term {
	function, known := xpathFunctions[name]
	if !known {
		p.unknown("function", name, slices.Sorted(maps.Keys(xpathFunctions)))
	}
	p.positional = p.positional || name == "position" || name == "last"
	p.expect("(")
	var args []term
	for more := p.peek(0) != ")"; more; more = p.skip(",") {
		args = append(args, p.expression(0))
	}
	p.expect(")")
	switch {
	case len(args) < function.least:
		p.fail(fmt.Errorf("too few arguments for %s(): it needs %d", name, function.least))
	case len(args) > function.most:
		p.fail(fmt.Errorf("too many arguments for %s(): it takes %d", name, function.most))
	case len(args) == 0:
		args = []term{{nodeSet, func(f focus) any { return []item{f.item} }}}
	}
	if function.takesNodes && p.err == nil {
		p.needNodes(name+"()", args[0])
	}
	return term{function.kind, func(f focus) any { return function.apply(f, args) }}
}
