package secretshape_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/secretshape"
)

func TestShapes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		is      func(string) bool
		yes, no string
	}{
		"secret":  {secretshape.NamesSecret, "API_KEY X-Api-Key apikey accessToken PIN DB_PASS Authorization sessionid", "KEYWORD AUTHOR SHIPPING AUTH_USER CURRENCY_CODE LANG"},
		"user":    {secretshape.NamesUser, "USER username SHOP_LOGIN X-User", "USER_KEY User-Agent"},
		"session": {secretshape.NamesSession, "PHPSESSID sessionid connect.sid csrftoken wordpress_logged_in_ab12", "currency author sidebar"},
		"word":    {secretshape.IsWord, "library Library EUR strengths München 東京", "k9Z2 xkqz aBcDe s3cret john.smith correcthorsebattery"},
		"random": {secretshape.IsRandom, "9f86d081884c7d65 1798764225 GA1.2.1234567890.1798764225 123e4567-e89b-12d3-a456-426614174000 dGhpcyBpcyBhbiBpZA==",
			"EUR de-DE 2027-01-01 Netherlands America/New_York 10115 cur=EUR&t=1798764225 %7B%22lang%22%3A%22de%22%2C%22id%22%3A1798764225%7D"},
	} {
		for value := range strings.FieldsSeq(c.yes) {
			assert.True(t, c.is(value), "%s: %s", name, value)
		}
		for value := range strings.FieldsSeq(c.no) {
			assert.False(t, c.is(value), "%s: %s", name, value)
		}
	}
}
