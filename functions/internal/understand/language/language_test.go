package language

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// of reads a page that shows nothing but its main text.
func of(declared, text string) string { return Of(declared, text, text) }

func TestADeclarationIsReducedToItsPrimarySubtag(t *testing.T) {
	for declared, want := range map[string]string{
		"en-US": "en", "en_US.UTF-8": "en", " EN ": "en", "deu": "de", "ger": "de", "zh-Hant-TW": "zh", "fil": "fil", "nb-NO": "nb",
		"fr, en;q=0.5": "fr", "x-default, id": "id", "in_ID": "id", "jp": "ja", "English": "en", `"pt-br"`: "pt", "no": "no", "tl": "tl",
		"": "", "{{lang}}": "", "{{ site.lang }}": "", "<?php echo $lang ?>": "", "und": "", "zz": "", "utf-8": "", "default": "", "\xff\x00": "",
	} {
		assert.Equal(t, want, of(declared, ""), "%q", declared)
	}
}

func TestOneSentenceDecidesOnlyWithoutADeclaration(t *testing.T) {
	const sentence = "Der Zug fährt nicht, weil die Strecke wegen des Sturms gesperrt ist."
	assert.Equal(t, "fr", of("fr", sentence))
	assert.Equal(t, "de", of("{{lang}}", sentence))
}

const (
	english  = "The train is not running today, because the line was closed by a storm. We will tell you when it can open again, and there are buses from the station for all who have a ticket.\n"
	german   = "Der Zug fährt heute nicht, weil die Strecke wegen des Sturms gesperrt ist. Wir sagen Ihnen, wann sie wieder frei wird, und für alle mit einer Karte fahren Busse vom Bahnhof.\n"
	spanish  = "El tren no circula hoy porque la línea está cerrada por una tormenta. Les diremos cuando se puede abrir, y hay autobuses desde la estación para los viajeros con un billete.\n"
	danish   = "Toget kører ikke i dag, fordi banen blev lukket efter en storm. Vi siger til, når den kan åbne igen, og der er busser fra stationen til alle, som har en billet med sig ud.\n"
	malay    = "Kereta api tidak berjalan pada hari ini kerana laluan itu ditutup oleh ribut yang datang dari selatan. Kami akan memberitahu anda jika laluan ini dapat dibuka untuk mereka.\n"
	russian  = "Поезд сегодня не ходит, так как линия была закрыта из-за шторма. Мы сообщим, когда она откроется, а для всех, у кого есть билет, от вокзала ходят автобусы.\n"
	japanese = "嵐のため、本日は電車の運転を見合わせています。再開の時刻は決まり次第お知らせします。切符をお持ちの方は、駅前から出るバスをご利用ください。\n"
	listing  = "for line in lines: # if this is not the last of them, it will be kept as it was\n    if line is not None and line not in seen: total = total + 1\n"
)

func TestADeclarationThatTheTextPlainlyIsNotGivesWay(t *testing.T) {
	for _, c := range []struct{ declared, text, want string }{
		{"en-US", german, "de"}, {"en", spanish, "es"}, {"en", russian, "ru"}, {"en", japanese, "ja"}, {"de", english, "en"}, {"ja", english, "en"}, {"fr", german, "de"},
	} {
		assert.Equal(t, c.want, of(c.declared, c.text), c)
		assert.Equal(t, c.want, of(c.declared, strings.Repeat(c.text, 200)), "%v, at length", c)
	}
}

func TestADeclarationStandsWhereThereIsDoubt(t *testing.T) {
	for name, c := range map[string]struct{ declared, text string }{
		"a manual that is mostly code": {"de", "Beispiele\n" + strings.Repeat(listing, 40)},
		"one in another script":        {"ja", japanese + strings.Repeat(listing+english, 4)},
		"a long quotation":             {"de", german + english + english},
		"a lesson":                     {"en", english + russian + russian},
		"a close language":             {"nb", danish},
		"one that is not listed":       {"ms", malay},
		"another of the same script":   {"kk", russian},
		"a list of names":              {"fr", strings.Repeat("The Lord of the Rings\nGone with the Wind\n", 20)},
	} {
		assert.Equal(t, c.declared, of(c.declared, c.text), name)
	}
	assert.Equal(t, "de", Of("de", english, german+english), "a blurb on a page that speaks the language")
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
		assert.Equal(t, want, of("", text))
		assert.Equal(t, want, of("", strings.Repeat(text+" ", 500)), "a long text")
	}
}

func TestTooLittleEvidenceNamesNoLanguage(t *testing.T) {
	for _, text := range []string{"", "Hello", "12 345 678", "東京", "SELECT relname FROM pg_class;", strings.Repeat("ALTER TABLE\nDROP INDEX\n", 50)} {
		assert.Empty(t, of("", text), "%q", text)
	}
}

func TestEveryListedLanguageHasABit(t *testing.T) {
	assert.LessOrEqual(t, len(common().codes), maxLanguages)
}

func FuzzOf(f *testing.F) {
	f.Add("en-US", "the of and")
	f.Add("\xff", strings.Repeat("é\xe3", 600))
	f.Fuzz(func(t *testing.T, declared, text string) {
		assert.Regexp(t, `^([a-z]{2,3})?$`, of(declared, text))
	})
}
