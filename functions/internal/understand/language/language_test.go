package language

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADeclarationIsReducedToItsPrimarySubtag(t *testing.T) {
	for declared, want := range map[string]string{
		"en-US": "en", "en_US.UTF-8": "en", " EN ": "en", "deu": "de", "ger": "de", "zh-Hant-TW": "zh", "fil": "fil", "nb-NO": "nb",
		"fr, en;q=0.5": "fr", "x-default, id": "id", "in_ID": "id", "jp": "ja", "English": "en", `"pt-br"`: "pt", "no": "no", "tl": "tl",
		"": "", "{{lang}}": "", "{{ site.lang }}": "", "<?php echo $lang ?>": "", "und": "", "zz": "", "utf-8": "", "default": "", "\xff\x00": "",
	} {
		assert.Equal(t, want, Of(declared, ""), "%q", declared)
	}
}

func TestTheTextDecidesOnlyWithoutADeclaration(t *testing.T) {
	const german = "Der Zug fährt nicht, weil die Strecke wegen des Sturms gesperrt ist."
	assert.Equal(t, "fr", Of("fr", german))
	assert.Equal(t, "de", Of("{{lang}}", german))
}

func TestTextIsDetected(t *testing.T) {
	for want, text := range map[string]string{
		"en": "The train is not running, because the line was closed by a storm.",
		"id": "Kereta tidak berjalan karena jalur itu ditutup oleh badai yang datang dari selatan.",
		"fr": "Le train ne circule pas, car la ligne est fermée à cause d'une tempête.",
		"es": "El tren no circula porque la línea está cerrada por una tormenta y no hay autobuses.",
		"pt": "O trem não circula porque a linha foi fechada por uma tempestade e não há ônibus.",
		"ru": "Поезд не ходит, так как линия была закрыта из-за шторма, и это надолго.",
		"ja": "嵐のため、JR の電車は運転を見合わせています。",
		"zh": "由于暴风雨，这条铁路线今天暂停运行。",
		"ko": "폭풍 때문에 열차가 운행하지 않습니다.",
		"el": "Το τρένο δεν κυκλοφορεί λόγω της καταιγίδας.",
		"th": "รถไฟหยุดให้บริการเนื่องจากพายุ",
		"lt": "Traukinys šiandien nevažiuoja, nes geležinkelio linija buvo uždaryta dėl stiprios audros, kuri praėjusią naktį nuvertė daugybę medžių visoje šalyje.",
	} {
		assert.Equal(t, want, Of("", text))
		assert.Equal(t, want, Of("", strings.Repeat(text+" ", 500)), "a long text")
	}
}

func TestTooLittleEvidenceNamesNoLanguage(t *testing.T) {
	for _, text := range []string{"", "Hello", "12 345 678", "東京", "SELECT relname FROM pg_class;", strings.Repeat("ALTER TABLE\nDROP INDEX\n", 50)} {
		assert.Empty(t, Of("", text), "%q", text)
	}
}

func TestEveryListedLanguageHasABit(t *testing.T) {
	assert.LessOrEqual(t, len(common().codes), maxLanguages)
}

func FuzzOf(f *testing.F) {
	f.Add("en-US", "the of and")
	f.Add("\xff", strings.Repeat("é\xe3", 600))
	f.Fuzz(func(t *testing.T, declared, text string) {
		assert.Regexp(t, `^([a-z]{2,3})?$`, Of(declared, text))
	})
}
