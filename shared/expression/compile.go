package expression

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/trawl/trawl/shared/fault"
)

// compiler turns the library's tree into code, and checks its names on the way.
type compiler struct {
	source []rune
	// known is nil if any variable may exist.
	known  []string
	used   []string
	locals []string
	nodes  int
}

// skipped is what the rest of a chain gives once ?. has met null.
type skipped struct{}

func quote(text string) string { return fmt.Sprintf("%.60q", text) }

func unknown(what, name string, known []string) {
	var faults fault.List
	faults.Unknown("", what, name, known)
	fail("%s", faults[0].Message)
}

func constant(value any) code { return func(*run) any { return value } }

func (c *compiler) compile(node ast.Node) code {
	if c.nodes++; c.nodes > maxNodes {
		fail("the expression has over %d parts", maxNodes)
	}
	inner := c.translate(node)
	return func(r *run) any {
		r.spend(1, stepCost)
		return inner(r)
	}
}

// list gives code that evaluates each node.
func (c *compiler) list(nodes []ast.Node) func(r *run) []any {
	parts := make([]code, len(nodes))
	for i, node := range nodes {
		parts[i] = c.compile(node)
	}
	return func(r *run) []any {
		values := make([]any, len(parts))
		for i, part := range parts {
			values[i] = part(r)
		}
		return values
	}
}

func (c *compiler) translate(node ast.Node) code {
	switch n := node.(type) {
	case *ast.NilNode:
		return constant(nil)
	case *ast.BoolNode:
		return constant(n.Value)
	case *ast.StringNode:
		return constant(n.Value)
	case *ast.IntegerNode:
		return constant(whole(n.Value))
	case *ast.FloatNode:
		return constant(c.digits(n))
	case *ast.IdentifierNode:
		return c.variable(n.Value)
	case *ast.PointerNode:
		return pointer(n.Name)
	case *ast.UnaryNode:
		operand := c.compile(n.Node)
		switch n.Node.(type) {
		case *ast.IdentifierNode, *ast.MemberNode:
			if n.Operator == "not" || n.Operator == "!" { // a page shows "sold" and leaves out "not sold"
				return func(r *run) any { return !holds(n.Operator, operand(r)) }
			}
		}
		return func(r *run) any { return r.unary(n.Operator, operand(r)) }
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.VariableDeclaratorNode:
		return c.let(n)
	case *ast.SequenceNode:
		parts := c.list(n.Nodes)
		return func(r *run) any { return parts(r)[len(n.Nodes)-1] }
	case *ast.ArrayNode:
		items := c.list(n.Nodes)
		return func(r *run) any { return items(r) }
	case *ast.MapNode:
		pairs := c.list(n.Pairs)
		return func(r *run) any { return fromPairs(r, "an object", []any{pairs(r)}) }
	case *ast.PairNode:
		return c.translate(&ast.ArrayNode{Nodes: []ast.Node{n.Key, n.Value}})
	case *ast.ChainNode:
		chain := c.compile(n.Node)
		return func(r *run) any {
			if value := chain(r); value != (skipped{}) {
				return value
			}
			return nil
		}
	case *ast.MemberNode:
		return c.member(n)
	case *ast.SliceNode:
		return c.slice(n)
	case *ast.PredicateNode:
		return c.compile(n.Node)
	case *ast.BuiltinNode:
		return c.builtin(n.Name, n.Arguments)
	case *ast.CallNode:
		return c.call(n)
	}
	fail("%s has no meaning in JSON", quote(node.String()))
	return nil
}

// digits returns a decimal as the source has it, which the parser has rounded to a float.
func (c *compiler) digits(n *ast.FloatNode) json.Number {
	if text := strings.ReplaceAll(string(c.source[n.Location().From:n.Location().To]), "_", ""); json.Valid([]byte(text)) {
		return json.Number(text)
	}
	return json.Number(strconv.FormatFloat(n.Value, 'f', -1, 64))
}

func (c *compiler) use(name string) {
	if c.known != nil && !slices.Contains(c.known, name) {
		unknown("name", name, slices.Concat(c.known, c.locals))
	} else if !slices.Contains(c.used, name) {
		c.used = append(c.used, name)
	}
}

func (c *compiler) variable(name string) code {
	for i, local := range slices.Backward(c.locals) {
		if local == name {
			return func(r *run) any { return r.locals[i] }
		}
	}
	if name == "null" && !slices.Contains(c.known, name) {
		return constant(nil)
	}
	c.use(name)
	return func(r *run) any { return r.variable(name) }
}

func pointer(name string) code {
	switch name {
	case "index":
		return func(r *run) any { return whole(r.turn.index) }
	case "acc":
		return func(r *run) any { return r.turn.acc }
	case "":
	default:
		unknown("name", "#"+name, []string{"#", "#index", "#acc"})
	}
	return func(r *run) any { return r.turn.item }
}

func (c *compiler) let(n *ast.VariableDeclaratorNode) code {
	value, slot := c.compile(n.Value), len(c.locals)
	c.locals = append(c.locals, n.Name)
	body := c.compile(n.Expr)
	c.locals = c.locals[:slot]
	return func(r *run) any {
		bound := value(r)
		r.locals = append(r.locals[:slot], bound)
		return body(r)
	}
}

