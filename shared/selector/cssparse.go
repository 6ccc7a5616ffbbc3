package selector

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
)

const (
	cssName = `(?:[\w-]|[^\x00-\x7f]|\\[0-9a-fA-F]{1,6}(?:\r\n|[ \t\r\n\f])?|\\.)+`
	// maxClosers bounds the brackets in one test's argument, since each may be the one that ends it.
	maxClosers = 1000
	maxNesting = 1000

	namespacePrefix = "a namespace prefix"
)

var (
	cssSpace    = regexp.MustCompile(`^(?s:[ \t\r\n\f]|/\*.*?\*/)*`)
	cssType     = regexp.MustCompile(`^(?:(?:\*|` + cssName + `)(?:\|(?:\*|` + cssName + `))?)?`)
	cssPrefixed = regexp.MustCompile(`^(?:(\*|` + cssName + `)\|)?(\*|` + cssName + `)$`)
	// cssPrefix matches the prefix of an attribute's name, as in [xml|lang], and the character after it.
	cssPrefix = regexp.MustCompile(`^(\s*[\w-]+)\|([^=])`)
	// cssTest matches a class, an id or a pseudo-class, or the start of what is in brackets.
	cssTest     = regexp.MustCompile(`^(?:[.#]` + cssName + `|:` + cssName + `\(?|\[)`)
	cssPosition = regexp.MustCompile(`^:(?:(first|last)|nth(-last)?)-(child|of-type)(.*)`)
)

// cssParser takes a selector apart, and has cascadia read each test of a single element.
type cssParser struct {
	rest  string
	loose bool
	// depth counts the open :not and :has.
	depth int
	// extension is a part that browsers do not read, in words.
	extension string
	err       error
}

func parseCSS(source string, loose bool) (*group, error) {
	p := cssParser{rest: source, loose: loose}
	list := p.list()
	if p.rest != "" {
		p.fail(fmt.Errorf("cannot read %.40q", p.rest))
	}
	return list, p.err
}

func (p *cssParser) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *cssParser) take(pattern *regexp.Regexp) (taken string) {
	taken = pattern.FindString(p.rest)
	p.rest = p.rest[len(taken):]
	return taken
}

func (p *cssParser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *cssParser) list() *group {
	list := &group{}
	for more := true; more; more = p.err == nil && p.skip(",") {
		if test, r := p.chain(); r != nil {
			list.routes = append(list.routes, r)
		} else {
			list.tests = append(list.tests, test)
		}
	}
	list.tag = tagOf(list.tests)
	return list
}

func (p *cssParser) atCombinator() bool {
	return p.rest != "" && strings.IndexByte(">+~", p.rest[0]) >= 0
}

// chain reads compound selectors and the combinators between them. From the scope on they are a route.
func (p *cssParser) chain() (left matcher, r *route) {
	p.take(cssSpace)
	var isScope bool
	if p.atCombinator() {
		left, isScope = allOf{}, true
		if p.depth == 0 {
			p.extension = "a combinator at its start"
		}
	} else {
		left, isScope = p.compound()
	}
	if isScope {
		r = &route{start: left}
	}
	for {
		spaced, combinator := p.take(cssSpace) != "", byte(' ')
		switch {
		case p.err != nil || p.rest == "" || p.rest[0] == ',' || p.rest[0] == ')':
			return left, r
		case p.atCombinator():
			combinator, p.rest = p.rest[0], p.rest[1:]
			p.take(cssSpace)
		case !spaced:
			return left, r
		}
		right, isScope := p.compound()
		switch {
		case r == nil:
			if left = (&combined{left: left, combinator: combinator, right: right}); isScope {
				r = &route{start: left}
			}
		case isScope:
			p.fail(errors.New("it names the scope twice"))
		case len(r.hops) == maxHops:
			p.fail(fmt.Errorf("it has over %d combinators after the scope", maxHops))
		default:
			r.hops = append(r.hops, hop{combinator, right})
		}
	}
}

