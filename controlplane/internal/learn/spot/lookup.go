package spot

// This file narrows a page to the elements that may hold a number, a date or a link. It reads none of them.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/field"
)

const (
	// maxFigure is the most text of an element whose children may each have a part of one number or date.
	maxFigure = 60
	// maxGroups is the most groups of digits in a number.
	maxGroups = 5
	// stampKey stands for any run of digits as long as a Unix time.
	stampKey = "stamp"
)

var digitRun = regexp.MustCompile(`\d+`)

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// figureKey is what all spellings of a number share, whatever their separators, places and scale.
func figureKey(digits string) string { return strings.Trim(digits, "0") }

func digitsOf(text string) string { return strings.Join(digitRun.FindAllString(text, -1), "") }

// runsOf returns the bounds of the runs of digits in a text.
func runsOf(text string) (runs [][2]int) {
	for i := 0; i < len(text); i++ {
		from := i
		for i < len(text) && '0' <= text[i] && text[i] <= '9' {
			i++
		}
		if i > from {
			runs = append(runs, [2]int{from, i})
		}
	}
	return runs
}

// eachFigure yields each run of digits, alone and with those that one character parts from it.
func eachFigure(text string, yield func(digits string, from, to int)) {
	runs := runsOf(text)
	for i, run := range runs {
		digits := ""
		for j := i; j < min(len(runs), i+maxGroups); j++ {
			if j > i {
				if gap := text[runs[j-1][1]:runs[j][0]]; len(gap) > 3 || !strings.Contains(digitSeparators, gap) {
					break
				}
			}
			digits += text[runs[j][0]:runs[j][1]]
			yield(digits, run[0], runs[j][1])
		}
	}
}

func (x *Index) withFigure(scope int, key string) []int {
	if x.figures == nil {
		x.indexFigures()
	}
	return x.within(scope, x.figures[key])
}

func (x *Index) indexFigures() {
	x.figures = map[string][]int{}
	for place, e := range x.elements {
		note := func(key string) {
			if known := x.figures[key]; len(known) == 0 || known[len(known)-1] != place {
				x.figures[key] = append(known, place)
			}
		}
		read := func(text string) {
			eachFigure(text, func(digits string, _, _ int) {
				if note(figureKey(digits)); len(digits) == 10 || len(digits) == 13 {
					note(stampKey)
				}
			})
		}
		text := x.textAt(place)
		if splits := len(text) <= maxFigure && e.end > place+1 && hasDigit(text); splits || e.ownsDigit && len(text) <= maxText {
			if read(field.VisibleText(e.node, false)); splits {
				read(text)
			}
		}
		for _, a := range e.node.Attr {
			if holdsValue(e.node, a) {
				read(a.Val)
			}
		}
	}
}

// withDate returns the elements that have a date's day and its year, or those run together.
func (x *Index) withDate(scope int, w want) (found []int) {
	days := x.withFigure(scope, figureKey(strconv.Itoa(w.moment.Day())))
	for _, year := range []string{"2006", "06"} {
		for _, place := range x.withFigure(scope, figureKey(w.moment.Format(year))) {
			if _, ok := slices.BinarySearch(days, place); ok && x.mayHaveMonth(place, w) {
				found = append(found, place)
			}
		}
	}
	for _, packed := range packedDates {
		found = append(found, x.withFigure(scope, figureKey(w.moment.Format(packed.layout)))...)
	}
	stamps := x.withFigure(scope, stampKey)
	return append(found, stamps[:min(len(stamps), maxTried/4)]...)
}

// mayHaveMonth reports whether an element has a month's number, or any word, which may be its name.
func (x *Index) mayHaveMonth(place int, w want) bool {
	_, ok := slices.BinarySearch(x.figures[figureKey(w.moment.Format("1"))], place)
	return ok || strings.Trim(x.textAt(place), "0123456789/.-:") != "" || len(x.elements[place].node.Attr) > 0
}

// quoted matches the strings in a script.
var quoted = regexp.MustCompile(`'([^']+)'|"([^"]+)"`)

// linkKey is the last part of a link's path and its query, which all ways of writing it share.
func linkKey(link string) string {
	link, _, _ = strings.Cut(link, "#")
	path, query, _ := strings.Cut(foldLink(link), "?")
	if query != "" {
		return query
	}
	path = strings.TrimRight(path, "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}

func (x *Index) withLink(scope int, w want) []int {
	if x.links == nil {
		x.links = map[string][]int{}
		for place, e := range x.elements {
			note := func(link string) { key := linkKey(link); x.links[key] = append(x.links[key], place) }
			for _, a := range e.node.Attr {
				if !holdsValue(e.node, a) || a.Key == "id" {
					continue
				} else if note(a.Val); strings.HasSuffix(a.Key, "srcset") {
					first, _, _ := strings.Cut(strings.TrimSpace(a.Val), " ")
					note(strings.TrimSuffix(first, ","))
				} else if strings.Contains(a.Val, "(") || a.Key == "onclick" {
					for _, m := range quoted.FindAllStringSubmatch(a.Val, 8) {
						note(m[1] + m[2])
					}
				}
			}
			if text := x.textAt(place); e.end == place+1 && len(text) <= maxText && strings.Contains(text, "/") {
				note(text)
			}
		}
	}
	found := x.within(scope, x.links[linkKey(w.text)])
	if path, _, _ := strings.Cut(foldLink(w.text), "?"); len(found) > maxTried { // as where all end in "/download"
		folder := path[:max(strings.LastIndexByte(strings.TrimRight(path, "/"), '/'), 0)]
		found = slices.DeleteFunc(slices.Clone(found), func(place int) bool {
			return !slices.ContainsFunc(x.elements[place].node.Attr, func(a html.Attribute) bool {
				return strings.Contains(foldLink(a.Val), path[strings.LastIndexByte(folder, '/')+1:])
			})
		})
	}
	return found
}

// withFewWords returns the elements that say as little as a yes, a no or a price does.
func (x *Index) withFewWords(scope int, may func(text string) bool) (found []int) {
	for place := scope; place < x.elements[scope].end && len(found) < maxTried; place++ {
		e := x.elements[place]
		if size := e.to - e.from; size > 0 && size <= maxFigure && may(field.VisibleText(e.node, false)) {
			found = append(found, place)
		} else if size == 0 && (e.node.DataAtom == atom.Input || e.node.DataAtom == atom.Img || e.node.DataAtom == atom.Link || e.node.DataAtom == atom.Meta) {
			found = append(found, place)
		}
	}
	return found
}

// digitSeparators may stand between the groups of one number.
const digitSeparators = ".,' ’\u00a0\u202f"
