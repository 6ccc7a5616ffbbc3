package words_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/controlplane/internal/search/words"
)

func TestWordsHaveOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"Crème BRÛLÉE, Cre\u0300me":   "creme brulee creme",
		"Straße Łódź İzmir ΟΔΌΣ οδός": "strasse lodz izmir οδοσ οδοσ",
		"Ёлка йод":                    "елка йод",
		"ﬁle co\u00adoperate ＫＴ１":     "file cooperate kt1",
		"C++, C# and a+b":             "c++ c# and a b",
		"新しいiPhone15ｶﾞ":               "新 し い iphone15 ガ",
		"น้ำ 한글":                      "น้ ํา 한 글",
		"bad\xffbyte\x00s":            "bad byte s",
	} {
		var got []string
		for w := range words.Split(text) {
			got = append(got, w.Text)
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func TestAWildcardIsRefusedByName(t *testing.T) {
	_, err := words.Parse("green kett*")
	assert.ErrorContains(t, err, `"kett*"`)
}

func TestAQueryIsReadAsOnTheWeb(t *testing.T) {
	show := func(phrases []words.Phrase) string {
		var texts []string
		for _, p := range phrases {
			var parts []string
			for _, w := range p {
				parts = append(parts, w.Text)
			}
			texts = append(texts, strings.Join(parts, "_"))
		}
		return strings.Join(texts, "|")
	}
	for text, want := range map[string]string{
		`green tea`:                   "green tea -",
		`“green tea” OR matcha -cup`:  "green_tea|matcha -cup",
		`tea -"tea cup" - pot`:        "tea pot -tea_cup",
		`tea AND milk and`:            "tea milk and -",
		`or tea or`:                   "or tea or -",
		`tea "or" milk`:               "tea or milk -",
		`KT-100 "left open`:           "kt_100|kt100 left_open -",
		`a:* & !(b) <-> 'c' \ ; drop`: "a b c drop -",
	} {
		q, err := words.Parse(text)
		require.NoError(t, err, text)
		var got string
		for _, choice := range q.Wanted {
			got += show(choice) + " "
		}
		assert.Equal(t, want, got+"-"+show(q.Excluded), text)
	}
	for text, want := range map[string]string{
		" ": "no word", `"" ?!`: "no word", "-tea": "only excludes", strings.Repeat("a ", 65): "65 words", strings.Repeat("a", 1001): "1001 characters",
	} {
		_, err := words.Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnyTextGivesShortWordsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		end := 0
		for w := range words.Split(strings.Repeat(text, 20)) {
			require.True(t, w.Text != "" && len(w.Text) <= 256 && utf8.ValidString(w.Text) && w.Start >= end && w.End > w.Start, "%+v", w)
			end = w.End
		}
	})
}
