package meta

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// A byline is a short line, within so many bytes of text before or after the headline.
const (
	bylineBefore = 80
	bylineAfter  = 500
	maxByline    = 140
	// bylineNodes is how many nodes after the headline are searched for a class that names the author.
	bylineNodes = 150
)

// opening returns the part of Tree.Text where a byline may be.
func (r *reader) opening() (from, to int32) {
	if r.Headline == dom.Root {
		return 0, min(bylineAfter, int32(len(r.tree.Text)))
	}
	n := &r.tree.Nodes[r.Headline]
	return max(0, n.From-bylineBefore), min(n.To+bylineAfter, int32(len(r.tree.Text)))
}

// readByline fills in what is missing of the author and the date from the lines around the headline.
func (r *reader) readByline() {
	if r.Headline == dom.Root {
		return
	}
	from, to := r.opening()
	if r.Author == "" {
		r.Author = r.classedAuthor(to)
	}
	n := &r.tree.Nodes[r.Headline]
	after, before := r.tree.Text[n.To:to], r.tree.Text[from:n.From]
	if int(to) < len(r.tree.Text) {
		after = after[:strings.LastIndexByte(after, '\n')+1]
	}
	if from > 0 {
		_, before, _ = strings.Cut(before, "\n")
	}
	starts := [...]int32{n.To, n.From - int32(len(before))}
	for i, part := range [...]string{after, before} {
		previous, start := "", starts[i]
		for line := range strings.SplitSeq(part, "\n") {
			if len(line) <= maxByline {
				r.readLine(line, previous, start)
			}
			previous, start = line, start+int32(len(line))+1
		}
	}
}

// readLine reads the line that begins at start in the tree's text.
func (r *reader) readLine(line, previous string, start int32) {
	if r.Author == "" {
		r.Author = Clip(signature(line), maxName)
	}
	if r.PublishedAt != "" || !strings.Contains(line, "20") && !strings.Contains(line, "19") {
		return
	}
	date, at := findDate(line)
	if date == "" || saysUpdated(line[:at]) || len(previous) < 20 && saysUpdated(previous) {
		return
	}
	if namesEvent(line[:at]) || at == 0 && namesEvent(previous) || isProse(line) || r.isFact(r.nodeAt(start+int32(at))) || r.isListed(start+int32(at)) {
		return
	}
	// A date in a sentence, or after another label, is that of something else.
	lead := strings.ToLower(strings.TrimSpace(line[:at]))
	isAlone := len(line)-at <= 60 && !strings.HasSuffix(line, ".") && (!strings.ContainsAny(lead, " :") || strings.ContainsAny(lead, "|·•"))
	isLabelled := strings.HasPrefix(lead, "date:") || saysPublished(lead)
	if isAlone || isLabelled || signature(line) != "" || r.Author != "" && strings.HasPrefix(line, r.Author) {
		r.PublishedAt = date
	}
}

// classedAuthor returns the name in the innermost element after the headline whose class says that it holds one.
func (r *reader) classedAuthor(to int32) (name string) {
	end := min(r.Headline+bylineNodes, dom.ID(len(r.tree.Nodes)))
	for id := r.Headline + 1; id < end && r.tree.Nodes[id].From < to; id++ {
		n := &r.tree.Nodes[id]
		if n.Tag == dom.Text || n.From == n.To || n.To-n.From > maxByline {
			continue
		}
		if !containsAny(r.tree.Attr(id, "class"), "uthor", "yline", "autor", "auteur", "penulis") || r.isAside(id) { //nolint:misspell // German and Spanish
			continue
		}
		text, _ := cutBy(r.tree.Line(id))
		if own := cmp.Or(leadingName(text), signature(text)); own != "" {
			name, end = Clip(own, maxName), n.End
		}
	}
	return name
}

var byWords = [...]string{
	"by", "written by", "posted by", "published by", "words by", "story by", "author:", "authors:",
	"von", "autor:", "autorin:", "geschrieben von", "par", "écrit par", "publié par", "auteur :", "auteur:", //nolint:misspell // German and Spanish
	"por", "escrito por", "publicado por", "oleh", "ditulis oleh", "penulis:", "penulis :",
}

// cutBy removes the words that introduce an author.
func cutBy(text string) (rest string, found bool) {
	for _, by := range byWords {
		if len(text) > len(by) && text[0]|0x20 == by[0]|0x20 && hasPrefixFold(text, by) {
			if rest = strings.TrimLeft(text[len(by):], " :\u00a0"); len(rest) < len(text)-len(by) {
				return rest, true
			}
		}
	}
	return text, false
}

// signature returns the name in a line such as "By Ann Lee" or "3 May 2026 | by Ann Lee".
func signature(line string) string {
	if rest, found := cutBy(line); found {
		// One word alone is as likely a menu's "By Price".
		if name := leadingName(rest); strings.Contains(name, " ") || len(name) < len(rest) || strings.Contains(line, ":") {
			return name
		}
		return ""
	}
	for i := 1; i < len(line)-1; i++ {
		// It follows a year, or a sign that parts the line.
		if c := line[i-1]; line[i] == ' ' && (c-'0' < 10 || c == '|' || c == '-' || c >= utf8.RuneSelf && !endsInLetter(line[:i])) {
			if rest, found := cutBy(line[i+1:]); found {
				return leadingName(rest)
			}
		}
	}
	return ""
}

func endsInLetter(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsLetter(last)
}

var (
	withinName = []string{"and", "&", "und", "et", "y", "dan", "de", "del", "la", "van", "von", "der", "den", "da", "di", "du", "bin", "binti"}
	afterName  = []string{"on", "am", "le", "el", "pada", "in", "for", "-", "published", "posted", "updated", "last", "view"}
)

// leadingName returns the capitalised words that text begins with, unless a sentence goes on from them.
func leadingName(text string) string {
	const mostWords = 8
	if date, at := findDate(text); date != "" {
		text = text[:at]
	}
	if i := strings.IndexAny(text, "|·•/(–—,:"); i >= 0 {
		text = text[:i]
	}
	var name []string
	kept := 0
	for word := range strings.FieldsSeq(text) {
		first, _ := utf8.DecodeRuneInString(word)
		switch lower := strings.ToLower(word); {
		case slices.Contains(afterName, lower), unicode.IsDigit(first):
			return authorName(strings.Join(name[:kept], " "))
		case unicode.IsLetter(first) && !unicode.IsLower(first) && len(name) < mostWords && lower != "by" && lower != "author":
			name = append(name, word)
			kept = len(name)
		case kept > 0 && slices.Contains(withinName, lower):
			name = append(name, word)
		default:
			return ""
		}
	}
	return authorName(strings.Join(name[:kept], " "))
}
