package office

import (
	"cmp"
	"strconv"
	"strings"
)

// wordStyle is what a style, or a paragraph itself, says of a paragraph's role. "" is unsaid.
type wordStyle struct{ parent, outline, list, depth string }

var wordDigits = map[string]string{"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}

// wordList is a w:num. Those of one definition count on from each other, unless they say where to start.
type wordList struct {
	style    listStyle
	counter  *counter
	restarts [listLevels]bool
}

func readWordStyle(e element) wordStyle {
	var style wordStyle
	for inner := range e.all() {
		switch value := inner.attr("val"); inner.name {
		case "pPrChange", "rPr":
			inner.skip()
		case "name": // a built-in style has its English name in every language
			name := strings.ToLower(value)
			if n, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil && strings.HasPrefix(name, "heading ") {
				style.outline = strconv.Itoa(n - 1)
			} else if name == "title" {
				style.outline = "0"
			}
		case "basedOn", "pStyle":
			style.parent = value
		case "outlineLvl":
			style.outline = value
		case "numId":
			style.list = value
		case "ilvl":
			style.depth = value
		}
	}
	return style
}

func (f *File) readWordStyles(part string) map[string]wordStyle {
	styles := map[string]wordStyle{}
	for e := range f.openIfThere(part).descendants("style") {
		style := readWordStyle(e)
		f.hold(4*overhead + len(style.parent) + len(style.outline) + len(style.list) + len(style.depth))
		styles[f.keep(e.attr("styleId"))] = style
	}
	return styles
}

// inherit fills in what style leaves unsaid. Styles may be based on each other in a ring.
func (style wordStyle) inherit(styles map[string]wordStyle) wordStyle {
	for i := 0; i < 20 && style.parent != ""; i++ {
		from := styles[style.parent]
		style = wordStyle{from.parent, cmp.Or(style.outline, from.outline), cmp.Or(style.list, from.list), cmp.Or(style.depth, from.depth)}
	}
	return style
}

func (f *File) readWordLists(part string) map[string]*wordList {
	definitions, lists := map[string]wordList{}, map[string]*wordList{}
	for e := range f.openIfThere(part).descendants("abstractNum", "num") {
		f.hold(listStyleSize)
		list, depth := wordList{counter: &counter{}}, 0
		for inner := range e.all() {
			switch inner.name {
			case "abstractNumId":
				if definition, ok := definitions[inner.attr("val")]; ok {
					list = definition
				}
			case "lvlOverride":
				depth = listDepth(inner.number("ilvl", 0))
			case "startOverride":
				list.style[depth].start, list.restarts[depth] = inner.number("val", 1), true
			case "lvl":
				list.style[listDepth(inner.number("ilvl", 0))] = readWordLevel(inner)
			}
		}
		if e.name == "num" {
			lists[f.keep(e.attr("numId"))] = &list
		} else {
			definitions[f.keep(e.attr("abstractNumId"))] = list
		}
	}
	return lists
}

func readWordLevel(e element) listLevel {
	level, format := listLevel{start: 1}, ""
	for inner := range e.all() {
		switch inner.name {
		case "start":
			level.start = inner.number("val", 1)
		case "numFmt":
			format = inner.attr("val")
		case "lvlText":
			level.pattern = e.file.keep(inner.attr("val"))
		}
	}
	if level.digits = wordDigits[format]; format == "bullet" || format == "none" {
		level.pattern = ""
	}
	return level
}

func (l *wordList) label(depth int) string {
	if l.restarts[depth] {
		l.restarts[depth] = false
		l.counter.restart(depth, l.style[depth].start)
	}
	return l.counter.next(&l.style, depth)
}
