package dom

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// namesControl reports whether a class is that of a control which may stand outside its heading.
func namesControl(class string) bool {
	if class == "" {
		return false
	}
	switch class[0] {
	case 'm', 'e':
		return isEditSection(class)
	case 'h':
		return strings.HasPrefix(class, "headerlink")
	case 'a':
		return strings.HasPrefix(class, "anchor")
	}
	return false
}

func isEditSection(class string) bool {
	return strings.HasPrefix(strings.TrimPrefix(class, "mw-"), "editsection")
}

var (
	permalinkSigns = []string{"¶", "#", "§", "🔗", "⚓", "\u200b"}
	// An inner link may have gone already, and left its brackets empty.
	editLabels = []string{"", "edit", "edit source", "edit | edit source", "bearbeiten", "modifier", "editar", "modifica", "sunting", "править", "编辑", "編集"}
)

// isControl reports whether an element is a permalink or an edit link, and so no part of a heading.
func (b *builder) isControl(id ID) bool {
	const longest = 200
	laid := b.laidOut(id)
	if len(laid) > longest {
		return false
	}
	if isEditSection(b.Attr(id, "class")) {
		return true
	}
	isLink := b.Nodes[id].Tag == A
	if len(laid) == 0 || !isLink && laid[0] != '[' {
		return false
	}
	text, href := strings.ToLower(strings.Trim(string(laid), " \u00a0\ufe0e\ufe0f")), b.Attr(id, "href")
	if inner, ok := strings.CutPrefix(text, "["); ok && strings.HasSuffix(inner, "]") {
		inner = strings.Trim(inner, " ]")
		// "[]" is also an operator, and a part of a type.
		return slices.Contains(editLabels, inner) && (inner != "" || b.holdsHiddenLink(id))
	}
	if containsAny(href, "action=edit", "do=edit") {
		return slices.Contains(editLabels, text)
	}
	sign, size := utf8.DecodeRuneInString(text)
	isSign := slices.Contains(permalinkSigns, text) || size == len(text) && unicode.Is(unicode.Co, sign) // as in a font of icons
	return strings.Contains(href, "#") && (isSign || b.followsText(id) && (text == "permalink" || strings.HasPrefix(text, "link to this ") || strings.HasPrefix(text, "permalink to ")))
}

func (b *builder) holdsHiddenLink(id ID) bool {
	return slices.ContainsFunc(b.Nodes[id:], func(n Node) bool { return n.Tag == A && n.Hidden })
}

// followsText reports whether an element's text goes on with a line.
func (b *builder) followsText(id ID) bool {
	from := b.Nodes[id].From
	return from > 0 && b.buf[from-1] != '\n'
}
