package quickhtml

import "golang.org/x/net/html/atom"

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strike, atom.Strong,
		atom.Tt, atom.U:
		return true
	default:
		return false
	}
}

// isBlock is for the tags that end a paragraph, and have no other rule.
func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Center, atom.Details, atom.Dialog, atom.Dir,
		atom.Div, atom.Dl, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Header, atom.Hgroup,
		atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.Pre, atom.Search, atom.Section, atom.Summary, atom.Ul:
		return true
	default:
		return false
	}
}

func isHeading(tag atom.Atom) bool {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	default:
		return false
	}
}

func isMetadata(tag atom.Atom) bool {
	switch tag {
	case atom.Base, atom.Basefont, atom.Bgsound, atom.Link, atom.Meta, atom.Noframes, atom.Script, atom.Style, atom.Title:
		return true
	default:
		return false
	}
}

func isTablePart(tag atom.Atom) bool {
	switch tag {
	case atom.Caption, atom.Col, atom.Colgroup, atom.Tbody, atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr:
		return true
	default:
		return false
	}
}

func holdsOnlyTableParts(tag atom.Atom) bool {
	switch tag {
	case atom.Colgroup, atom.Table, atom.Tbody, atom.Tfoot, atom.Thead, atom.Tr:
		return true
	default:
		return false
	}
}

// holdsTableContent is for the elements that decide what the tag of a table's part means in them.
func holdsTableContent(tag atom.Atom) bool {
	switch tag {
	case atom.Caption, atom.Td, atom.Template, atom.Th:
		return true
	default:
		return false
	}
}

func endsUnsaid(tag atom.Atom) bool {
	switch tag {
	case atom.Dd, atom.Dt, atom.Li, atom.Optgroup, atom.Option, atom.P:
		return true
	default:
		return false
	}
}

// boundsScope is for the elements in which no end tag reaches further out.
func boundsScope(tag atom.Atom) bool {
	switch tag {
	case atom.Caption, atom.Html, atom.Object, atom.Select, atom.Table, atom.Td, atom.Template, atom.Th:
		return true
	default:
		return false
	}
}

// isSpecial is the standard's category, as far as its elements can be open here.
func isSpecial(tag atom.Atom) bool {
	switch tag {
	case atom.Body, atom.Button, atom.Dd, atom.Dt, atom.Form, atom.Li, atom.Noscript, atom.P:
		return true
	default:
		return isBlock(tag) && tag != atom.Dialog && tag != atom.Search || isHeading(tag) || boundsScope(tag) || isTablePart(tag)
	}
}
