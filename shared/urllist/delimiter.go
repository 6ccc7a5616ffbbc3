package urllist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ballot is the most lines that have a say in whether a list with no header has columns.
const ballot = 50

// restOfURL matches what follows a delimiter in "Paris,_Texas", "a,b.html", "w_9,h_9/a" or "a;b=c".
var restOfURL = regexp.MustCompile(`^_|[=&?]|\.(?:html?|php|aspx?)$|^[^/]*[^/\d]/|/$`)

// votes counts the lines that have a URL by what they say of one delimiter.
type votes struct {
	delimiter string
	sure      int // the line cannot be one URL: "example.com,5"
	likely    int // "example.com/a,5"
	inQuery   int // no telling: "example.com/?id=1,5"
	inURL     int // likely part of the URL: "example.com/Paris,_Texas"
	against   int // the line has no such delimiter
}

// guessDelimiter returns what parts the columns of a list whose header does not show it, or "" if
// the list has one column. It goes by the lines that have arrived, so that a slow pipe is not waited for.
func guessDelimiter(lines []line, candidates string, oneName, asked bool) (string, error) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.isComment() || !holdsURL(l.text, candidates) })
	if len(lines) == 0 {
		return "", nil
	}
	// Of two that do as well, the one that comes first in the line is the delimiter.
	order := strings.Split(candidates, "")
	slices.SortStableFunc(order, func(a, b string) int {
		place := func(d string) uint { return uint(strings.Index(lines[0].text, d)) } //nolint:gosec // one that is absent goes last
		return cmp.Compare(place(a), place(b))
	})
	var best votes
	var doubted string
	for _, delimiter := range order {
		v := count(lines, delimiter)
		switch mostly := !oneName && v.total() > 0 && v.total() >= 4*v.against; {
		case v.sure > v.against+v.inURL, mostly && (asked || v.sure+v.likely > v.inURL):
			if v.total() > best.total() || delimiter == "\t" && v.total() == best.total() {
				best = v
			}
		case !oneName && v.against+v.inURL == 0 && v.inQuery > 1:
			doubted = delimiter
		}
	}
	if best.delimiter == "" && doubted != "" {
		doubt := fmt.Sprintf("cannot tell whether the %q in line %d, %.100q, starts a column", doubted, lines[0].number, excerpt(lines[0].text))
		return "", &ColumnError{Columns: []string{"column_1"}, doubt: doubt}
	}
	return best.delimiter, nil
}

func (v votes) total() int { return v.sure + v.likely + v.inQuery + v.inURL }

func count(lines []line, delimiter string) votes {
	v, width := votes{delimiter: delimiter}, strings.Count(lines[0].text, delimiter)
	for _, l := range lines {
		text := trim(l.text)
		head, rest, found := strings.Cut(text, delimiter)
		value, err := soleValue(trimLine(text))
		isOne := err == nil && isURL(value)
		hasCell := slices.ContainsFunc(strings.Split(text, delimiter), func(cell string) bool { return isURL(strings.Trim(trim(cell), `"`)) })
		switch {
		case found && trimLine(rest) == "" || !found && strings.Contains(l.text, delimiter): // its other cells are empty
		case !found, !hasCell, isOne && !strings.Contains(value, delimiter):
			v.against++
		case !isOne:
			v.sure++
		case restOfURL.MatchString(rest), strings.Contains(head, "/@"):
			v.inURL++
		case !strings.Contains(head, "?"):
			v.likely++
		case strings.Count(l.text, delimiter) == width:
			v.inQuery++
		default:
			v.against++
		}
	}
	return v
}
