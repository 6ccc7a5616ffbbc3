package config

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/fault"
)

// Sink is a Postgres table that is kept equal to a stored website's rows.
type Sink struct {
	URL   string `json:"url" required:"true" refs:"job"`
	Table string `json:"table" required:"true"`
}

// MaxSQLName is how many bytes of a name Postgres keeps.
const MaxSQLName = 63

var oneEnvValue = regexp.MustCompile(`^\$\{ENV\.([A-Za-z_]\w*)\}$`)

// Variable returns the name of the ENV value that has the address.
func (s *Sink) Variable() string {
	if match := oneEnvValue.FindStringSubmatch(s.URL); match != nil {
		return match[1]
	}
	return ""
}

// expand refuses a bare address without quoting it, as the usual fault would.
func (*Sink) expand(value any, path string, faults *fault.List) any {
	if _, isText := value.(string); isText {
		faults.Add(path, "must be an object, like {url: \"${ENV.SHOP_DB}\", table: products}")
		return nil
	}
	return value
}

// validate never quotes the URL, which may hold a password.
func (s *Sink) validate(faults *fault.List) {
	if s.URL != "" && s.Variable() == "" {
		faults.Add("url", "must be one ENV value, like ${ENV.SHOP_DB}, since a config is no secret; store the address in the console's Settings, or with `trawl env set SHOP_DB`")
	}
	if s.Table != "" {
		_, err := SplitTable(s.Table)
		report(faults, "table", err)
	}
}

// SplitTable returns the parts of TABLE or SCHEMA.TABLE, as they are written.
func SplitTable(name string) ([]string, error) {
	parts := strings.Split(name, ".")
	for _, part := range parts {
		switch {
		case part == "" || len(parts) > 2:
			return nil, errors.New("must be TABLE or SCHEMA.TABLE")
		case len(part) > MaxSQLName:
			return nil, errors.New("has a name of more than 63 bytes, which Postgres would cut short")
		case strings.ContainsFunc(part, unicode.IsControl) || !utf8.ValidString(part):
			return nil, errors.New("must be one line of text")
		}
	}
	if strings.HasPrefix(name, "pg_") {
		return nil, errors.New("must not start with pg_, which Postgres keeps for itself")
	}
	return parts, nil
}
