package outline

import "strings"

// A figure is measured as the same few bytes whatever its value, so that a new price or count
// changes no line's score, and so no page's choice of lines.
const figureSize = 2

func isDigit(c byte) bool { return c-'0' < 10 }

// figureEnd returns where the figure that starts at i ends. It may hold points and commas.
func figureEnd(text string, i int) int {
	for i < len(text) && (isDigit(text[i]) || (text[i] == '.' || text[i] == ',') && i+1 < len(text) && isDigit(text[i+1])) {
		i++
	}
	return i
}

// measure returns the size of a text, and how many points and commas are within its figures.
func measure(text string) (size, separators int32) {
	n := len(text)
	for i := 0; i < len(text); i++ {
		if isDigit(text[i]) {
			end := figureEnd(text, i)
			for n += figureSize - (end - i); i < end; i++ {
				separators += int32(flag(!isDigit(text[i])))
			}
		}
	}
	return int32(n), separators
}

// opening describes the first bytes of a line.
type opening struct {
	// figures and capitals are shares.
	figures, capitals uint8
	// sign is signBits that lines share if they differ only in their figures.
	sign uint16
}

const signBits = 11

func openingOf(text string, size int32) opening {
	var n, figures, capitals int32
	hash := uint32(size)
	for i := 0; i < len(text) && n < 32; n++ {
		c := text[i]
		if i++; isDigit(c) {
			c, i, figures = '0', figureEnd(text, i-1), figures+1
		}
		capitals += int32(flag(c-'A' < 26))
		hash = hash*31 + uint32(c)
	}
	return opening{share(figures, n), share(capitals, n), uint16(hash * 0x9e3779b1 >> (32 - signBits))}
}

// stops returns how much punctuation a line has.
func (p *Page) stops(l *Line) uint8 {
	if l.size <= label {
		return 0
	}
	text := p.text(l)
	n := strings.Count(text, ",") + strings.Count(text, ".") - int(l.separators)
	if n <= 0 {
		n = strings.Count(text, "。") + strings.Count(text, "、") + strings.Count(text, "，")
	}
	return amount(int32(n))
}

// How a line can end, from least to most like prose.
const (
	cutShort uint8 = iota
	noStop
	colon
	exclaimed
	fullStop
)

func ending(text string) uint8 {
	switch last := text[len(text)-1]; {
	case last == '.' && strings.HasSuffix(text, "..."), last == ']':
		return cutShort
	case last == ':':
		return colon
	case last == '?', last == '!':
		return exclaimed
	case last == '.', last == '"':
		return fullStop
	case last >= 0x80:
		switch text[max(len(text)-3, 0):] {
		case "…":
			return cutShort
		case "：":
			return colon
		case "？", "！":
			return exclaimed
		case "。", "”", "」", "।":
			return fullStop
		}
	}
	return noStop
}
