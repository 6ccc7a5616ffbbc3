package doctext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lineEndHyphens are what PDFium puts for a hyphen and the end of its line.
const lineEndHyphens = "\x02\uFFFE"

const maxSpellings = 100_000

// hyphens mends the words that a PDF breaks over two lines. It counts how the document spells words
// within its lines, which tells "well-known" from "docu-ment" in any language.
type hyphens map[string]int

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func endsWord(r rune) bool { return !isWordPart(r) }

// newHyphens counts only the spellings that are in question.
func newHyphens(pages []string) hyphens {
	h := hyphens{}
	for _, page := range pages {
		for before, after, found := cutAtHyphen(page); found && len(h) < maxSpellings; before, after, found = cutAtHyphen(after) {
			head, tail := halves(before, after)
			h[head+tail], h[head+"-"+tail] = 0, 0
		}
	}
	count := func(word string) {
		if n, ok := h[word]; ok {
			h[word] = n + 1
		}
	}
	for _, page := range pages {
		for compound := range strings.FieldsFuncSeq(strings.ToLower(page), func(r rune) bool { return endsWord(r) && r != '-' }) {
			last := ""
			for word := range strings.SplitSeq(compound, "-") {
				if count(word); last != "" {
					count(last + "-" + word)
				}
				last = word
			}
		}
	}
	return h
}

func cutAtHyphen(text string) (before, after string, found bool) {
	i := strings.IndexAny(text, lineEndHyphens)
	if i < 0 {
		return text, "", false
	}
	_, size := utf8.DecodeRuneInString(text[i:])
	return text[:i], strings.TrimLeft(text[i+size:], "\r\n"), true
}

func halves(before, after string) (head, tail string) {
	head = before[len(strings.TrimRightFunc(before, isWordPart)):]
	tail = after[:len(after)-len(strings.TrimLeftFunc(after, isWordPart))]
	return strings.ToLower(head), strings.ToLower(tail)
}

// mend moves the rest of each broken word up to the line on which it starts.
func (h hyphens) mend(page string) string {
	var mended strings.Builder
	for broken := false; ; broken = true {
		before, after, found := cutAtHyphen(page)
		if end := strings.IndexAny(before, " \r\n"); broken && end >= 0 {
			mended.WriteString(before[:end] + "\n" + before[end+1:])
		} else {
			mended.WriteString(before)
		}
		if !found {
			return mended.String()
		}
		if h.belongs(before, after) {
			mended.WriteByte('-')
		}
		page = after
	}
}

// belongs reports whether the hyphen between two texts would be there without the line's end.
func (h hyphens) belongs(before, after string) bool {
	head, tail := halves(before, after)
	if with, without := h[head+"-"+tail], h[head+tail]; head == "" || tail == "" || with != without {
		return head == "" || tail == "" || with > without
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return unicode.IsUpper(last) != unicode.IsUpper(next) && utf8.RuneCountInString(head) > 1 || utf8.RuneCountInString(head) == 1
}
