package fingerprint

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The words of an age, in English, German, Dutch, the Nordic and the larger Romance languages,
// Indonesian, Vietnamese, Turkish, Polish, Czech, Russian, Ukrainian, Arabic, Hindi, Chinese, Japanese and Korean.
const (
	ageRoughly = `about|around|over|almost|nearly|less than|more than|etwa|ca\.|über|fast|weniger als|ongeveer|environ|plus d[e']|moins d[e']|presque|` +
		`cerca de|alrededor de|más de|menos de|casi|mais de|quase|circa|sekitar|около|yaklaşık|約|约|약`
	ageCount = `an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|a few|few|several|a couple of|half an|eine[mr]?|zwei|drei|wenigen|einigen|ein paar|` +
		`een|een paar|en|ett|un[aeo']?|un[ao]s|deux|trois|quelques|dos|tres|uma?|dois|duas|alguns|poucos|due|tre|pochi|qualche|se|beberapa|một|vài|bir|birkaç|kilka|` +
		`несколько|[一两兩几幾半数]|몇`
	ageUnit = `(?:se[ck]|seg|min|hour|hr|day|week|wk|month|mo|year|yr|moment|instant|stund|std|tag|woche|monat|jahr|uur|uren|dag|weken|maand|jaar|jaren|tim|veck|uke|uge|` +
		`mån|år|heure|jour|semain|an|hora|d[ií]a|semana|mes|mês|año|or[ae]|giorn|settiman|detik|menit|jam|hari|minggu|bulan|tahun|giây|phút|giờ|ngày|tuần|tháng|năm|` +
		`saniye|dakika|saat|gün|hafta|ay|yıl|godz|dzie|dn|ty[dg]|miesi|rok|lat|hodin|týd|měsíc|let|секунд|минут|мин|хвилин|час|годин|дн|день|недел|тиж|месяц|місяц|год|лет|рік|рок|` +
		`ثاني|ثوان|دقيق|دقائق|ساع|يوم|أيام|أسبوع|أسابيع|شهر|أشهر|سن|सेकंड|मिनट|घंट|दिन|हफ़?्त|महीन|साल)[\pL\pM]{0,5}\.?|` +
		`秒[钟鐘]?|分[钟鐘]?|[个個]?小[时時]|時間|[天日周年]|週間?|[个個かヶカヵ]月|초|분|시간|일|주|개월|달|년`
	agePrefix = `vor|il y a|hace|há|před|منذ|قبل`
	ageSuffix = `ago|geleden|sedan|siden|atrás|fa|yang lalu|lalu|trước|önce|temu|назад|тому|पहले|以前|之前|前|전`
	// ageOfNothing stands for the least age, and ageInWords for others that are also everyday words.
	ageOfNothing = `just now|gerade eben|soeben|zojuist|à l'instant|à l’instant|ahora mismo|justo ahora|agora mesmo|proprio ora|poco fa|baru saja|vừa xong|az önce|przed chwilą|` +
		`только что|щойно|たった今|刚刚|剛剛|방금|방금 전`
	ageInWords = `today|yesterday|last (?:week|month|year)|heute|(?:vor)?gestern|vandaag|(?:eer)?gisteren|i ?dag|i ?går|aujourd['’]hui|(?:avant-)?hier|hoy|(?:ante)?ayer|` +
		`hoje|ontem|oggi|ieri|hari ini|kemarin|bugün|dün|dzisiaj|wczoraj|сегодня|(?:поза)?вчера|今日|昨日|今天|昨天|前天|오늘|어제`

	gap  = `[\p{Zs}]?`
	span = `(?:\d{1,3}\+?` + gap + `(?:[smhdwyjч]|` + ageUnit + `)|(?:(?:` + ageCount + `)` + gap + `)?(?:` + ageUnit + `))`
	// spans is as in "about 1 day, 3 hours".
	spans      = `(?:(?:` + ageRoughly + `)` + gap + `)?` + span + `(?:,?` + gap + `(?:(?:and|und|et|y|e) )?\d{1,2}` + gap + `(?:[smhd]|` + ageUnit + `))?`
	countedAge = `(?:` + agePrefix + `)\p{Zs}` + spans + `|` + spans + gap + `(?:` + ageSuffix + `)|` + ageOfNothing
)

var (
	agePattern        = sync.OnceValue(func() *regexp.Regexp { return longest(countedAge + `|` + ageInWords) })
	countedAgePattern = sync.OnceValue(func() *regexp.Regexp { return longest(countedAge) })
	// ageHints are for a quick test: any counted age holds one.
	ageHints = strings.Split(agePrefix+`|`+ageSuffix+`|`+ageOfNothing, `|`)
)

func bothAges(a, b phrase) bool { return isAge(a) && isAge(b) }

// isAge turns down a match that is part of a longer word, and 前 where it means "before".
func isAge(p phrase) bool {
	before, after := p.Text[:p.start], p.Text[p.end:]
	first, _ := utf8.DecodeRuneInString(p.String())
	last, _ := utf8.DecodeLastRuneInString(p.String())
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	spelled := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic) }
	switch {
	case spelled(first) && spelled(previous) && !strings.HasSuffix(before, `\n`), spelled(last) && spelled(next):
		return false
	case unicode.IsDigit(first) && (unicode.IsDigit(previous) || previous == '月' || previous == ':' && strings.HasSuffix(p.String(), "前")):
		return false
	}
	return !slices.ContainsFunc([]string{"まで", "から", "까지"}, func(word string) bool { return strings.HasPrefix(after, word) })
}

// WithoutAges takes ages such as "3 hours ago" out of a short text. A long one is prose, and stays whole.
func WithoutAges(text string) string {
	const short = 200
	if len(text) > short {
		return text
	}
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(ageHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return text
	}
	kept := text
	for _, match := range slices.Backward(countedAgePattern().FindAllStringIndex(text, -1)) {
		if isAge(phrase{Reading{Text: text}, match[0], match[1]}) {
			kept = kept[:match[0]] + kept[match[1]:]
		}
	}
	return kept
}
