// Package csvtable reads a table with a header from CSV or TSV, as people and spreadsheets save it.
// Every line that holds something is the header, a row, or reported.
package csvtable

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// delimiters are in the order in which they win a tie: a comma is the likeliest to be in a value.
	delimiters = "\t;|,"
	// sampleRows is how many rows have a say in the delimiter and the header.
	sampleRows = 50
	maxColumns = 2000
	// maxCells bounds the rows times the columns, which short rows would let grow far past the text's size.
	maxCells = 5_000_000
)

// Table is a file's rows. Its numbers of lines start at 1.
type Table struct {
	// Delimiter is a line break if there is one column.
	Delimiter byte
	// Columns are distinct: "column_3" is one with no name, and "tag_2" the second that is named "tag".
	Columns []string
	// Rows hold trimmed cells. A row may have fewer than there are Columns.
	Rows [][]string
	// Titles are the lines above the header. Ragged rows have too few or too many cells, and are in Rows.
	// Broken ones have a quote that is never closed, and are not.
	Titles, Ragged, Broken []int
}

var separatorNote = regexp.MustCompile(`(?i)^"?sep=([\t,;|:^~ ])"?[,;]*(?:\n|$)`) // Excel's

// Read reads UTF-8 text, whose delimiter is a comma, a semicolon, a tab or a bar.
func Read(text string) (*Table, error) {
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	s, candidates := splitter{rest: text}, delimiters
	if note := separatorNote.FindStringSubmatch(text); note != nil {
		s.rest, s.line, candidates = text[len(note[0]):], 1, note[1]
	}
	var width int
	s.delimiter, width = guessDelimiter(s, candidates)

	t := &Table{Delimiter: s.delimiter}
	header, ok := s.next()
	for ok && len(t.Titles) < sampleRows && header.isTitle(width) {
		t.Titles = append(t.Titles, header.line)
		header, ok = s.next()
	}
	if header.broken {
		return nil, fmt.Errorf("the header in line %d has a quote that is never closed", header.line)
	}
	named := header.filled()
	widest := named
	for r, ok := s.next(); ok; r, ok = s.next() {
		switch filled := r.filled(); {
		case r.broken:
			t.Broken = append(t.Broken, r.line)
		case named > 1 && slices.Equal(r.cells[:filled], header.cells[:named]): // files that were joined
		default:
			if len(r.cells) < named || filled > len(header.cells) {
				t.Ragged = append(t.Ragged, r.line)
			}
			widest = max(widest, filled)
			t.Rows = append(t.Rows, r.cells[:min(len(r.cells), widest)])
		}
		if widest*len(t.Rows) > maxCells {
			return nil, errors.New("it has more than 5 million cells")
		}
	}
	if widest > maxColumns {
		return nil, fmt.Errorf("it has more than %d columns", maxColumns)
	}
	t.Columns = columnsOf(header.cells[:named], widest)
	return t, nil
}

// guessDelimiter returns the candidate that cuts the largest share of the first rows, and then of them to one
// width, with that width. One that the first line lacks must cut half of them, or there is one column.
func guessDelimiter(start splitter, candidates string) (delimiter byte, width int) {
	delimiter, width = '\n', 1
	best := 0.0
	for _, candidate := range []byte(candidates) {
		s, widths := start, map[int]int{}
		s.delimiter = candidate
		var rows, cut, usual, first int
		for r, ok := s.next(); ok && rows < sampleRows; r, ok = s.next() {
			n := len(r.cells)
			if rows++; n > 1 {
				cut, first = cut+1, cmp.Or(first, rows)
				if widths[n]++; widths[n] > widths[usual] {
					usual = n
				}
			}
		}
		likely := first == 1 || cut > 1 && cut*2 >= rows
		if score := float64(cut*sampleRows+widths[usual]) / float64(max(rows, 1)); likely && score > best {
			delimiter, width, best = candidate, usual, score
		}
	}
	return delimiter, width
}

// isTitle reports whether a row above a table of that width is a title, a caption with its value, or a comment.
func (r row) isTitle(width int) bool {
	if width == 1 || r.broken {
		return false
	}
	first, filled := r.cells[0], r.filled()
	return filled == 1 || filled == 2 && width > 2 && strings.HasSuffix(first, ":") || len(r.cells) != width && strings.HasPrefix(first, "# ")
}

// columnsOf names n columns. A name that the header has is never given to another column.
func columnsOf(header []string, n int) []string {
	columns, taken := make([]string, n), map[string]bool{}
	for i, name := range header {
		if name = strings.Join(strings.Fields(name), " "); name != "" && !taken[name] {
			columns[i], taken[name] = name, true
		}
	}
	for i := range columns {
		name := "column_" + strconv.Itoa(i+1)
		if i < len(header) {
			name = cmp.Or(strings.Join(strings.Fields(header[i]), " "), name)
		}
		for key, count := name, 2; columns[i] == ""; key, count = name+"_"+strconv.Itoa(count), count+1 {
			if !taken[key] {
				columns[i], taken[key] = key, true
			}
		}
	}
	return columns
}
