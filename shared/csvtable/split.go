package csvtable

import (
	"strings"
	"unicode"
)

// splitter cuts text into rows. encoding/csv either refuses an inch mark in a cell, or takes the
// rows after an unclosed quote for that cell's text and says nothing.
type splitter struct {
	rest string
	// delimiter is a line break if there is one column.
	delimiter byte
	// line counts those that have been read.
	line int
}

type row struct {
	line   int
	cells  []string
	broken bool
}

// filled returns how many cells there are up to the last that holds something.
func (r row) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// next returns the next row that is not blank. A broken one takes only its first line.
func (s *splitter) next() (row, bool) {
	for s.rest != "" {
		r, start := row{line: s.line + 1}, s.rest
		for more := true; more; {
			cell, ok := s.cell()
			if !ok {
				r.broken = true
				_, s.rest, _ = strings.Cut(start, "\n")
				break
			}
			r.cells = append(r.cells, strings.TrimFunc(cell, isPadding))
			more = s.rest != "" && s.rest[0] != '\n'
			s.rest = s.rest[min(1, len(s.rest)):]
		}
		s.line += strings.Count(start[:len(start)-len(s.rest)], "\n")
		if r.broken || r.filled() > 0 {
			return r, true
		}
	}
	return row{}, false
}

// cell reads up to a delimiter or a line's end. A quote that is not doubled is forgiven only in a cell of one line.
func (s *splitter) cell() (string, bool) {
	inner, quoted := strings.CutPrefix(s.unpadded(s.rest), `"`)
	stray, lines := false, false
	for i := 0; quoted && i < len(inner) && (!stray || !lines); i++ {
		switch {
		case inner[i] != '"':
			lines = lines || inner[i] == '\n'
		case strings.HasPrefix(inner[i+1:], `"`):
			i++
		default:
			if rest := s.unpadded(inner[i+1:]); rest == "" || rest[0] == s.delimiter || rest[0] == '\n' {
				s.rest = rest
				return strings.ReplaceAll(inner[:i], `""`, `"`), true
			}
			stray = true
		}
	}
	end := 0
	for end < len(s.rest) && s.rest[end] != s.delimiter && s.rest[end] != '\n' {
		end++
	}
	cell := s.rest[:end]
	s.rest = s.rest[end:]
	return cell, !quoted || strings.Count(cell, `"`)%2 == 0 // it only begins with a quotation
}

func (s *splitter) unpadded(text string) string {
	return strings.TrimLeftFunc(text, func(c rune) bool { return c != '\n' && c != rune(s.delimiter) && isPadding(c) })
}

// isPadding covers spaces, a mark in the middle of joined files, and DOS's end-of-file mark.
func isPadding(c rune) bool { return c <= ' ' || c == '\ufeff' || c == '\u200b' || unicode.IsSpace(c) }
