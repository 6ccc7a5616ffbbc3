package dom

import "strings"

// The classes of byte that end the parts of a tag.
const (
	isSpace = 1 << iota
	endsName
	endsAttrName
	endsValue
)

var classes = func() (table [256]uint8) {
	for _, c := range " \t\n\f\r" {
		table[c] = isSpace | endsName | endsAttrName | endsValue
	}
	table['>'], table['/'], table['='] = endsName|endsAttrName|endsValue, endsName|endsAttrName, endsAttrName
	return table
}()

// run reads the document's tokens, and builds the tree from them.
func (b *builder) run() {
	b.begin()
	doc := b.doc
	for at, text := 0, 0; at < len(doc); {
		if b.Cut = len(b.Nodes) > MaxNodes; b.Cut {
			break
		}
		if doc[at] != '<' {
			next := strings.IndexByte(doc[at:], '<')
			if next < 0 {
				b.text(text, len(doc), true)
				break
			}
			at += next
		}
		if at+1 == len(doc) || !isLetter(doc[at+1]) && doc[at+1] != '/' && doc[at+1] != '!' && doc[at+1] != '?' || doc[at:] == "</" {
			if at++; at == len(doc) {
				b.text(text, at, true)
			}
			continue
		}
		b.text(text, at, true)
		at = b.markup(at)
		text = at
	}
	b.end()
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// markup reads the tag or comment that starts at a "<", and returns where it ends.
func (b *builder) markup(at int) int {
	doc := b.doc
	switch rest := doc[at+1:]; {
	case isLetter(rest[0]):
		return b.startTag(at + 1)
	case rest[0] == '/' && isLetter(rest[1]):
		name, kept := b.name(at+2), len(b.attrs)
		end, _ := b.attributes(int(name.to))
		if b.attrs = b.attrs[:kept]; end < 0 {
			return len(doc)
		}
		b.close(tagOf(b.slice(name)), name)
		return end
	case strings.HasPrefix(rest, "!--"):
		return commentEnd(doc, at+len("<!--"))
	case strings.HasPrefix(rest, "![CDATA[") && (b.options.XML || b.top().Foreign):
		from := at + len("<![CDATA[")
		to := indexFrom(doc, from, "]]>")
		b.text(from, to, false)
		return min(to+len("]]>"), len(doc))
	}
	return min(indexFrom(doc, at, ">")+1, len(doc))
}

func (b *builder) startTag(at int) int {
	name, first := b.name(at), len(b.attrs)
	end, selfClosing := b.attributes(int(name.to))
	if end < 0 { // a tag that the document ends in is dropped
		return len(b.doc)
	}
	tag := tagOf(b.slice(name))
	if !b.start(tag, name, span{int32(first), int32(len(b.attrs))}, end, selfClosing) || tag == Iframe && b.enterFrame() {
		return end
	}
	to := len(b.doc)
	if tag == Script {
		to = b.scriptEnd(end)
	} else if tag != Plaintext {
		to = endTagFrom(b.doc, end, tag.String())
	}
	b.text(end, to, tag == Title || tag == Textarea)
	return to
}

func (b *builder) name(at int) span {
	return span{int32(at), int32(skipTo(b.doc, at, endsName))}
}

// attributes reads the rest of a tag. It returns where that ends, or -1 if it does not.
func (b *builder) attributes(at int) (end int, selfClosing bool) {
	doc, limit := b.doc, len(b.attrs)+maxAttrs
	for at < len(doc) {
		switch c := doc[at]; {
		case c == '>':
			return at + 1, selfClosing
		case classes[c]&endsName != 0:
			at, selfClosing = at+1, c == '/'
			continue
		}
		a := attr{name: span{int32(at), int32(skipTo(doc, at+1, endsAttrName))}}
		if at = skipSpace(doc, int(a.name.to)); at < len(doc) && doc[at] == '=' {
			if at = skipSpace(doc, at+1); at < len(doc) && (doc[at] == '"' || doc[at] == '\'') {
				length := strings.IndexByte(doc[at+1:], doc[at])
				if length < 0 {
					break
				}
				a.value, at = span{int32(at + 1), int32(at + 1 + length)}, at+length+2
			} else {
				a.value = span{int32(at), int32(skipTo(doc, at, endsValue))}
				at = int(a.value.to)
			}
		}
		if selfClosing = false; len(b.attrs) < limit {
			b.attrs = append(b.attrs, a)
		}
	}
	return -1, false
}

func skipTo(doc string, at int, class uint8) int {
	for at < len(doc) && classes[doc[at]]&class == 0 {
		at++
	}
	return at
}

func skipSpace(doc string, at int) int {
	for at < len(doc) && classes[doc[at]]&isSpace != 0 {
		at++
	}
	return at
}

// indexFrom returns where s next is, or the document's end.
func indexFrom(doc string, from int, s string) int {
	if i := strings.Index(doc[from:], s); i >= 0 {
		return from + i
	}
	return len(doc)
}

func commentEnd(doc string, body int) int {
	for at := body; at < len(doc); at++ {
		if at = indexFrom(doc, at, ">"); at == len(doc) {
			break
		}
		if inner := doc[body:at]; inner == "" || inner == "-" || strings.HasSuffix(inner, "--") || strings.HasSuffix(inner, "--!") {
			return at + 1
		}
	}
	return len(doc)
}

// named reports whether a tag's name, starting at the given place, is name.
func named(doc string, at int, name string) bool {
	end := at + len(name)
	return end < len(doc) && classes[doc[end]]&endsName != 0 && equalLower(doc[at:end], name)
}

// endTagFrom returns where the next end tag with the given name starts, or the document's end.
func endTagFrom(doc string, at int, name string) int {
	for at = indexFrom(doc, at, "</"); at < len(doc) && !named(doc, at+2, name); {
		at = indexFrom(doc, at+2, "</")
	}
	return at
}

// scriptEnd is endTagFrom for a script, which may write a whole script of its own within "<!--".
func (b *builder) scriptEnd(at int) int {
	doc, commentEnds, nested := b.doc, 0, false
	for ; ; at++ {
		if at = indexFrom(doc, at, "<"); at == len(doc) {
			return at
		}
		commented := at < commentEnds
		nested = nested && commented
		switch {
		case strings.HasPrefix(doc[at:], "</") && named(doc, at+2, "script"):
			if !nested {
				return at
			}
			nested = false
		case commented:
			nested = nested || named(doc, at+1, "script")
		case strings.HasPrefix(doc[at:], "<!--"):
			if b.nextArrow <= at { // or many scripts could each search the whole document
				b.nextArrow = indexFrom(doc, at+len("<!"), "-->")
			}
			commentEnds = b.nextArrow
		}
	}
}
