package selector

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// maxConcat bounds the one function that can make more text than the page has.
const maxConcat = 64 << 20

// xpathFunction is given the context node if it is called with no arguments.
type xpathFunction struct {
	kind        valueKind
	least, most int
	takesNodes  bool
	apply       func(f focus, args []term) any
}

var xpathFunctions = map[string]xpathFunction{
	"last":          {numberKind, 0, 0, false, func(f focus, _ []term) any { return float64(f.size) }},
	"position":      {numberKind, 0, 0, false, func(f focus, _ []term) any { return float64(f.position) }},
	"count":         {numberKind, 1, 1, true, func(f focus, args []term) any { return float64(len(args[0].nodes(f))) }},
	"id":            {nodeSet, 1, 1, false, byID},
	"name":          naming(item.name),
	"local-name":    naming(func(it item) string { _, local := splitName(it.name()); return local }),
	"namespace-uri": naming(namespaceURI),

	"string":           onText(0, func(text string) string { return text }),
	"normalize-space":  onText(0, func(text string) string { return strings.Join(words(text), " ") }),
	"string-length":    {numberKind, 0, 1, false, func(f focus, args []term) any { return float64(utf8.RuneCountInString(args[0].text(f))) }},
	"starts-with":      onTexts(booleanKind, strings.HasPrefix),
	"contains":         onTexts(booleanKind, strings.Contains),
	"substring-before": onTexts(stringKind, func(text, part string) string { return text[:max(0, strings.Index(text, part))] }),
	"substring-after":  onTexts(stringKind, func(text, part string) string { _, after, _ := strings.Cut(text, part); return after }),
	"substring":        {stringKind, 2, 3, false, substring},
	"translate":        {stringKind, 3, 3, false, translate},
	"concat":           {stringKind, 2, math.MaxInt, false, concat},

	"boolean": {booleanKind, 1, 1, false, func(f focus, args []term) any { return args[0].holds(f) }},
	"not":     {booleanKind, 1, 1, false, func(f focus, args []term) any { return !args[0].holds(f) }},
	"true":    {booleanKind, 0, 0, false, func(focus, []term) any { return true }},
	"false":   {booleanKind, 0, 0, false, func(focus, []term) any { return false }},
	"lang":    {booleanKind, 1, 1, false, lang},

	"number":  {numberKind, 0, 1, false, func(f focus, args []term) any { return args[0].number(f) }},
	"sum":     {numberKind, 1, 1, true, sum},
	"floor":   onNumber(math.Floor),
	"ceiling": onNumber(math.Ceil),
	"round":   onNumber(round),

	// These are not in XPath 1.0: three of 2.0, and one of Scrapy's.
	"ends-with":  onTexts(booleanKind, strings.HasSuffix),
	"lower-case": onText(1, strings.ToLower),
	"upper-case": onText(1, strings.ToUpper),
	"has-class":  {booleanKind, 1, math.MaxInt, false, hasClass},
}

func naming(name func(item) string) xpathFunction {
	return xpathFunction{stringKind, 0, 1, true, func(f focus, args []term) any {
		if nodes := args[0].nodes(f); len(nodes) > 0 {
			return name(nodes[0])
		}
		return ""
	}}
}

func onText(least int, apply func(string) string) xpathFunction {
	return xpathFunction{stringKind, least, 1, false, func(f focus, args []term) any { return apply(args[0].text(f)) }}
}

func onTexts[T any](kind valueKind, apply func(a, b string) T) xpathFunction {
	return xpathFunction{kind, 2, 2, false, func(f focus, args []term) any { return apply(args[0].text(f), args[1].text(f)) }}
}

func onNumber(apply func(float64) float64) xpathFunction {
	return xpathFunction{numberKind, 1, 1, false, func(f focus, args []term) any { return apply(args[0].number(f)) }}
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(xmlSpace, r) })
}

// round takes halves up, as XPath does.
func round(x float64) float64 {
	if x-math.Floor(x) >= 0.5 {
		return math.Ceil(x)
	}
	return math.Floor(x)
}

func sum(f focus, args []term) any {
	var total float64
	for _, it := range args[0].nodes(f) {
		total += f.toNumber([]item{it})
	}
	return total
}

func concat(f focus, args []term) any {
	var joined strings.Builder
	for _, arg := range args {
		text := arg.text(f)
		if joined.Len()+len(text) > maxConcat {
			f.giveUp(fmt.Errorf("it makes over %d MiB of text", maxConcat>>20))
			return ""
		}
		joined.WriteString(text)
	}
	return joined.String()
}

func substring(f focus, args []term) any {
	first, end, position := round(args[1].number(f)), math.Inf(1), 0.0
	if len(args) > 2 {
		end = first + round(args[2].number(f))
	}
	return strings.Map(func(r rune) rune {
		if position++; position >= first && position < end {
			return r
		}
		return -1
	}, args[0].text(f))
}

func translate(f focus, args []term) any {
	from, to, table := []rune(args[1].text(f)), []rune(args[2].text(f)), map[rune]rune{}
	for i, r := range slices.Backward(from) {
		if table[r] = -1; i < len(to) {
			table[r] = to[i]
		}
	}
	return strings.Map(func(r rune) rune {
		if replacement, found := table[r]; found {
			return replacement
		}
		return r
	}, args[0].text(f))
}

func attributeOf(n *html.Node, names ...string) (value string, found bool) {
	for _, a := range n.Attr {
		if slices.Contains(names, attributeName(a)) {
			return a.Val, true
		}
	}
	return "", false
}

// inherited returns an attribute of a node, or of the nearest ancestor that has it.
func inherited(n *html.Node, names ...string) string {
	for ; n != nil; n = n.Parent {
		if value, found := attributeOf(n, names...); found {
			return value
		}
	}
	return ""
}

func namespaceURI(it item) string {
	if prefix, local := splitName(it.name()); prefix != "" {
		return inherited(it.node, "xmlns:"+prefix)
	} else if local != "" && it.attribute == 0 && isXML(it.node) {
		return inherited(it.node, "xmlns")
	}
	return ""
}

func lang(f focus, args []term) any {
	own := inherited(f.item.node, "xml:lang", "lang")
	return own != "" && strings.HasPrefix(strings.ToLower(own)+"-", strings.ToLower(args[0].text(f))+"-")
}

func hasClass(f focus, args []term) any {
	class, _ := attributeOf(f.item.node, "class")
	classes := words(class)
	return !slices.ContainsFunc(args, func(arg term) bool { return !slices.Contains(classes, arg.text(f)) })
}

func byID(f focus, args []term) any {
	wanted := map[string]bool{}
	want := func(text string) {
		for _, id := range words(text) {
			wanted[id] = true
		}
	}
	if args[0].kind != nodeSet {
		want(args[0].text(f))
	} else {
		for _, it := range args[0].nodes(f) {
			want(f.toString([]item{it}))
		}
	}
	var found []item
	for n := range rootOf(f.item.node).Descendants() {
		if len(wanted) == 0 || !f.step() {
			break
		} else if id, _ := attributeOf(n, "id"); wanted[id] {
			found = append(found, item{node: n})
			delete(wanted, id)
		}
	}
	return found
}
