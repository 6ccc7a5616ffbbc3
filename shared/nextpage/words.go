package nextpage

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/lazyregexp"
)

// Labels are matched whole, so "next article" and "Next Generation" are not "next".
const (
	nextWords = `next|forward|continued?|weiter|vor|vorwärts|nächste[rs]?|naechste|suivante?s?|suiv|siguientes?|sig|próxim[ao]s?|proxim[ao]s?|seguinte|avançar|` +
		`successiv[aoie]|succ|avanti|prossim[ao]|seguente|volgende|verder|nästa|neste|næste|næsta|seuraava|seuraavat|järgmine|nākamā|nākošā|kitas|toliau|` +
		`następn[aey]|dalej|další|následující|ďalš(?:ia|ie|í)|nasledujúca|következő|tovább|următoare[a]?|urmatoare[a]?|următorul|înainte|naslednja|naprej|sljedeća|sledeća|slijedeća|` +
		`следующ(?:ая|ий|ие|ее)|след|далее|дальше|впер[её]д|наступн[аиі]й?|далі|следваща|напред|следећа|следна|επόμεν[ηοα]|sonraki|ileri|növbəti|` +
		`següent|hurrengoa|nesaf|tjetra|susunod|ifuatayo|berikutnya|selanjutnya|seterusnya|lanjut|tiếp|tiếp theo|kế tiếp|sau|` +
		`التالي|التالى|التالية|بعدی|بعد|اگلا|הבא|अगला|अगले|आगे|পরবর্তী|அடுத்து|ถัดไป|ต่อไป|次|次へ|つぎへ|다음|下一?[页頁]|[后後]一?[页頁]|შემდეგი|հաջորդ`
	pageWords = `pages?|results?|seite|p[áaà]gina|pagin[aă]|sida|side|síða|sivu|leht|lapa|puslapis|strona|stran[a]?|stránka|stranica|oldal|страница|страницу|сторінка|σελίδα|sayfa|` +
		`halaman|trang|الصفحة|صفحة|صفحه|صفحہ|עמוד|העמוד|הדף|पृष्ठ|पेज|หน้า|の?ページへ?|の? ?件へ?|페이지`
	entryWords = `posts|entries|articles|stories|items|products|news|beiträge|einträge|artikel|entradas|artículos|articoli|berichten|inlägg|wpisy|příspěvky|записи|postagens|publicações`
	olderWords = `older|earlier|ältere|(?:plus )?anciens|(?:más )?antigu[ao]s|(?:mais )?antig[ao]s|(?:più )?vecchi|meno recenti|oudere|äldre|eldre|ældre|vanhemmat|starsze|starší|régebbi|старые|более старые`
	moreWords  = `(?:load|show|view|see) more(?: \pL+)?|more(?: (?:results|` + entryWords + `))?|(?:mehr|weitere)(?: \pL+)? (?:laden|anzeigen)|(?:voir|afficher|charger) plus(?: d\pL* \pL+)?|` +
		`(?:cargar|ver|mostrar|carregar) m(?:á|ai)s(?: \pL+)?|(?:carica|mostra) altr[oi]|meer laden|(?:laad|toon) meer|(?:visa|ladda|vis) (?:fler|mer|flere)|(?:pokaż|załaduj) więcej|načíst další|` +
		`(?:показать|загрузить) (?:ещ[её]|больше)|daha fazla(?: \pL+)?|xem thêm|muat lebih banyak|もっと見る|さらに表示|加载更多|載入更多|더 ?보기|(?:عرض|تحميل) المزيد`
	filler = `(?:(?:go to|to|the|zur|la|aller à|ir a|ir para|vai alla|naar|на) )*`
)

