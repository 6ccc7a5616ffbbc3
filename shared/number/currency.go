package number

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isoCodes leaves out the codes that are also words, such as ALL and TOP.
const isoCodes = "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK DZD EGP EUR GBP GHS HKD HRK HUF IDR ILS INR ISK JOD JPY KES KRW KWD KZT LKR " +
	"MAD MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD UYU VND ZAR"

const (
	dollars = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"
	crowns  = "SEK NOK DKK ISK"
)

// Currencies returns the currencies that a sign may stand for, or "" if it is no such sign.
func Currencies(sign string) string {
	switch sign {
	case "$":
		return dollars
	case "kr", "Kr", "KR", "kroner", "kronor":
		return crowns
	case "¥", "￥":
		return "JPY CNY"
	case "元":
		return "JPY CNY TWD"
	case "Rs", "₨":
		return "INR PKR LKR NPR"
	case "€", "Euro", "euro", "euros", "Euros", "Eur", "eur", "EURO":
		return "EUR"
	case "£":
		return "GBP"
	case "US$", "US $", "U$S":
		return "USD"
	case "C$", "CA$", "CDN$", "C $":
		return "CAD"
	case "A$", "AU$", "AU $":
		return "AUD"
	case "NZ$":
		return "NZD"
	case "S$":
		return "SGD"
	case "HK$":
		return "HKD"
	case "NT$":
		return "TWD"
	case "MX$":
		return "MXN"
	case "R$":
		return "BRL"
	case "Rp", "RP":
		return "IDR"
	case "RM":
		return "MYR"
	case "Fr", "SFr":
		return "CHF"
	case "₹":
		return "INR"
	case "円":
		return "JPY"
	case "₩", "원":
		return "KRW"
	case "zł", "zl":
		return "PLN"
	case "Kč":
		return "CZK"
	case "Ft":
		return "HUF"
	case "lei", "Lei":
		return "RON"
	case "лв":
		return "BGN"
	case "₽", "руб", "рублей", "р":
		return "RUB"
	case "₴", "грн":
		return "UAH"
	case "₺", "TL":
		return "TRY"
	case "₪":
		return "ILS"
	case "฿", "บาท":
		return "THB"
	case "₫", "đ", "VNĐ", "vnđ":
		return "VND"
	case "₱":
		return "PHP"
	case "₦":
		return "NGN"
	case "RMB":
		return "CNY"
	case "₸", "тг":
		return "KZT"
	case "৳", "Tk":
		return "BDT"
	case "KSh", "Ksh":
		return "KES"
	case "kn":
		return "HRK"
	case "din", "дин":
		return "RSD"
	case "S/":
		return "PEN"
	case "Dhs", "د.إ":
		return "AED"
	case "ر.س", "SR":
		return "SAR"
	case "د.ك", "KD":
		return "KWD"
	case "ج.م", "جنيه", "E£":
		return "EGP"
	case "DH", "Dh", "dh", "درهم":
		return "MAD AED"
	case "ש\"ח", "ש״ח":
		return "ILS"
	case "Kc", "kč":
		return "CZK"
	case "рсд":
		return "RSD"
	case "тенге":
		return "KZT"
	case "$US", "usd":
		return "USD"
	case "₾":
		return "GEL"
	case "₼":
		return "AZN"
	case "֏":
		return "AMD"
	case "₡":
		return "CRC"
	case "GH₵":
		return "GHS"
	case "RD$":
		return "DOP"
	}
	if IsCurrencyCode(sign) {
		return sign
	}
	return ""
}

// IsCurrencyCode reports whether text is the ISO 4217 code of a currency that shops show.
func IsCurrencyCode(text string) bool {
	return len(text) == 3 && text[0]-'A' < 26 && text[1]-'A' < 26 && text[2]-'A' < 26 && strings.Contains(isoCodes, text)
}

// SoleCurrency returns the code for a sign that only one currency has, and otherwise "".
func SoleCurrency(sign string) string {
	if codes := Currencies(sign); len(codes) == 3 {
		return codes
	}
	return ""
}

// CurrencyCode reads a currency from markup, where any three letters are taken for a code.
func CurrencyCode(text string) string {
	if upper := strings.ToUpper(text); len(upper) == 3 && strings.Trim(upper, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return upper
	}
	return SoleCurrency(text)
}

// HasThousandths reports whether prices in a currency have three places.
func HasThousandths(code string) bool {
	return slices.Contains([]string{"BHD", "JOD", "KWD", "OMR", "TND"}, code)
}

// HasNoCents reports whether prices in a currency are whole.
func HasNoCents(code string) bool {
	return slices.Contains([]string{"CLP", "COP", "HUF", "IDR", "ISK", "JPY", "KRW", "VND"}, code)
}

// maxSign is the size of the longest sign.
const maxSign = len("рублей")

// SignBefore returns the currency sign that text ends with, and where it begins.
func SignBefore(text string) (sign string, at int) {
	text = strings.TrimSuffix(trimGapRight(text), ".")
	for at = max(0, len(text)-maxSign); at < len(text); at++ {
		if sign = text[at:]; Currencies(sign) != "" && !joins(text[:at], sign) {
			return sign, at
		}
	}
	return "", 0
}

// SignAfter returns the currency sign that text begins with, and where it ends.
func SignAfter(text string) (sign string, end int) {
	rest := trimGapLeft(text)
	for size := min(len(rest), maxSign); size > 0; size-- {
		if sign = rest[:size]; Currencies(sign) != "" && !joins(sign, rest[size:]) {
			return sign, len(text) - len(rest) + size
		}
	}
	return "", 0
}

// Gaps may stand between a number and its sign. \x02 is the seam between two elements.
const Gaps = " \u00a0\u202f\u2009\x02"

func trimGapLeft(text string) string  { return strings.TrimLeft(text, Gaps) }
func trimGapRight(text string) string { return strings.TrimRight(text, Gaps) }

// isLetter leaves out the scripts that have no case, since most of them set no space between words.
func isLetter(c rune) bool { return unicode.IsLower(c) || unicode.IsUpper(c) }

// joins reports whether two texts meet within a word.
func joins(before, after string) bool {
	return isLetter(lastRune(before)) && isLetter(firstRune(after))
}

func firstRune(text string) rune {
	c, _ := utf8.DecodeRuneInString(text)
	return c
}

func lastRune(text string) rune {
	c, _ := utf8.DecodeLastRuneInString(text)
	return c
}
