package ledger

// Tier is a way to fetch a page.
type Tier string

// The tiers, from the cheapest up.
const (
	TierHTTP     Tier = "http"
	TierBrowser  Tier = "browser"
	TierProvider Tier = "provider"
)
