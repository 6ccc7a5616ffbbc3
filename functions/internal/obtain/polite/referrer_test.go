package polite

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/weburl"
)

func TestEachHopIsToldNoMoreThanTheLast(t *testing.T) {
	t.Parallel()
	const page = "https://shop.test/hats?size=2"
	referrer := weburl.MustParse(page)
	for _, hop := range [][2]string{
		{"https://shop.test/hat", page},
		{"https://shop.test:8443/hat", "https://shop.test/"},
		{"https://shop.test/back", "https://shop.test/"},
		{"http://shop.test/plain", ""},
		{"https://shop.test/again", ""},
	} {
		referrer = referrerFor(referrer, weburl.MustParse(hop[0]))
		assert.Equal(t, hop[1], referrer.String(), hop[0])
	}
}

func TestAKeyInAnAddressIsRecognised(t *testing.T) {
	t.Parallel()
	for target, want := range map[string]bool{
		"/a?page=2&api%5Fkey=x": true, "/a;jsessionid=4F2A19": true, "/a?password=": true, "/keys/token?page=2&author=ann": false,
	} {
		assert.Equal(t, want, carriesCredential(weburl.MustParse("https://shop.test"+target)), target)
	}
}
