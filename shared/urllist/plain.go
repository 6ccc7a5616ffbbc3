package urllist

import (
	"regexp"
	"strings"
	"unicode"
)

// delimiters may part a table's columns.
const delimiters = "\t,;|"

var (
	// A comma or semicolon is legal in a URL, but not in its host, and is unlikely before another URL.
	secondColumn = regexp.MustCompile(`(?i)^(?:https?://)?[^/?#]*[,;|]|^[^?]*[,;|]https?://|[,;|]"`)
	// One URL may hold another after "/", "=" or an escape, but not in the middle of a word, and not twice in its path.
	joined = regexp.MustCompile(`[^%]{2}[[:alnum:]]https?://|^[^?]*/https?://[^?]*/https?://`)
	quotes = [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"<", ">"}}
)

// plain reads a list of one column, in which a comma is part of the URL.
type plain struct{ lines *lines }

func (p plain) next() (Row, error) {
	for {
		next, err := p.lines.take()
		if err != nil {
			return Row{}, err
		}
		text := trimLine(next.text)
		if next.cut {
			return badRow(next.number, text, ErrLongRow), nil
		}
		if value, err := soleValue(text); err != nil {
			return badRow(next.number, text, err), nil
		} else if value != "" {
			return rowOf(next.number, value, ""), nil
		}
	}
}

// soleValue returns the one value on a trimmed line.
func soleValue(line string) (string, error) {
	if strings.ContainsFunc(line, func(r rune) bool { return r < ' ' && r != '\t' }) {
		return "", ErrControl
	}
	if value, rest, quoted, err := unquote(line); quoted {
		if rest = trimLine(rest); err == nil && strings.Trim(rest, delimiters+`" `) != "" && rest[0] != '#' {
			err = ErrColumns
		}
		return trim(value), err
	}
	if i := strings.IndexByte(line, '#'); i > 0 && (line[i-1] == ' ' || line[i-1] == '\t') {
		line = trimLine(line[:i])
	}
	hasDelimiter, hasSpace := strings.ContainsAny(line, delimiters), strings.ContainsFunc(line, unicode.IsSpace)
	switch {
	case isObject(line):
		return "", ErrJSON
	case hasDelimiter && (hasSpace || secondColumn.MatchString(line)):
		return "", ErrColumns
	case hasSpace && strings.Contains(line, "/"): // a title after the URL, or a space in its path?
		return "", ErrSpace
	case strings.Count(line, "://") > 1 && joined.MatchString(line):
		return "", ErrJoined
	}
	return line, nil
}

// unquote splits a line that starts with a quote into the quoted value and what follows it.
func unquote(line string) (value, rest string, quoted bool, err error) {
	for _, pair := range quotes {
		inner, ok := strings.CutPrefix(line, pair[0])
		if !ok {
			continue
		}
		// The value ends at a quote that ends its cell; any other is part of the URL.
		for end := 0; ; end += len(pair[1]) {
			i := strings.Index(inner[end:], pair[1])
			if i < 0 {
				return "", "", true, ErrQuote
			}
			end += i
			if rest = inner[end+len(pair[1]):]; rest == "" || strings.ContainsAny(rest[:1], delimiters+" ") {
				return strings.ReplaceAll(inner[:end], `""`, `"`), rest, true, nil
			}
		}
	}
	return "", "", false, nil
}

// bare returns a cell's text without the padding and quotes around it.
func bare(cell string) string {
	cell = trim(cell)
	if value, rest, quoted, err := unquote(cell); quoted && err == nil && rest == "" {
		return trim(value)
	}
	return cell
}

// trimLine removes padding and a spreadsheet's empty cells.
func trimLine(line string) string {
	return strings.TrimFunc(line, func(r rune) bool { return isPadding(r) || r == ',' || r == ';' })
}