func (c *compiler) binary(n *ast.BinaryNode) code {
	operator, left, right := n.Operator, c.compile(n.Left), c.compile(n.Right)
	switch operator {
	case "and", "&&":
		return connective(operator, false, left, right)
	case "or", "||":
		return connective(operator, true, left, right)
	case "??":
		left = orNull(left)
		return func(r *run) any {
			if value := left(r); value != nil {
				return value
			}
			return right(r)
		}
	case "matches":
		if source, ok := n.Right.(*ast.StringNode); ok {
			p := compilePattern(source.Value)
			return func(r *run) any { return r.matches(left(r), p) }
		}
	case "in":
		if span, ok := n.Right.(*ast.BinaryNode); ok && span.Operator == ".." { // which need not be written out
			from, to := c.compile(span.Left), c.compile(span.Right)
			return func(r *run) any {
				x := left(r)
				return x != nil && r.compare(operator, x, from(r)) >= 0 && r.compare(operator, x, to(r)) <= 0
			}
		}
	}
	return func(r *run) any { return r.operate(operator, left(r), right(r)) }
}

func (c *compiler) conditional(n *ast.ConditionalNode) code {
	condition, otherwise := orNull(c.compile(n.Cond)), c.compile(n.Exp2)
	if n.Exp1 == n.Cond { // a ?: b
		return func(r *run) any {
			if value := condition(r); value != nil && value != false && value != "" {
				return value
			}
			return otherwise(r)
		}
	}
	then := c.compile(n.Exp1)
	return func(r *run) any {
		if holds("a condition", condition(r)) {
			return then(r)
		}
		return otherwise(r)
	}
}

// link gives code for one link of a chain such as a?.b[0].
func link(from code, optional bool, follow func(r *run, from any) any) code {
	return func(r *run) any {
		value := from(r)
		if value == (skipped{}) || optional && value == nil {
			return skipped{}
		}
		return follow(r, value)
	}
}

func (c *compiler) member(n *ast.MemberNode) code {
	var from code
	object, _ := n.Node.(*ast.IdentifierNode)
	if field, ok := n.Property.(*ast.StringNode); ok && object != nil && object.Value == "item" && !slices.Contains(c.locals, "item") {
		c.use(field.Value)
		from = func(r *run) any { return r.variable("item") }
	} else {
		from = c.compile(n.Node)
	}
	key := c.compile(n.Property)
	return link(from, n.Optional, func(r *run, from any) any {
		index := key(r)
		value, found := r.member(from, index)
		if !found && !n.Optional {
			fail("there is no index %s in %s of length %d; get() gives null instead", r.text(index), kind(from), r.length("an index", from))
		}
		return value
	})
}

func (c *compiler) slice(n *ast.SliceNode) code {
	bound := func(node ast.Node, otherwise int) code {
		if node == nil {
			return constant(whole(otherwise))
		}
		return c.compile(node)
	}
	sliced, from, to := c.compile(n.Node), bound(n.From, 0), bound(n.To, math.MaxInt)
	return link(sliced, n.Optional, func(r *run, value any) any {
		return r.slice(value, r.integer("a slice", from(r)), r.integer("a slice", to(r)))
	})
}

func (c *compiler) call(n *ast.CallNode) code {
	member, ok := n.Callee.(*ast.MemberNode)
	if !ok {
		return c.builtin(n.Callee.String(), n.Arguments)
	}
	name := member.Property.(*ast.StringNode).Value
	if _, exists := functions[name]; exists {
		fail("%s is a function; write %[1]s(x), not x.%[1]s()", name)
	} else if !slices.Contains(methods, name) {
		unknown("method", name, methods)
	}
	receiver, args := c.compile(member.Node), c.list(n.Arguments)
	return link(receiver, member.Optional, func(r *run, receiver any) any { return r.method(name, receiver, args(r)) })
}

func (c *compiler) builtin(name string, arguments []ast.Node) code {
	if apply, ok := loops[name]; ok {
		return c.loop(name, apply, arguments)
	}
	f, ok := functions[name]
	switch {
	case name == "now":
		fail("now() is not available, since it would make an unchanged page read differently")
	case !ok:
		unknown("function", name, slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(functions)), maps.Keys(loops)))))
	case len(arguments) < f.least:
		fail("too few arguments for %s: it needs %d", name, f.least)
	case len(arguments) > f.most:
		fail("too many arguments for %s: it takes %d", name, f.most)
	}
	args := c.list(arguments)
	return func(r *run) any { return f.apply(r, name, args(r)) }
}

// loop compiles a function of a list, a predicate that is # if left out, and perhaps one more value.
func (c *compiler) loop(name string, apply func(l *loop) any, arguments []ast.Node) code {
	items, body := c.compile(arguments[0]), pointer("")
	if len(arguments) > 1 {
		body = c.compile(arguments[1])
	}
	rest := c.list(arguments[min(2, len(arguments)):])
	return func(r *run) any {
		l := loop{run: r, name: name, items: as[[]any](name, items(r)), body: body, rest: rest(r)}
		outer := r.turn
		result := apply(&l)
		r.turn = outer
		return result
	}
}
