package weburl_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/weburl"
)

func TestTypedAddressesGetAScheme(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		" example.com/x ": "https://example.com/x", "//example.com": "https://example.com/", "example.com:443": "https://example.com/",
		"example.com:8080/x": "http://example.com:8080/x", "localhost": "http://localhost/", "wiki:3000": "http://wiki:3000/",
		"127.0.0.1": "http://127.0.0.1/", "[::1]:81/a": "http://[::1]:81/a", "[::1]": "http://[::1]/", "HTTP://wiki": "http://wiki/",
		"bücher.example/a b": "https://xn--bcher-kva.example/a%20b", "example.com/@me?u=http://a": "https://example.com/@me?u=http://a",
	} {
		u, err := weburl.ParseTyped(raw)
		require.NoError(t, err)
		assert.Equal(t, want, u.String())
	}
}

func TestSlipsAreNotTakenForAddresses(t *testing.T) {
	t.Parallel()
	for _, raw := range []string{
		"", "not a url", "foo", "htp://x", "ftp://x", "/path", "42", "1.5", "12:30", "urls.txt", "a@example.com", "mailto:a@example.com",
		"https//example.com", "http://", "http://https://example.com", "https://a.com,b.com", `C:\urls`, "https://a.com/\tb",
	} {
		_, err := weburl.ParseTyped(raw)
		assert.Error(t, err, raw)
	}
}

func TestAPasswordIsRefusedAndNeverShown(t *testing.T) {
	t.Parallel()
	for raw, credentials := range map[string]bool{
		"https://me:secret@example.com": true, "me:secret@example.com/?u=http://a": true, "https://secret@example.com": true,
		"ftp://me:secret@example.com": false, "https://me:secret/#@example.com": false,
	} {
		_, err := weburl.ParseTyped(raw)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "secret")
		if credentials {
			assert.ErrorIs(t, err, weburl.ErrCredentials)
		}
	}
}

func FuzzParseTyped(f *testing.F) {
	f.Add("example.com:8080/a")
	f.Add("http://u:p@[::1]")
	f.Fuzz(func(t *testing.T, raw string) {
		u, err := weburl.ParseTyped(raw)
		require.Equal(t, err != nil, u.IsZero())
		if err == nil {
			require.Equal(t, u, weburl.MustParse(u.String()))
		}
	})
}
