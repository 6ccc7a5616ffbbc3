package topics_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/understand/topics"
)

const german = "Die Wärmepumpe ist eine Heizung, die mit Strom läuft. Eine Wärmepumpe braucht nicht viel Strom, und die Heizung ist leise und sauber."

func TestTopicsAreWhatATextKeepsNaming(t *testing.T) {
	for _, c := range []struct {
		lang, text string
		want, not  []string
	}{
		{
			"en", "Solar panels cut bills. In 2024 the solar panels fed a battery. The city's batteries and one more battery serve the city, and its tariffs follow one tariff.",
			[]string{"solar panels", "battery", "city"}, []string{"solar", "panels", "batteries", "the", "2024", "tariffs"},
		},
		{"de", german, []string{"wärmepumpe", "heizung", "strom"}, []string{"die", "eine"}},
		{
			"fr", "L'énergie coûte cher. L’énergie sert une base de données, et la base de données dit qu'il faut de l'énergie.",
			[]string{"énergie", "base de données"}, []string{"l'énergie", "qu'il", "données"},
		},
		{
			"es", "La energía solar crece en España. Los precios de la energía solar bajan, porque España tiene sol.",
			[]string{"energía solar", "españa"}, []string{"los", "porque"},
		},
		{
			"id", "Harga beras naik di pasar. Petani mengatakan bahwa harga beras yang tinggi tidak membantu petani.",
			[]string{"harga beras", "petani"}, []string{"yang", "mengatakan"},
		},
		{
			"zh", "人工智能正在改变医院。我们认为人工智能可以帮助医生，医生也需要人工智能。",
			[]string{"人工智能", "医生"}, []string{"工智", "智能", "我们"},
		},
		{
			"ja", "東京のレストランは人気です。東京の駅の近くにレストランがある場合、予約します。",
			[]string{"東京", "レストラン"}, []string{"場合"},
		},
	} {
		got := topics.Of("", nil, c.text, c.lang)
		assert.Subset(t, got[:min(len(got), len(c.want)+1)], c.want, c.lang)
		for _, word := range c.not {
			assert.NotContains(t, got, word, c.lang)
		}
	}
}

func TestTitleAndHeadingsOutweighTheText(t *testing.T) {
	const text = "Apples, pears, plums. Apples, pears, plums."
	assert.Equal(t, []string{"plums", "pears", "apples"}, topics.Of("Plums", []string{"Pears"}, text, "en"))
}

func TestAWrongDeclarationDoesNotMakeTopicsOfFunctionWords(t *testing.T) {
	assert.Equal(t, topics.Of("", nil, german, "de"), topics.Of("", nil, german, "en"))
}

func TestWhatCannotBeReadGivesNoTopics(t *testing.T) {
	for lang, text := range map[string]string{
		"ko": "열차가 운행하지 않습니다. 열차가 운행하지 않습니다.",
		"th": "รถไฟหยุดให้บริการ รถไฟหยุดให้บริการ",
		"en": "https://shop.test/garden/tools sales@shop.test /usr/local/bin 12,50 3rd 0x1f2e3d",
		"":   "",
	} {
		assert.Empty(t, topics.Of("", nil, text, lang), lang)
	}
}

func TestWordsAreCountedAsAPersonWould(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, " \n": 0, "Hello": 1, "don't re-run 3.5 times": 4, "a - b | c": 3, "one\u00a0two—three": 3,
		"« Où es-tu ? »": 2, "東京へ行く。": 5, "Go言語 test": 4, "열차가 운행하지 않습니다": 3,
	} {
		assert.Equal(t, want, topics.WordCount(text), "%q", text)
	}
}

func FuzzOf(f *testing.F) {
	var distinct strings.Builder
	for r := rune(0x5000); r < 0x5800; r++ {
		distinct.WriteRune(r)
	}
	f.Add("Title", distinct.String(), "zh")
	f.Add("l'\u00ad's", "l' d'l'a \u00ad\u00ad a\xffb \x00 's s's İİİ", "fr")
	f.Add("", "big"+strings.Repeat(" de", 2000)+" word", "../es")
	f.Add("", german, "de")
	f.Fuzz(func(t *testing.T, title, text, lang string) {
		got := topics.Of(title, []string{title}, text, lang)
		assert.LessOrEqual(t, len(got), topics.Max)
		assert.Equal(t, got, topics.Of(title, []string{title}, text, lang))
		for _, topic := range got {
			assert.True(t, topic != "" && len(topic) < 100 && utf8.ValidString(topic) && !strings.Contains(topic, "\x00"), "%q", topic)
			assert.Equal(t, strings.ToLower(topic), topic)
		}
		assert.LessOrEqual(t, topics.WordCount(text), len(text))
	})
}

func TestAuthorsAreNoTopicsUnlessTheTextIsAboutThem(t *testing.T) {
	of := func(text, authors string) []string { return topics.Of("", nil, topics.Unsigned(text, authors), "en") }
	assert.ElementsMatch(t, []string{"alpine", "bakery"}, of("By Tom Baker and AL. An Alpine bakery.", "Tom Baker, Al"))
	assert.Contains(t, of(strings.Repeat("Tom Baker sings. ", 4), "Tom Baker"), "tom baker")
}
