package pgtable

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"

	"github.com/trawl/trawl/shared/config"
)

// reserved matches the names of Trawl's columns and of Postgres's own, and what they are escaped to.
var reserved = regexp.MustCompile(`^(metadata_)*(_key|_source|_unfit|first_seen|last_changed|gone_at|tableoid|xmin|xmax|cmin|cmax|ctid)$`)

// columnName depends on the field's name alone, so a field finds its column whatever others come and go.
func columnName(field string) string {
	name := field
	if reserved.MatchString(name) {
		name = "metadata_" + name
	}
	if name != "" && len(name) <= config.MaxSQLName && !strings.ContainsFunc(name, unicode.IsControl) {
		return name
	}
	sum := sha256.Sum256([]byte(field))
	suffix := fmt.Sprintf("_%x", sum[:4])
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '_'
		}
		return r
	}, name)
	return strings.ToValidUTF8(name[:min(len(name), config.MaxSQLName-len(suffix))], "") + suffix
}

func quote(parts ...string) string { return pgx.Identifier(parts).Sanitize() }