var (
	nextLabel = lazyregexp.New(`^(?:` + nextWords + `|` + olderWords + `)$`)
	pageLabel = lazyregexp.New(`^` + filler + `(?:(?:` + nextWords + `|` + olderWords + `) ?(?:` + pageWords + `|` + entryWords + `)|(?:` +
		pageWords + `|` + entryWords + `) ?(?:` + nextWords + `|` + olderWords + `)|下一?[页頁]|[后後]一?[页頁])$`)
	moreLabel  = lazyregexp.New(`^(?:` + moreWords + `)$`)
	rangeLabel = regexp.MustCompile(`\d\s*[-–]\s*\d`)
	// otherLabel matches the label of a link to something else that comes next, or of a pager's other ends.
	otherLabel = lazyregexp.New(`^(?:(?:next|older|newer) (?:\pL+ )?(?:post|article|story|product|item|topic|thread|month|week|day|year|slide|image|photo|picture|video|chapter|episode|lesson|step|entry|project)\b|` +
		`(?:last|first|letzte|erste|dernière|última|ultima|laatste|последняя)(?: |$)|[末尾首][页頁]|次の記事|下一篇)`)

	nextName     = regexp.MustCompile(`next|older|forward|suivant|weiter|siguiente|load-?_?more`)
	backName     = regexp.MustCompile(`prev|last|first|newer`)
	pagerName    = regexp.MustCompile(`pagina[tcz]|pager|paging|page[-_]?(?:nav|num|link|list|bar|control)|(?:^|[\s_-])(?:pages|pagi)(?:$|[\s_-])`)
	foreignName  = regexp.MustCompile(`carousel|slider|slideshow|swiper|slick|owl-|lightbox|calendar|datepicker|(?:^|\s)(?:post|article|product)-navigation`)
	disabledName = regexp.MustCompile(`(?:^|[\s_-])disabled?(?:$|\s)`)
	currentName  = regexp.MustCompile(`(?:^|[\s_-])(?:active|current|selected|cur|curr|on|this)|current|selected`)
)

// The most bytes and words of a label.
const (
	maxLabel = 80
	maxWords = 5
)

// plain returns the words of a label in lower case, without numbers, arrows and punctuation.
func plain(label string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(label), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsMark(c) }), " ")
}

// meaning returns the clues in a label, which counts as the given one. other is set if it names something else.
func meaning(label string, as Clue) (clues Clue, other bool) {
	if label == "" {
		return 0, false
	} else if len(label) > maxLabel {
		label = label[:maxLabel]
	}
	switch words := plain(label); {
	case words == "":
		return signs(label), false
	case strings.Count(words, " ") > maxWords:
		return 0, otherLabel.MatchString(words)
	case pageLabel.MatchString(words):
		return as | saysPage, false
	case nextLabel.MatchString(words):
		return as, false
	case moreLabel.MatchString(words):
		return as | saysMore, false
	default:
		return 0, otherLabel.MatchString(words)
	}
}

// signs reads a label with no letters. An arrow may point either way, as scripts are written either way.
func signs(label string) Clue {
	switch {
	case rangeLabel.MatchString(label):
		return isRange
	case strings.ContainsFunc(label, unicode.IsDigit):
		return 0
	case strings.ContainsAny(label, ">»›→▶►▸⟩〉》❯⇒➔➜＞≫"):
		return Arrow
	case strings.ContainsAny(label, "<«‹←◀◄"):
		return Arrow | backward
	}
	return 0
}

// IsNextName reports whether a class, an id or a file's name says "next".
func IsNextName(name string) bool {
	name = strings.ToLower(name)
	return nextName.MatchString(name) && !backName.MatchString(name)
}

// IsPagerName reports whether a class or an id is that of a pager.
func IsPagerName(name string) bool { return pagerName.MatchString(strings.ToLower(name)) }

// IsCurrentName reports whether a class marks the current page's number.
func IsCurrentName(name string) bool { return currentName.MatchString(strings.ToLower(name)) }

// SaysNext reports whether a label is words for the next page.
func SaysNext(label string) bool {
	clues, _ := meaning(label, Words)
	return clues.Has(Words)
}
