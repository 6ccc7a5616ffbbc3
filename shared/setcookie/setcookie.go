// Package setcookie reads a Set-Cookie header as browsers do (RFC 6265bis). net/http drops a cookie
// whose name or value has quotes, brackets, backslashes or other than ASCII.
package setcookie

import (
	"net/http"
	"strings"
	"time"
)

// oldDates are the forms of Expires that browsers read and net/http does not, less the weekday, and with spaces for dashes.
var oldDates = []string{"2 Jan 2006 15:04:05", "2 Jan 06 15:04:05", "2 January 2006 15:04:05", "Jan 2 15:04:05 2006", "Jan 2 2006 15:04:05"}

// Parse reports false for a line that browsers ignore. The cookie's name may be empty.
func Parse(line string) (*http.Cookie, bool) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	name, value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
	if strings.ContainsFunc(name+value, isControl) || name == "" && !standsAlone(value) {
		return nil, false
	}
	c, err := http.ParseSetCookie("x=;" + attributes)
	if err != nil {
		return nil, false
	}
	c.Name, c.Value, c.Raw = name, value, line
	if len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"' {
		c.Value, c.Quoted = value[1:len(value)-1], true
	}
	if c.Expires.IsZero() && c.RawExpires != "" {
		c.Expires = parseOldDate(c.RawExpires)
	}
	return c, true
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

// standsAlone reports whether a value with no name could not be taken for another cookie.
func standsAlone(value string) bool {
	lower := strings.ToLower(value)
	return value != "" && !strings.Contains(value, "=") && !strings.HasPrefix(lower, "__host-") && !strings.HasPrefix(lower, "__secure-")
}

// parseOldDate takes any zone for UTC. It returns zero for what is no date.
func parseOldDate(text string) time.Time {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '-' || r == ',' })
	for start := 0; start <= 1 && start+4 <= len(words); start++ {
		for _, layout := range oldDates {
			if date, err := time.Parse(layout, strings.Join(words[start:start+4], " ")); err == nil {
				return date
			}
		}
	}
	return time.Time{}
}

// Value returns a cookie's value as the site wrote it.
func Value(c *http.Cookie) string {
	if c.Quoted {
		return `"` + c.Value + `"`
	}
	return c.Value
}

// Pair returns a cookie as it goes in a Cookie header.
func Pair(c *http.Cookie) string {
	if c.Name == "" {
		return Value(c)
	}
	return c.Name + "=" + Value(c)
}
