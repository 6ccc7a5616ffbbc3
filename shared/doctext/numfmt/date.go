package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// lastDay is 31 December 9999.
const lastDay = 2958466

var layouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "s": "5", "ss": "05",
}

func (s *section) date(days float64, from1904 bool) string {
	var shown strings.Builder
	isSpan := slices.ContainsFunc(s.tokens, func(t token) bool { return !t.isLiteral && t.text[0] == '[' })
	if isSpan && days < 0 {
		shown.WriteByte('-')
		days = -days
	}
	step := 1000.0
	if s.index("0") >= 0 {
		step = 1000 / math.Pow10(min(countDigits(s.tokens), 3))
	}
	milliseconds := int64(math.Round(days*86400e3/step) * step)
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days >= 1 && days < 60 { // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	at := time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC()
	decimals := at.Format(".000")[1:]
	for i, t := range s.tokens {
		switch code := t.text[:min(len(t.text), 4)]; {
		case t.isLiteral:
			shown.WriteString(t.text)
		case code[0] == '[':
			unit := map[byte]int64{'h': 3600e3, 'm': 60e3, 's': 1e3}[code[1]]
			fmt.Fprintf(&shown, "%0*d", len(t.text)-2, milliseconds/unit)
		case code[0] == 'h' && s.index("am/pm", "a/p") >= 0:
			fmt.Fprintf(&shown, "%0*d", min(len(code), 2), (at.Hour()+11)%12+1)
		case code[0] == 'h':
			fmt.Fprintf(&shown, "%0*d", min(len(code), 2), at.Hour())
		case (code == "m" || code == "mm") && s.isMinute(i):
			fmt.Fprintf(&shown, "%0*d", len(code), at.Minute())
		case code == "0" && decimals != "":
			shown.WriteByte(decimals[0])
			decimals = decimals[1:]
		case code == "a/p":
			shown.WriteString(at.Format("PM")[:1])
		case t.text == "mmmmm":
			shown.WriteString(at.Format("Jan")[:1])
		case t.text == "am/pm":
			shown.WriteString(at.Format("PM"))
		case layouts[code] != "":
			shown.WriteString(at.Format(layouts[code]))
		default:
			shown.WriteString(t.text)
		}
	}
	return shown.String()
}

// isMinute holds for an "m" that follows hours or comes before seconds. Any other is a month.
func (s *section) isMinute(at int) bool {
	neighbour := func(step int) byte {
		for i := at + step; i >= 0 && i < len(s.tokens); i += step {
			if t := s.tokens[i]; !t.isLiteral && strings.ContainsAny(t.text, "ymdhs") {
				return strings.TrimPrefix(t.text, "[")[0]
			}
		}
		return 0
	}
	return neighbour(-1) == 'h' || neighbour(1) == 's'
}
