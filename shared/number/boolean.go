package number

import (
	"errors"
	"strings"
)

var errNoBoolean = errors.New("it is neither a yes nor a no")

// Boolean reads a yes or a no: a word, 1 or 0, a tick or a cross, or several of these that agree.
func Boolean(text string) (bool, error) {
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
