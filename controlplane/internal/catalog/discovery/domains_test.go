package discovery

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/weburl"
)

func TestADomainCoversItsSubdomainsAndNoLookalike(t *testing.T) {
	listed := append(append([]string{"Shop.example", "host.example:8080"}, socialSites...), commonGround...)
	for link, want := range map[string]bool{
		"https://m.facebook.com/acme": true, "https://www.amazon.co.uk/dp/1": true, "https://eu.shop.example:8443/": true, "http://host.example:8080/": true,
		"https://box.com/": false, "https://amazon.tours.example/": false, "https://myshop.example/x.com": false, "http://host.example/": false,
	} {
		u, err := weburl.Parse(link)
		require.NoError(t, err)
		assert.Equal(t, want, isUnder(u, listed), link)
	}
}
