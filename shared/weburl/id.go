package weburl

import (
	"crypto/sha256"
	"encoding/hex"
)

// ID returns the url_id that page_latest and the warehouse know a page by: the first 128 bits of the
// SHA-256 of Canonical, as 32 hex digits. Any database can work it out from a canonical URL.
func (u URL) ID() string {
	sum := sha256.Sum256([]byte(u.Canonical()))
	return hex.EncodeToString(sum[:16])
}
