package setcookie_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/setcookie"
)

func TestACookieGoesBackAsItWasSet(t *testing.T) {
	t.Parallel()
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", `"`, `\`, "[0]", "{", ",", "b c", "é", "\xe9", "%22"}), 1, 6)
	rapid.Check(t, func(t *rapid.T) {
		pair := strings.Join(text.Draw(t, "name"), "")
		for range rapid.IntRange(0, 2).Draw(t, "equals") {
			pair += "=" + strings.Join(text.Draw(t, "value"), "")
		}
		c, ok := setcookie.Parse(pair + " ; Path=/shop; Secure")
		require.True(t, ok)
		require.Equal(t, []any{pair, "/shop", true}, []any{setcookie.Pair(c), c.Path, c.Secure})
	})
}

func TestWhatBrowsersIgnoreIsIgnored(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"", "=", "; Path=/", "=sid=1", "__Host-sid", "a=b\r\nHost: other", "a\x00=b", "a=b\x7f"} {
		_, ok := setcookie.Parse(line)
		assert.False(t, ok, "%q", line)
	}
}

func TestOldFormsOfExpiresAreRead(t *testing.T) {
	t.Parallel()
	for _, date := range []string{
		"Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994", "6 Nov 1994 08:49:37", "Sun, 6 Nov 1994 08:49:37 +0000", "Sun Nov 06 1994 08:49:37 GMT+0000 (UTC)",
	} {
		c, _ := setcookie.Parse("a=b; Expires=" + date)
		assert.Equal(t, time.Date(1994, 11, 6, 8, 49, 37, 0, time.UTC), c.Expires, date)
	}
	c, _ := setcookie.Parse("a=b; Expires=Session")
	assert.Zero(t, c.Expires)
}
