package date

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// CheckFormat returns why a field's format cannot be used, or nil. A format is in strftime's notation, such as
// %d.%m.%Y. One with no % is read as a pattern such as dd/MM/yyyy, or as a layout of Go's.
func CheckFormat(format string) error {
	if format == "" {
		return nil
	}
	_, err := compileFormat(format)
	return err
}

const maxFormat = 200

var (
	fromLayout = strings.NewReplacer("2006", "%Y", "January", "%B", "Jan", "%b", "Monday", "%A", "Mon", "%a", "MST", "%Z",
		"Z07:00", "%z", "Z0700", "%z", "-07:00", "%z", "-0700", "%z", ".000000", ".%f", ".000", ".%f",
		"01", "%m", "02", "%d", "_2", "%d", "03", "%I", "04", "%M", "05", "%S", "06", "%y", "15", "%H", "PM", "%p", "pm", "%p",
		"1", "%m", "2", "%d", "3", "%I")
	patternPart  = regexp.MustCompile(`'[^']*'|[yY]+|M+|[dD]+|E+|H+|h+|m+|s+|S+|[aA]|[XZ]+|z+`)
	patternParts = map[string]string{"yyyy": "%Y", "YYYY": "%Y", "yy": "%y", "YY": "%y", "y": "%Y", "MM": "%m", "M": "%m", "MMM": "%b", "MMMM": "%B", "ddd": "%a", "dddd": "%A"}
	patternRuns  = map[byte]string{'d': "%d", 'D': "%d", 'E': "%a", 'H': "%H", 'h': "%I", 'm': "%M", 's': "%S", 'S': "%f", 'a': "%p", 'A': "%p", 'X': "%z", 'Z': "%z", 'z': "%Z"}
	shorthands   = strings.NewReplacer("%%", "%%", "%F", "%Y-%m-%d", "%D", "%m/%d/%y", "%T", "%H:%M:%S", "%R", "%H:%M", "%-", "%", "%:z", "%z")
)

// inStrftime translates the other notations.
func inStrftime(format string) string {
	switch {
	case strings.Contains(format, "%"):
		return shorthands.Replace(format)
	case strings.Contains(format, "06"):
		return fromLayout.Replace(format)
	case !strings.ContainsAny(format, "MHh"): // dd/mm/yyyy
		format = strings.ReplaceAll(format, "m", "M")
	}
	return patternPart.ReplaceAllStringFunc(format, func(part string) string {
		return cmp.Or(patternParts[part], patternRuns[part[0]], strings.Trim(part, "'"))
	})
}

// directives gives each one's expression. A group is named for the part that it holds.
var directives = map[rune]string{
	'Y': `(?P<Y>\d{4})`, 'y': `(?P<y>\d\d)`, 'm': `(?P<m>\d\d?)`, 'd': `(?P<d>\d\d?)`, 'e': ` ?(?P<d>\d\d?)`,
	'b': monthWord, 'B': monthWord, 'h': monthWord, 'a': `[\pL\pM-]+\.?`, 'A': `[\pL\pM-]+\.?`,
	'H': `(?P<H>\d\d?)`, 'I': `(?P<H>\d\d?)`, 'k': ` ?(?P<H>\d\d?)`, 'l': ` ?(?P<H>\d\d?)`, 'M': `(?P<M>\d\d)`, 'S': `(?P<S>\d\d)`, 'f': `(?P<f>\d+)`,
	'p': halfWord, 'P': halfWord, 'z': zoneWord, 'Z': zoneWord, 's': `(?P<s>-?\d+)`, '%': `%`,
}

const (
	monthWord = `(?P<b>[\pL\pM]+)\.?`
	halfWord  = `(?P<p>[ap]\.? ?m\.?)`
	zoneWord  = `(?P<z>[a-z]{0,5}[+-]\d\d?(?::?\d\d)?|[a-z]{1,5})`
)

// format is a field's format, compiled.
type format struct {
	pattern *regexp.Regexp
	// hints is for the texts that do not fit it to the letter.
	hints hints
}

