package polite

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/setcookie"
)

func TestNoSessionOutlastsItsJob(t *testing.T) {
	t.Parallel()
	const id, dated = "=9f8c2b7a41d0e6f3", "; Expires=Fri, 01 Jan 2100 00:00:00 GMT"
	// Whether each lasts with no credentials, and with them.
	for line, want := range map[string][2]bool{
		"of_age=yes":              {true, true},
		"accepted_cookie=1":       {true, false},
		"member=alice":            {true, false},
		"role=editor" + dated:     {true, false},
		"age_gate_remember=1":     {true, true},
		"visit" + id + dated:      {true, false},
		"ageToken" + id + dated:   {true, false},
		"consent" + id:            {true, false},
		"visit" + id:              {},
		"age_session" + id:        {},
		"PHPSESSID" + id + dated:  {},
		"page_token" + id + dated: {},
		"access_key" + id + dated: {},
		"remember_me=ann" + dated: {},
		"logged_in=true" + dated:  {},
	} {
		cookie, _ := setcookie.Parse(line)
		assert.Equal(t, want, [2]bool{mayLast(cookie, false), mayLast(cookie, true)}, line)
	}
}
