package secrets

import (
	"crypto/hkdf"
	"crypto/sha256"
)

// StampKey returns the key for hashes of what may hold ENV values, so that the database alone gives
// no way to test a guess at one.
func (s *Store) StampKey() []byte {
	key, _ := hkdf.Key(sha256.New, []byte(s.secret), nil, "trawl stamp v1", 32) // fails only on a size that is wrong
	return key
}
