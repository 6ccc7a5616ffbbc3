package dom

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// maskAttr holds what a CDN took for a mail address, and replaced with a notice for its script to undo.
const maskAttr = "data-cfemail"

// Unmask decodes such an address, in which the first byte is the key to the rest. It returns "" for anything else.
func Unmask(code string) string {
	masked, err := hex.DecodeString(code)
	if err != nil || len(masked) < 2 {
		return ""
	}
	key, address := masked[0], masked[1:]
	for i := range address {
		if address[i] ^= key; address[i] < ' ' {
			return ""
		}
	}
	if !utf8.Valid(address) {
		return ""
	}
	return strings.TrimSpace(UnescapeAttr(string(address)))
}