// formats keeps compiled formats, since each page of a job asks for the same few.
var formats = struct {
	sync.Mutex
	bySource map[string]*format
}{bySource: map[string]*format{}}

func cachedFormat(source string) (f *format, err error) {
	const most = 256
	formats.Lock()
	defer formats.Unlock()
	if f = formats.bySource[source]; f != nil {
		return f, nil
	}
	if len(formats.bySource) == most {
		clear(formats.bySource)
	}
	if f, err = compileFormat(source); err == nil {
		formats.bySource[source] = f
	}
	return f, err
}

func compileFormat(source string) (*format, error) {
	if len(source) > maxFormat {
		return nil, fmt.Errorf("is longer than %d bytes", maxFormat)
	}
	var pattern, seen strings.Builder
	escaped := false
	for _, c := range inStrftime(source) {
		switch {
		case escaped && directives[c] == "":
			return nil, fmt.Errorf("%%%c is not known; use %%Y %%y %%m %%b %%B %%d %%a %%A %%H %%I %%M %%S %%f %%p %%z %%Z or %%s", c)
		case escaped:
			pattern.WriteString(directives[c])
			seen.WriteRune(c)
		case unicode.IsSpace(c):
			pattern.WriteString(`[\s\p{Zs}]+`)
		case c != '%':
			pattern.WriteString(regexp.QuoteMeta(string(c)))
		}
		escaped = !escaped && c == '%'
	}
	if escaped {
		return nil, errors.New("ends with a lone %")
	}
	parts := seen.String()
	year, month, day := strings.IndexAny(parts, "Yy"), strings.IndexAny(parts, "mbBh"), strings.IndexAny(parts, "de")
	f := &format{}
	switch {
	case parts == "s":
	case min(year, month, day) < 0:
		return nil, errors.New("needs a year, a month and a day, as in %d.%m.%Y")
	case year < month && month < day:
		f.hints.yearLeads = true
	case day < month:
		f.hints.order = dayFirst
	default:
		f.hints.order = monthFirst
	}
	var err error
	start := `(?:^|\D)`
	if strings.HasPrefix(pattern.String(), monthWord) {
		start = `(?:^|[^\pL\pM])`
	}
	if f.pattern, err = regexp.Compile(`(?i)` + start + `(?P<all>` + pattern.String() + `)(?:\D|$)`); err != nil {
		return nil, errors.New("is not a format such as %d.%m.%Y")
	}
	return f, nil
}

// formatted is the parts of a text that fits a format, by the names of their groups.
type formatted struct {
	parts         map[string]string
	before, after string
}

func (f *format) match(text string) (m formatted, ok bool) {
	at := f.pattern.FindStringSubmatchIndex(text)
	if at == nil {
		return m, false
	}
	m = formatted{parts: map[string]string{}, before: text[:at[2]], after: text[at[3]:]}
	for i, name := range f.pattern.SubexpNames() {
		m.parts[name] = text[at[2*i]:at[2*i+1]]
	}
	return m, m.parts["b"] == "" || monthsByName()[fold(m.parts["b"])] != nil
}

func (m formatted) number(part string) int {
	n, _ := strconv.Atoi(m.parts[part]) // a part that is absent is 0
	return n
}

// read returns the date and its time. A time that the format leaves out may still stand beside the date.
func (m formatted) read() (w written, c clock, timed bool) {
	w = written{day: day{m.number("Y") + m.number("y"), m.number("m"), m.number("d")}, names: monthsByName()[fold(m.parts["b"])], shortYear: m.parts["y"] != ""}
	rest := m.after
	if m.parts["H"] != "" {
		rest = fmt.Sprintf("%s:%02d:%02d.%s0 %s %s%s", m.parts["H"], m.number("M"), m.number("S"), m.parts["f"], m.parts["p"], m.parts["z"], rest)
	}
	if c, timed = tokenize(rest, nil, len(rest)).clockOf(&w); !timed {
		before := tokenize(m.before, nil, len(m.before))
		c, timed = before.clockBefore(len(before))
	}
	return w, c, timed
}
