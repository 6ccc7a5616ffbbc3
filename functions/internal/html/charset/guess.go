package charset

import (
	"bytes"

	"github.com/wlynxg/chardet"
)

const (
	// Under minSample bytes the statistics mean little; over maxSample they only cost time.
	minSample = 8
	maxSample = 4 << 10
	// minConfidence is high because a wrong guess spoils a western page that would have been right.
	minConfidence = 0.85
)

// guess returns the encoding of a body that declares none and is not UTF-8. It trusts the detector
// only with the scripts that look nothing like western text.
func guess(body []byte) string {
	words := sample(body)
	if len(words) < minSample {
		return nameWestern
	}
	result := chardet.Detect(words)
	if result.Confidence < minConfidence {
		return nameWestern
	}
	switch name := lookup(result.Charset); name {
	case "shift_jis", "euc-jp", "gbk", "gb18030", "big5", "euc-kr", "windows-1251", "koi8-r":
		return name
	default:
		return nameWestern
	}
}

// sample returns the first words that are not ASCII, which markup and scripts would otherwise drown.
func sample(body []byte) []byte {
	// No encoding uses these bytes inside a character.
	separates := func(c rune) bool { return c < '0' || c > '9' && c < '@' }
	var words []byte
	for word := range bytes.FieldsFuncSeq(body, separates) {
		if isASCII(word) {
			continue
		}
		if words = append(append(words, word...), ' '); len(words) >= maxSample {
			return words[:maxSample]
		}
	}
	return words
}
