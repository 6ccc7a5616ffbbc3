package urllist

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/weburl"
)

// ColumnError says that a list's URL column has to be named, or is not the one that was.
type ColumnError struct {
	// Asked is the column that the list does not have, or "".
	Asked string
	// Columns are those to choose from.
	Columns []string
	// doubt is set when it is not even clear that the list has columns.
	doubt string
}

func (e *ColumnError) Error() string {
	const most = 20
	var names []string
	for _, name := range e.Columns[:min(len(e.Columns), most)] {
		names = append(names, fmt.Sprintf("%.60q", weburl.Redact(name)))
	}
	list := strings.Join(names, ", ")
	switch {
	case e.Asked != "":
		return fmt.Sprintf("the list has no column %.60q; give a number from 1, or one of %s", e.Asked, list)
	case e.doubt != "":
		return e.doubt + `; if it is part of the URL, put the line "url" above the list, and otherwise choose column 1`
	}
	return "more than one column could be the URL: " + list + "; choose one by name or number"
}

// rank is how surely a name stands for the URL column.
type rank int

const (
	unrelated rank = iota
	related        // "domain", "address": it depends on what the column holds
	qualified      // "Page URL", "link_text"
	exact          // "URL", "Link", "Website"
)

var (
	exactName     = regexp.MustCompile(`^(?:url|uri|link|href|loc|web ?site)s?$`)
	qualifiedName = regexp.MustCompile(`^(?:\pL+ )?(?:\pL*url|uri|link|href|website)s?(?: \pL+)?(?: ?\d+)?$`)
	relatedName   = regexp.MustCompile(`^(?:\pL+ )?(?:address|site|domain|host|(?:home|web)?page|seed)(?:e?s)?(?: \pL+)?$`)
	// placeholder is what stands where a URL should.
	placeholder = regexp.MustCompile(`^(?:no|not|bad|invalid|missing) `)
)

// words returns a name in lower case, with one space for any punctuation.
func words(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), " ")
}

func rankOf(name string) rank {
	switch plain := words(name); {
	case placeholder.MatchString(plain), strings.Contains(name, "/"), isURL(name):
		return unrelated
	case exactName.MatchString(plain):
		return exact
	case qualifiedName.MatchString(plain):
		return qualified
	case relatedName.MatchString(plain):
		return related
	}
	return unrelated
}

// isURL is stricter than a row's check, so that a title such as "example.com/blog posts" is none.
func isURL(cell string) bool {
	cell = bare(cell)
	_, err := weburl.ParseTyped(cell)
	return err == nil && (strings.Contains(cell, "://") || !strings.Contains(cell, " "))
}

// column is a table's column or an object's key, with a value of it from the first rows that have a URL.
type column struct{ key, name, sample string }

// withoutGaps fills the blank cells of sample with the URLs that other rows have there, so that one
// missing value hides no column.
func withoutGaps(sample []string, rows [][]string) []string {
	sample = slices.Clone(sample)
	for _, row := range rows {
		for i, cell := range row {
			if len(row) == len(sample) && sample[i] == "" && isURL(cell) {
				sample[i] = cell
			}
		}
	}
	return sample
}

// choose returns the index of the URL column, or -1 if none could be it.
func choose(columns []column, asked string) (int, error) {
	if asked != "" {
		return find(columns, asked)
	}
	var named, filled, blank []int
	var exacts []string
	for i, c := range columns {
		rank, holdsURL := rankOf(c.name), isURL(c.sample)
		if rank == exact {
			exacts = append(exacts, words(c.name))
		}
		switch {
		case rank == exact, rank == qualified && (holdsURL || c.sample == ""):
			named = append(named, i)
		case rank == related && c.sample == "":
			blank = append(blank, i)
		}
		if holdsURL {
			filled = append(filled, i)
		}
	}
	candidates := named
	switch {
	case slices.Equal(exacts, []string{"url"}): // it outranks "image_url", which "Link" does not
		return slices.IndexFunc(columns, func(c column) bool { return rankOf(c.name) == exact }), nil
	case len(exacts) == 0:
		candidates = slices.Compact(slices.Sorted(slices.Values(slices.Concat(named, filled, blank))))
	}
	switch len(candidates) {
	case 0:
		return -1, nil
	case 1:
		return candidates[0], nil
	}
	err := &ColumnError{}
	for _, i := range candidates {
		err.Columns = append(err.Columns, columns[i].key)
	}
	return 0, err
}

func find(columns []column, asked string) (int, error) {
	keys := make([]string, len(columns))
	for i, c := range columns {
		keys[i] = c.key
	}
	if i := slices.Index(keys, asked); i >= 0 {
		return i, nil
	}
	if i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, asked) }); i >= 0 {
		return i, nil
	}
	if n, err := strconv.Atoi(asked); err == nil && n >= 1 && n <= len(keys) {
		return n - 1, nil
	}
	return 0, &ColumnError{Asked: asked, Columns: keys}
}
