package urllist

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/doctext/office"
)

var formulaError = regexp.MustCompile(`^#(?:N/A|[A-Z/0]+[!?])$`)

// sheetRow is a workbook's row with its cells trimmed. One that is too long has none.
type sheetRow struct {
	Number       int
	Texts, Links []string
	TooLong      bool
}

func shortened(row office.Row) sheetRow {
	short, size := sheetRow{Number: row.Number}, 0
	for i, cell := range row.Cells {
		if size += len(cell.Text) + len(cell.Link) + 1; size > MaxRow {
			return sheetRow{Number: row.Number, TooLong: true}
		}
		short.Texts = append(short.Texts, trim(cell.Text))
		if link := trim(cell.Link); strings.Contains(link, "://") && isURL(link) {
			short.Links = append(append(short.Links, make([]string, i-len(short.Links))...), link)
		}
	}
	return short
}

// url prefers a cell's hyperlink to any text but a whole URL, since "report.pdf" and "Shop.com" are
// captions. A whole URL may have been typed over an older link.
func (r sheetRow) url(column int) string {
	text, link := bare(cellAt(r.Texts, column)), cellAt(r.Links, column)
	if link == "" || strings.Contains(text, "://") && isURL(text) && !strings.HasSuffix(text, "…") && !strings.HasSuffix(text, "...") {
		return text
	}
	return link
}

// sheetTop has the rows that settle a sheet's header and URL column.
type sheetTop struct {
	rows   []sheetRow
	hasURL bool
	// after counts the rows from the first that has a URL.
	after, size int
}

// add reports whether there was room for the row.
func (t *sheetTop) add(row office.Row) bool {
	if t.after >= ballot || !t.hasURL && len(t.rows) >= maxPreamble || t.size > maxPreambleBytes {
		return false
	}
	short := shortened(row)
	for _, text := range slices.Concat(short.Texts, short.Links) {
		t.size += len(text) + 1
		t.hasURL = t.hasURL || isURL(text)
	}
	if t.rows = append(t.rows, short); t.hasURL {
		t.after++
	}
	return true
}

// sheet reads a workbook's rows by the rules for a table.
type sheet struct {
	table *table
	// header is the number of the header's row, or 0.
	header int
}

func newSheet(top []sheetRow, asked string) (*sheet, error) {
	lines, cells := asLines(top)
	first := slices.IndexFunc(cells, func(row []string) bool { return slices.ContainsFunc(row, isURL) && !strings.HasPrefix(row[0], "# ") })
	if first < 0 {
		return nil, ErrNoValidURL
	}
	first = skipTitles(lines, first, "\t", asked)
	found, s := findHeading(lines, first, "\t", asked), &sheet{}
	if found.lines > 0 {
		s.header = int(lines.held[found.lines-1].number)
	}
	var err error
	s.table, err = newTable(lines, "\t", found.header, withoutGaps(found.sample, cells[first:]), asked)
	return s, err
}

// asLines writes rows as a spreadsheet would save them with tabs. Hyperlinks stand in for their
// texts only in a row that shows no URL, so that a linked name is no rival to a column of URLs.
func asLines(rows []sheetRow) (_ *lines, cells [][]string) {
	l, width, last := &lines{err: io.EOF}, 1, 0
	for _, row := range rows {
		width = max(width, len(row.Texts))
	}
	titles := countTitles(rows)
	for n, row := range rows {
		if row.Number > last+1 {
			l.held, cells = append(l.held, line{number: int64(row.Number - 1)}), append(cells, nil)
		}
		last = row.Number
		texts, showsURL := make([]string, len(row.Texts)), slices.ContainsFunc(row.Texts, isURL)
		written := make([]string, len(texts))
		for i, text := range row.Texts {
			if !showsURL && n >= titles && cellAt(row.Links, i) != "" {
				text = row.Links[i]
			}
			if texts[i], written[i] = text, text; strings.ContainsAny(text, "\t\"") {
				written[i] = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
		}
		text := strings.Join(written, "\t") + strings.Repeat("\t", width-max(len(written), 1))
		l.held, cells = append(l.held, line{number: int64(row.Number), text: text}), append(cells, texts)
	}
	return l, cells
}

// countTitles counts the rows of one cell that stand above a header which names the URL column.
func countTitles(rows []sheetRow) int {
	for i, row := range rows[:min(len(rows), maxTitles)] {
		if len(row.Links) == 0 && slices.ContainsFunc(row.Texts, func(text string) bool { return rankOf(text) == exact }) {
			return i
		} else if len(slices.DeleteFunc(slices.Clone(row.Texts), func(text string) bool { return text == "" })) > 1 {
			break
		}
	}
	return 0
}

// row returns false for a row that is not meant to hold a URL.
func (s *sheet) row(r sheetRow) (Row, bool) {
	t, number := s.table, int64(r.Number)
	url, caption := r.url(t.column), cellAt(r.Texts, t.column)
	switch {
	case r.Number <= s.header:
		return Row{}, false
	case r.TooLong:
		return badRow(number, "", ErrLongRow), true
	case url == "" && strings.Join(r.Texts, "") == "", isComment(cellAt(r.Texts, 0), url):
		return Row{}, false
	case url == "":
		return badRow(number, strings.Join(r.Texts, ", "), fmt.Errorf("%w in the column %.60q", ErrNoURL, t.keys[t.column])), true
	case caption != "" && url != bare(caption) && !strings.Contains(url, caption):
		return rowOf(number, url, t.metadata(r.Texts, -1)), true
	}
	return rowOf(number, url, t.metadata(r.Texts, t.column)), true
}

// isComment tells a comment from a row whose first cell is like "#12", and from a formula's error such as "#N/A".
func isComment(first, url string) bool {
	return strings.HasPrefix(first, "# ") || startsComment(first) && !isURL(url) && !formulaError.MatchString(first)
}
