package number

import (
	"errors"
	"regexp"
	"strings"
)

var errNoBoolean = errors.New("it is neither a yes nor a no")

// A state counts only as a whole phrase, since "available soon" is no yes.
const (
	yesStates = "|in stock|in-stock|instock|available|available now|active|activated|auf lager|lieferbar|sofort lieferbar|verfügbar|vorrätig|aktiv|aktiviert|" +
		"en stock|disponible|actif|activé|en existencia|activo|activa|activado|habilitado|disponibile|attivo|attivato|abilitato|em estoque|em stock|disponível|ativo|ativado|" +
		"op voorraad|beschikbaar|leverbaar|actief|ingeschakeld|i lager|på lager|tillgänglig|dostępny|w magazynie|aktywny|włączony|skladem|stokta|stokta var|mevcut|aktif|tersedia|" +
		"в наличии|есть в наличии|доступно|доступен|активен|включено|в наявності|在庫あり|在庫有り|有効|有货|有貨|现货|可用|启用|啟用|재고 있음|활성|متوفر|còn hàng|"
	noStates = "|out of stock|out-of-stock|outofstock|not in stock|no stock|sold out|sold-out|soldout|not available|unavailable|currently unavailable|no longer available|" +
		"temporarily out of stock|inactive|not active|deactivated|not enabled|nicht auf lager|nicht lieferbar|nicht verfügbar|nicht vorrätig|ausverkauft|inaktiv|deaktiviert|" +
		"rupture de stock|en rupture de stock|épuisé|indisponible|non disponible|inactif|désactivé|agotado|sin stock|sin existencias|no disponible|inactivo|inactiva|desactivado|deshabilitado|" +
		"esaurito|non disponibile|inattivo|disattivato|disabilitato|esgotado|fora de estoque|sem estoque|indisponível|não disponível|inativo|desativado|" +
		"niet op voorraad|uitverkocht|niet beschikbaar|niet leverbaar|inactief|uitgeschakeld|slut i lager|slutsåld|udsolgt|utsolgt|ikke på lager|" +
		"niedostępny|brak w magazynie|wyprzedane|nieaktywny|wyłączony|vyprodáno|není skladem|stokta yok|tükendi|pasif|habis|stok habis|tidak tersedia|" +
		"нет в наличии|распродано|недоступно|недоступен|неактивен|выключено|отключено|немає в наявності|在庫なし|在庫切れ|売り切れ|品切れ|完売|無効|" +
		"无货|無貨|缺货|缺貨|售罄|不可用|禁用|停用|품절|재고 없음|비활성|غير متوفر|hết hàng|"
)

var (
	vocabulary = regexp.MustCompile(`^https?://schema\.org/`)
	// A count says whether there is stock: "only 3 left in stock", "in stock (22 available)".
	countFirst = regexp.MustCompile(`^(?:only )?(\d+)\+? (?:left|(?:left )?(\D+?))[.!]?$`)
	countLast  = regexp.MustCompile(`^(\D+?) ?[-–:(,] ?(?:only )?(\d+)\+?(?: (?:available|left|items?|units?|pcs))?\)?[.!]?$`)
	remark     = regexp.MustCompile(`^(\D+?)( \(| [-–—] |[,.!] )`)
	labelled   = regexp.MustCompile(`^[^:]+: ?(\D+)$`)
)

// Boolean reads a yes or a no, which may have a label before it, a count, or a remark that cannot undo it.
func Boolean(text string) (bool, error) {
	text = strings.ReplaceAll(vocabulary.ReplaceAllString(strings.ToLower(plain(text)), ""), "_", " ")
	if value, err := bareBoolean(text); err == nil {
		return value, nil
	}
	if m := countFirst.FindStringSubmatch(text); m != nil && (m[2] == "" || isAmong(yesStates, m[2])) {
		return strings.Trim(m[1], "0") != "", nil
	}
	if m := countLast.FindStringSubmatch(text); m != nil && isAmong(yesStates, m[1]) {
		return strings.Trim(m[2], "0") != "", nil
	}
	// "Available (soon)" is no yes, and "No, but yes" is no no.
	if m := remark.FindStringSubmatch(text); m != nil && !isAmong(yesStates, m[1]) && (m[2] == " (" || isAmong(noStates, m[1])) {
		return bareBoolean(m[1])
	}
	if m := labelled.FindStringSubmatch(text); m != nil {
		return bareBoolean(m[1])
	}
	return false, errNoBoolean
}

func isAmong(states, text string) bool {
	return !strings.Contains(text, "|") && strings.Contains(states, "|"+strings.Trim(text, " .!¡。✓✔✅✗✘❌\ufe0f")+"|")
}

// bareBoolean reads a state such as "in stock", a word, 1 or 0, a tick or a cross, or several of these that agree.
func bareBoolean(text string) (bool, error) {
	if isAmong(yesStates, text) {
		return true, nil
	} else if isAmong(noStates, text) {
		return false, nil
	}
	var isYes, isNo bool
	for word := range strings.FieldsSeq(text) {
		switch strings.Trim(word, ".!¡。\ufe0e\ufe0f") {
		case "true", "t", "yes", "y", "on", "1", "enabled", "checked", "✓", "✔", "☑", "✅", "🗸", "√",
			"ja", "wahr", "waar", "oui", "vrai", "sí", "si", "sì", "verdadero", "vero", "sim", "verdadeiro", "tak", "ano", "áno", "da", "igen",
			"kyllä", "evet", "ya", "có", "да", "так", "ναι", "はい", "是", "有", "あり", "예", "네", "نعم", "כן", "हाँ", "हां", "ใช่":
			isYes = true
		case "false", "f", "no", "n", "off", "0", "disabled", "unchecked", "✗", "✘", "✕", "✖", "×", "❌", "❎", "☐",
			"nein", "falsch", "nee", "onwaar", "nej", "nei", "non", "faux", "falso", "não", "nao", "nie", "ne", "nu", "nem",
			"ei", "hayır", "hayir", "tidak", "không", "нет", "не", "ні", "όχι", "いいえ", "否", "無", "无", "なし", "아니요", "아니오", "لا", "לא", "नहीं", "ไม่", "ไม่ใช่":
			isNo = true
		default:
			return false, errNoBoolean
		}
	}
	if isYes == isNo {
		return false, errNoBoolean
	}
	return isYes, nil
}
