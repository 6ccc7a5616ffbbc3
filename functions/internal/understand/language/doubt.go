package language

import (
	"math/bits"
	"slices"
	"strings"
)

const (
	// leastText is the size below which a text proves nothing against a declaration.
	leastText = 120
	// A text that is in doubt gets a second look, through so many windows.
	wideWindows = 32
)

// families are languages so close, or so often mixed, that a sample cannot overrule a choice among them.
var families = [...]string{
	"da nb no nn sv fo is", "cs sk", "hr sr bs sl sh cnr mk", "id ms jv su", "nl af fy li", "de gsw lb nds bar", "en sco pcm", "fi et", "tl fil ceb", "tr az tk",
	"es gl ast an ca oc", "pt gl", "fr oc wa ht ca", "it co scn", "ru uk be bg mk sr kk ky mn tg tt uz", "ar fa ur ps ku ckb", "hi mr ne", "zh ja yue", "he yi",
}

func areClose(a, b string) bool {
	return a == b || slices.ContainsFunc(families[:], func(family string) bool {
		codes := strings.Fields(family)
		return slices.Contains(codes, a) && slices.Contains(codes, b)
	})
}

// overrule returns the language of a text that is plainly not in the declared one, and otherwise "".
// An ordinary page costs one count of the common words in a sample.
func overrule(declared, text, whole string) string {
	if len(text) < leastText || !isInDoubt(declared, sample(text, windows)) {
		return ""
	}
	text = sample(text, wideWindows)
	prose := proseOf(text)
	found := detect(prose)
	if len(prose) < leastText || found == "" || areClose(declared, found) {
		return ""
	}
	count := countScripts(text)
	own, other := slices.Index(common().codes, declared), slices.Index(common().codes, found)
	isLatin := countScripts(prose).isLatin()
	// A manual in another script may be mostly code, and quote much English.
	if isLatin && 50*count.nonLatin() > count.latin {
		return ""
	}
	// A page may well be all about text in another language, so even a little of its own is enough.
	ownWords, _ := commonOnlyIn(own, other, text)
	// Templates say "en" until someone changes them. Another language was chosen, and so it stands if
	// the page speaks it around a blurb or a notice.
	if declared != "en" {
		whole = sample(whole, wideWindows)
		around, _ := commonOnlyIn(own, other, whole)
		ownWords = max(ownWords, around)
	}
	if other < 0 || !isLatin {
		if own < 0 || 40*ownWords > count.words() {
			return ""
		}
		return found
	}
	otherWords, kinds := commonOnlyIn(other, own, prose)
	if kinds < 5 || 8*otherWords < vote(prose).words || 10*ownWords > otherWords {
		return ""
	}
	return found
}

// isInDoubt reports whether a sample's common words, or else its letters, point to another language.
func isInDoubt(declared, text string) bool {
	poll := vote(text)
	if winner := poll.winner(); winner != "" {
		return winner != declared
	}
	if !slices.Contains(common().codes, declared) {
		return false
	}
	count := countScripts(text)
	return !count.isLatin() || declared == "en" && 30*count.accented > count.latin
}

// commonOnlyIn counts the words of text that are common in one language and not in another, and how
// many of them differ. A language is its place in the lexicon, or -1 if it has none.
func commonOnlyIn(one, another int, text string) (words, kinds int) {
	if one < 0 {
		return 0, 0
	}
	var seen uint64
	l := common()
	eachWord(text, func(word uint64) {
		if users := l.users[word]; users>>one&1 != 0 && (another < 0 || users>>another&1 == 0) {
			words, seen = words+1, seen|kindOf(word)
		}
	})
	return words, bits.OnesCount64(seen)
}

// proseOf leaves out the lines that are short or have the signs of code, whose keywords and comments are English.
func proseOf(text string) string {
	const shortest = 30
	var prose strings.Builder
	for line := range strings.Lines(text) {
		if len(line) >= shortest && !strings.ContainsAny(line, "{}=_<>#\\\t") && !strings.Contains(line, "//") && !strings.Contains(line, "()") && line[0] != ' ' {
			prose.WriteString(line)
		}
	}
	return prose.String()
}
