// Package numfmt shows a number as a spreadsheet's format code does. What depends on the viewer's
// locale is shown in English, with a decimal point, and with the year first in a short date.
package numfmt

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxCode is Excel's own limit, of 255 characters, in bytes.
const maxCode = 1024

// Format is a parsed code. Its zero value is "General".
type Format struct{ sections []section }

// section is the part of a code for one range of numbers.
type section struct {
	tokens []token
	// comparison and bound are a condition such as "[>=100]".
	comparison string
	bound      float64
	isDate     bool
}

// token is text to be shown as it is, or else a code in lower case.
type token struct {
	text      string
	isLiteral bool
}

var (
	tokenPattern = regexp.MustCompile(`(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.`)
	condition    = regexp.MustCompile(`^\[([<>=]{1,2})(-?[\d.]+)\]$`)
	datePart     = regexp.MustCompile(`^(?:[ymdhs]+|\[(?:h+|m+|s+)\]|am/pm|a/p)$`)

	builtIn = map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
		5: "#,##0;(#,##0)", 6: "#,##0;(#,##0)", 7: "#,##0.00;(#,##0.00)", 8: "#,##0.00;(#,##0.00)",
		15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
		22: "yyyy-mm-dd h:mm", 32: "h:mm", 33: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
		37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: "#,##0;(#,##0);-", 42: "#,##0;(#,##0);-", 43: "#,##0.00;(#,##0.00);-", 44: "#,##0.00;(#,##0.00);-",
	}
)

// BuiltIn returns the code that a workbook means by a number alone.
func BuiltIn(id int) string {
	if builtIn[id] == "" && (id == 14 || id >= 27 && id <= 36 || id >= 50 && id <= 58) {
		return "yyyy-mm-dd"
	}
	return builtIn[id]
}

// Parse reads a code such as "#,##0.00;[Red]-#,##0.00". It takes any text.
func Parse(code string) *Format {
	if code == "" || len(code) > maxCode {
		return &Format{}
	}
	sections := []section{{}}
	for _, text := range tokenPattern.FindAllString(code, -1) {
		if text == ";" {
			sections = append(sections, section{})
		} else {
			sections[len(sections)-1].add(text)
		}
	}
	// A section with "@" is for text.
	return &Format{slices.DeleteFunc(sections, func(s section) bool { return s.index("@") >= 0 })}
}

func (s *section) add(text string) {
	literal := func(text string) { s.tokens = append(s.tokens, token{text, true}) }
	switch lower := strings.ToLower(text); {
	case text[0] == '"':
		literal(strings.Trim(text, `"`))
	case text[0] == '\\':
		literal(text[1:])
	case text[0] == '_', text[0] == '*': // padding
	case datePart.MatchString(lower):
		s.tokens, s.isDate = append(s.tokens, token{text: lower}), true
	case strings.HasPrefix(text, "[$"):
		currency, _, _ := strings.Cut(strings.TrimSuffix(text[2:], "]"), "-")
		literal(currency)
	case text[0] == '[': // a colour, unless it is a condition
		if found := condition.FindStringSubmatch(text); found != nil {
			s.comparison = found[1]
			s.bound, _ = strconv.ParseFloat(found[2], 64)
		}
	case lower == "general", lower == "e+", lower == "e-", len(text) == 1 && strings.ContainsAny(text, "0#?.,%/@"):
		s.tokens = append(s.tokens, token{text: lower})
	default:
		literal(text)
	}
}

func (s *section) index(codes ...string) int {
	return slices.IndexFunc(s.tokens, func(t token) bool { return !t.isLiteral && slices.Contains(codes, t.text) })
}

func (s *section) admits(value float64) bool {
	return strings.Contains(s.comparison, "<") && value < s.bound || strings.Contains(s.comparison, ">") && value > s.bound ||
		strings.Contains(s.comparison, "=") && value == s.bound
}

// Show returns the value as a cell shows it. from1904 says that the workbook counts its days from that year.
func (f *Format) Show(value float64, from1904 bool) string {
	s, signed := f.sectionFor(value)
	switch {
	case s == nil, math.IsNaN(value), math.Abs(value) > 1e100, s.isDate && math.Abs(value) > lastDay:
		return general(value)
	case s.isDate:
		return strings.TrimSpace(s.date(value, from1904))
	}
	shown := strings.TrimSpace(s.number(math.Abs(value)))
	if signed && value < 0 && strings.ContainsAny(shown, "123456789") {
		return "-" + shown
	}
	return shown
}

// sectionFor also reports whether the section leaves the minus sign to its caller.
func (f *Format) sectionFor(value float64) (_ *section, signed bool) {
	switch n := len(f.sections); {
	case n == 0:
		return nil, true
	case f.sections[0].comparison != "":
		for i := range f.sections {
			if s := &f.sections[i]; s.comparison == "" || s.admits(value) {
				return s, !slices.ContainsFunc(s.tokens, func(t token) bool { return t.text == "-" || t.text == "(" })
			}
		}
		return nil, true
	case value < 0 && n > 1:
		return &f.sections[1], false
	case value == 0 && n > 2:
		return &f.sections[2], false
	}
	return &f.sections[0], true
}

// general keeps the 15 digits that a spreadsheet does, so that 0.1+0.2 is 0.3.
func general(value float64) string {
	if size := math.Abs(value); size < 1e-9 || size >= 1e15 {
		return strconv.FormatFloat(value, 'G', 15, 64)
	}
	return strconv.FormatFloat(significant(value), 'f', -1, 64)
}

func significant(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	return value
}
