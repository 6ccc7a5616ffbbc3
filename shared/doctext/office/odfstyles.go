package office

import "strconv"

// odfStyles is what the text needs of an OpenDocument file's styles.
type odfStyles struct {
	lists   map[string]*listStyle
	outline *listStyle
	// titles and hidden hold the names of styles.
	titles, hidden map[string]bool
}

func newODFStyles() *odfStyles {
	return &odfStyles{lists: map[string]*listStyle{}, titles: map[string]bool{"Title": true}, hidden: map[string]bool{}}
}

func (s *odfStyles) read(root element) {
	f := root.file
	for e := range root.descendants("list-style", "outline-style", "style") {
		switch name := e.attr("name"); e.name {
		case "list-style":
			s.lists[f.keep(name)] = readODFList(e)
		case "outline-style":
			s.outline = readODFList(e)
		default:
			if e.attr("parent-style-name") == "Title" {
				s.titles[f.keep(name)] = true
			}
			for inner := range e.elements() {
				if display := inner.attr("display"); display == "false" || display == "none" {
					s.hidden[f.keep(name)] = true
				}
			}
		}
	}
}

func readODFList(e element) *listStyle {
	var style listStyle
	e.file.hold(listStyleSize)
	for level := range e.elements() {
		digits, depth := level.attr("num-format"), listDepth(level.number("level", 1)-1)
		if digits == "" {
			continue
		}
		pattern := "%" + strconv.Itoa(depth+1)
		for above := depth; above > 0 && depth-above+1 < level.number("display-levels", 1); above-- {
			pattern = "%" + strconv.Itoa(above) + "." + pattern
		}
		pattern = level.attr("num-prefix") + pattern + level.attr("num-suffix")
		style[depth] = listLevel{e.file.keep(pattern), e.file.keep(digits), level.number("start-value", 1)}
	}
	return &style
}