// compound reads the tests of one element, and puts the quick ones first.
func (p *cssParser) compound() (tests matcher, isScope bool) {
	var quick, slow allOf
	name := p.take(cssType)
	if name != "" {
		quick = append(quick, p.name(name))
	}
	for p.err == nil {
		test := p.take(cssTest)
		if test == "" {
			break
		} else if strings.EqualFold(test, ":scope") {
			if isScope = true; p.depth > 0 {
				p.fail(errors.New(":scope cannot stand inside :not or :has"))
			}
			continue
		}
		switch m := p.test(test).(type) {
		case simple, attribute:
			quick = append(quick, m)
		default:
			slow = append(slow, m)
		}
	}
	if len(quick)+len(slow) == 0 && !isScope {
		p.fail(fmt.Errorf("expected a selector, found %.40q", p.rest))
	}
	return append(quick, slow...), isScope
}

// name reads an element's name, such as a, *, dc|creator or dc\:creator.
func (p *cssParser) name(written string) matcher {
	parts := cssPrefixed.FindStringSubmatch(written)[1:]
	for i, part := range parts {
		if part != "" && part != "*" {
			if sel := p.parse(part); sel != nil {
				parts[i] = sel.String() // without its escapes
			}
		}
	}
	if parts[0] == "" {
		return element{newNameTest(parts[1]), p.loose}
	}
	if parts[0] != "*" {
		p.extension = namespacePrefix
	}
	return element{nameTest{parts[0], parts[1]}, p.loose}
}

// test reads the rest of the test that starts so.
func (p *cssParser) test(start string) matcher {
	// Cascadia spells out the name, which may be in capitals or escaped.
	if sample, err := cascadia.Parse(start + "a)"); err == nil {
		if name, _, _ := strings.Cut(sample.String(), "("); name == ":not" || name == ":has" || name == ":haschild" {
			return p.relation(name)
		}
	}
	var sel cascadia.Sel
	switch {
	case start == "[":
		if cssPrefix.MatchString(p.rest) {
			p.extension = namespacePrefix
		}
		p.rest = cssPrefix.ReplaceAllString(p.rest, `$1\:$2`)
		return attribute{p.bracketed(start, ']'), p.loose}
	case start[0] == ':' && strings.HasSuffix(start, "("):
		sel = p.bracketed(start, ')')
	default:
		sel = p.parse(start)
	}
	if p.err != nil {
		return nil
	}
	normal := sel.String()
	if parts := cssPosition.FindStringSubmatch(normal); parts != nil && normal != ":first-child" && normal != ":last-child" {
		m := nth{b: 1, counting: counting{fromEnd: parts[1] == "last" || parts[2] != "", ofType: parts[3] == "of-type"}}
		if parts[4] != "" {
			_, p.err = fmt.Sscanf(parts[4], "(%dn%d)", &m.a, &m.b)
		}
		return m
	}
	for _, slow := range []string{":contains", ":matches", ":only-of-type", ":empty"} {
		if strings.HasPrefix(normal, slow) {
			return &costly{simple{sel}}
		}
	}
	return simple{sel}
}

// relation reads the argument of a pseudo-class that takes selectors.
func (p *cssParser) relation(name string) matcher {
	if p.depth++; p.depth > maxNesting {
		p.fail(errors.New("it has too many brackets"))
		return nil
	}
	inner := p.list()
	if p.depth--; !p.skip(")") {
		p.fail(fmt.Errorf("%s( is not closed", name))
	} else if len(inner.routes) > 0 && name != ":has" {
		p.fail(fmt.Errorf("a selector in %s cannot start with a combinator", name))
	}
	if name == ":not" {
		return not{inner.tests}
	}
	var ways anyOf
	if len(inner.tests) > 0 {
		test := &has{inner: inner.tests}
		once := &costly{test}
		if name == ":has" {
			test.deeper = once
		}
		ways = append(ways, once)
	}
	for _, r := range inner.routes {
		ways = append(ways, &costly{r})
	}
	return ways
}

// bracketed leaves it to cascadia to say which closer ends the test, since strings, comments and
// regular expressions may hold others.
func (p *cssParser) bracketed(start string, closer byte) cascadia.Sel {
	end := 0
	for range maxClosers {
		next := strings.IndexByte(p.rest[end:], closer)
		if next < 0 {
			return p.parse(start + p.rest) // for its error
		}
		end += next + 1
		if sel, err := cascadia.Parse(start + p.rest[:end]); err == nil {
			p.rest = p.rest[end:]
			return sel
		}
	}
	p.fail(errors.New("it has too many brackets"))
	return nil
}

func (p *cssParser) parse(test string) cascadia.Sel {
	sel, err := cascadia.Parse(test)
	p.fail(err)
	return sel
}
