package number

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
)

// multiple is what the words after a field's number do to it. With no factor they do nothing.
type multiple struct {
	factor float64
	// lesser is what follows in Chinese, Japanese and Korean, as the 2800 of "1万2800".
	lesser *big.Rat
}

func (m multiple) apply(value string) string {
	if m.factor == 0 {
		return value
	}
	v := exact(value)
	v.Add(v.Mul(v, new(big.Rat).SetFloat64(m.factor)), m.lesser)
	places, _ := v.FloatPrec()
	return v.FloatString(places)
}

// scaleOf reads the text after n, whose currency sign may be empty.
func (r *Reader) scaleOf(text, sign string, n numeral) (multiple, error) {
	factor, end, isIdeograph := factorsAt(text)
	word := strings.Trim(text[:end], " .")
	switch {
	case factor == 0:
		return multiple{factor: letterFactor(text, sign, n), lesser: new(big.Rat)}, nil
	case sign == "" && strings.HasPrefix(text, " K"), strings.ContainsRune("²³", firstRune(text[end:])),
		word == "千" && strings.ContainsRune("米克瓦卡", firstRune(text[end:])):
		return multiple{}, nil // it is a unit
	case word == "M" && Currencies(sign) == "IDR", word == "Cr" && Currencies(sign) != "INR" && sign != "Rs",
		word == "mil" && r.speaks("en"), strings.EqualFold(word, "billion") && r.speaks("de", "fr"):
		return multiple{}, errScale
	}
	m := multiple{factor, new(big.Rat)}
	for text = text[end:]; ; {
		rest := strings.TrimPrefix(text, " ")
		size := Size(rest)
		if digits(rest) == 0 {
			return m, nil
		}
		lesser, end, _ := factorsAt(rest[size:])
		if unit, _ := SignAfter(rest[size+end:]); rest != text && (!isIdeograph || lesser >= factor || lesser == 0 && unit == "") {
			return m, nil // it is another number
		}
		part, err := parse(strings.ReplaceAll(rest[:size], ",", ""))
		// "1tr2" and "1万2" leave the rest of their digits unsaid.
		if err != nil || !isIdeograph || lesser >= factor || lesser == 0 && size < 3 {
			return multiple{}, errScale
		}
		v := exact(part.String())
		m.lesser.Add(m.lesser, v.Mul(v, new(big.Rat).SetFloat64(max(lesser, 1))))
		factor, text = lesser, rest[size+end:]
	}
}

var (
	rangeMark      = regexp.MustCompile(`^( ?[-–—~〜] ?| (?:to|bis|à) )(\p{Sc}?)\d`)
	letterThenWord = regexp.MustCompile(`^[A-Za-z] \pL`)
)

// scaleOfRange gives n the scale of the number that ends its range, as in "£20-25k" but not "$500-2k".
func (r *Reader) scaleOfRange(text, sign string, n numeral) (multiple, error) {
	m := rangeMark.FindStringSubmatch(text)
	if m == nil {
		return multiple{}, nil
	}
	text = text[len(m[0])-1:]
	after := text[Size(text):]
	upper, parseErr := parse(text[:Size(text)])
	scale, scaleErr := r.scaleOf(after, sign, upper)
	isScaled := parseErr == nil && scaleErr == nil && scale.factor > 0
	if !isScaled || n.isAmbiguous {
		return multiple{}, nil
	}
	low, high := exact(n.String()), exact(upper.String())
	switch {
	case low.Sign() == 0 || low.Cmp(high) >= 0 && !upper.isAmbiguous:
		return multiple{}, nil
	// "$5-$10k" and "$1-100k" may start as low as they say, and "£5 - 10m cable" is no range.
	case m[2] != "", upper.isAmbiguous, high.Cmp(low.Mul(low, big.NewRat(10, 1))) > 0, m[1][0] == ' ' && letterThenWord.MatchString(after):
		return multiple{}, errScale
	}
	return multiple{factor: scale.factor, lesser: new(big.Rat)}, nil
}

// factorsAt is scaleAfter for words that multiply each other, as "mil millones" and "千万" do.
func factorsAt(text string) (factor float64, end int, isIdeograph bool) {
	if factor, end, isIdeograph = scaleAfter(text); factor == 0 && strings.HasPrefix(text, "百") {
		factor, end, isIdeograph = 100, len("百"), true
	}
	if factor == 0 {
		return 0, 0, false
	}
	if next, size, _ := scaleAfter(text[end:]); next > factor {
		factor, end = factor*next, end+size
	}
	return factor, end, isIdeograph
}

// letterFactor reads the letters that are also units: "£5m" and "1.2B" are scaled, but "5m" and "512B" are not.
func letterFactor(text, sign string, n numeral) float64 {
	word := text
	if end := strings.IndexFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsNumber(c) }); end >= 0 {
		word = text[:end]
	}
	switch {
	case sign != "" && (word == "m" || word == "mn" || word == "MM"):
		return 1e6
	case sign != "" && word == "b", word == "B" && (sign != "" || n.fraction != ""):
		return 1e9
	case sign != "" && (word == "T" || word == "tn"):
		return 1e12
	}
	return 0
}
