package classify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
)

var (
	agencies = []string{"Reuters", "AP", "AFP", "dpa", "EFE", "ANSA", "ANTARA", "Bloomberg", "UPI", "PTI", "Xinhua"}
	// wireMarks end the datelines of Chinese, Japanese and Korean reports.
	wireMarks = []string{"日电", "日電", "日讯", "日訊", "报讯", "共同】", "時事】", "ロイター]", "ロイター］", "뉴스)"}
	// notPlaces open a paragraph in capitals, as a dateline's place does.
	notPlaces = []string{"NOTE", "UPDATE", "UPDATED", "EDIT", "WARNING", "CAUTION", "IMPORTANT", "DISCLAIMER", "DISCLOSURE", "TLDR", "TODO", "STEP", "PART"}
	// attributions are how a reporter says who spoke.
	attributions = []string{
		"told reporters", "officials said", "police said", "said in a statement", "spokesman", "spokeswoman", "spokesperson", "news conference",
		"ujar ", "kepada wartawan", "konferensi pers", "juru bicara", "Sprecher", "Pressekonferenz", "a déclaré", "porte-parole", "conférence de presse",
		"informó", "portavoz", "rueda de prensa", "と発表", "と述べ", "記者会見", "明らかにし", "记者", "发言人", "人表示", "据报道", "밝혔다", "기자",
	}
)

// isReport reports whether the text after the headline opens as news does: with an agency's dateline,
// or if the page is dated, with any dateline or with what sources said.
func isReport(tree *dom.Tree, facts *meta.Facts, isDated bool) bool {
	const opening, leastLine, leastAttributions = 2000, 80, 2
	text := tree.Text
	if facts.Headline != dom.Root {
		text = text[tree.Nodes[facts.Headline].To:]
	}
	text = text[:min(len(text), opening)]
	for line := range strings.Lines(text) {
		if len(line) >= leastLine && (namesAgency(line[:leastLine]) || isDated && opensWithPlace(line[:leastLine])) {
			return true
		}
	}
	found := 0
	for _, phrase := range attributions {
		if isDated && strings.Contains(text, phrase) {
			found++
		}
	}
	return found >= leastAttributions
}

// namesAgency knows "LEEDS (Reuters)" and "新华社北京3月4日电".
func namesAgency(lead string) bool {
	if _, rest, ok := strings.Cut(lead, "("); ok {
		if name, _, _ := strings.Cut(rest, ")"); slices.Contains(agencies, name) {
			return true
		}
	}
	const cjk = 0xE3 // the least first byte of such a character
	return max(lead[0], lead[1]) >= cjk && slices.ContainsFunc(wireMarks, func(mark string) bool { return strings.Contains(lead, mark) })
}

// opensWithPlace knows "JAKARTA, KOMPAS - " and "NEW YORK — ".
func opensWithPlace(lead string) bool {
	const shortest, longest = 4, 40
	end := strings.IndexFunc(lead, func(c rune) bool { return !unicode.IsUpper(c) })
	if end < 0 || slices.Contains(notPlaces, lead[:end]) {
		return false
	}
	for _, dash := range [...]string{" - ", " -- ", "–", "—"} {
		if before, _, ok := strings.Cut(lead[:longest], dash); ok {
			place, _, _ := strings.Cut(strings.TrimSpace(before), ",")
			return len(place) >= shortest && !strings.ContainsFunc(place, func(c rune) bool { return !unicode.IsUpper(c) && c != ' ' && c != '.' })
		}
	}
	return false
}
