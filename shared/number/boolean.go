package number

import (
	"errors"
	"strings"
)

var errNoBoolean = errors.New("it is neither a yes nor a no")

// A state counts only as the whole text, since "available soon" is no yes.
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

// Boolean reads a yes or a no: a state such as "in stock", a word, 1 or 0, a tick or a cross, or several of these that agree.
func Boolean(text string) (bool, error) {
	phrase := "|" + strings.Trim(strings.ToLower(plain(text)), " .!¡。✓✔✅✗✘❌\ufe0f") + "|"
	if isState := strings.Count(phrase, "|") == 2; isState && strings.Contains(yesStates, phrase) {
		return true, nil
	} else if isState && strings.Contains(noStates, phrase) {
		return false, nil
	}
	var isYes, isNo bool
	for word := range strings.FieldsSeq(strings.ToLower(plain(text))) {
		switch strings.Trim(word, ".!¡。\ufe0e\ufe0f") {
		case "true", "yes", "y", "on", "1", "enabled", "checked", "✓", "✔", "☑", "✅", "🗸", "√",
			"ja", "wahr", "waar", "oui", "vrai", "sí", "si", "sì", "verdadero", "vero", "sim", "verdadeiro", "tak", "ano", "áno", "da", "igen",
			"kyllä", "evet", "ya", "có", "да", "так", "ναι", "はい", "是", "有", "あり", "예", "네", "نعم", "כן", "हाँ", "हां", "ใช่":
			isYes = true
		case "false", "no", "n", "off", "0", "disabled", "unchecked", "✗", "✘", "✕", "✖", "×", "❌", "❎", "☐",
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
