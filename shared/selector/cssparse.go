package selector

import (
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
)

var (
	cssSpace = regexp.MustCompile(`^(?s:[ \t\r\n\f]|/\*.*?\*/)*`)
	cssType  = regexp.MustCompile(`^(?:\*(?:\|\*)?|` + cssName + `)?`)
	// cssTest matches a class, an id or a pseudo-class, or the start of what is in brackets.
	cssTest     = regexp.MustCompile(`^(?:[.#]` + cssName + `|:` + cssName + `\(?|\[)`)
	cssPosition = regexp.MustCompile(`^:(?:(first|last)|nth(-last)?)-(child|of-type)(.*)`)
)

// cssParser takes apart a selector that cascadia has accepted.
type cssParser struct {
	rest string
	err  error
}

func parseCSS(valid string) (matcher, error) {
	p := cssParser{rest: valid}
	list := p.list()
	if p.err == nil && p.rest != "" {
		p.err = fmt.Errorf("cannot read %.40q", p.rest)
	}
	return list, p.err
}

func (p *cssParser) take(pattern *regexp.Regexp) (taken string) {
	taken = pattern.FindString(p.rest)
	p.rest = p.rest[len(taken):]
	return taken
}

func (p *cssParser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *cssParser) list() matcher {
	list := anyOf{p.chain()}
	for p.skip(",") {
		list = append(list, p.chain())
	}
	return list
}

// chain reads compound selectors and the combinators between them.
func (p *cssParser) chain() matcher {
	p.take(cssSpace)
	left := p.compound()
	for {
		spaced, combinator := p.take(cssSpace) != "", byte(' ')
		switch {
		case p.err != nil || p.rest == "" || p.rest[0] == ',' || p.rest[0] == ')':
			return left
		case strings.IndexByte(">+~", p.rest[0]) >= 0:
			combinator, p.rest = p.rest[0], p.rest[1:]
			p.take(cssSpace)
		case !spaced:
			return left
		}
		left = &combined{left: left, combinator: combinator, right: p.compound()}
	}
}

// compound reads the tests of one element, and puts the quick ones first.
func (p *cssParser) compound() matcher {
	var quick, slow allOf
	name := p.take(cssType)
	if name != "" && name[0] != '*' {
		quick = append(quick, simple{p.parse(name)})
	}
	for p.err == nil {
		test := p.take(cssTest)
		if test == "" {
			break
		}
		m := p.test(test)
		if _, isSimple := m.(simple); isSimple {
			quick = append(quick, m)
		} else {
			slow = append(slow, m)
		}
	}
	if len(quick)+len(slow) == 0 {
		return simple{p.parse(name)}
	}
	return append(quick, slow...)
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
		sel = p.bracketed(start, ']')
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
	inner := p.list()
	p.skip(")")
	if name == ":not" {
		return not{inner}
	}
	test := &has{inner: inner}
	once := &costly{test}
	if name == ":has" {
		test.deeper = once
	}
	return once
}

// bracketed leaves it to cascadia to say which closer ends the test, since strings, comments and
// regular expressions may hold others.
func (p *cssParser) bracketed(start string, closer byte) cascadia.Sel {
	end := 0
	for range maxClosers {
		end += strings.IndexByte(p.rest[end:], closer) + 1
		if sel, err := cascadia.Parse(start + p.rest[:end]); err == nil {
			p.rest = p.rest[end:]
			return sel
		}
	}
	p.err = errors.New("it has too many brackets")
	return nil
}

func (p *cssParser) parse(test string) cascadia.Sel {
	sel, err := cascadia.Parse(test)
	p.err = errors.Join(p.err, err)
	return sel
}
