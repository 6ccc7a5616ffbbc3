package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"

	"github.com/google/uuid"
)

// newAEAD derives a key for this one purpose, so that TRAWL_SECRET_KEY may serve others too.
func newAEAD(secret string) cipher.AEAD {
	if secret == "" {
		return nil
	}
	// These fail only on a size that is wrong, and the sizes are fixed.
	key, _ := hkdf.Key(sha256.New, []byte(secret), nil, "trawl env v1", 32)
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// Seal encrypts a value so that it opens only under this tenant and name. A secret that is kept
// elsewhere takes a name that no ENV variable can have.
func (s *Store) Seal(tenant uuid.UUID, name, value string) ([]byte, error) {
	if s.aead == nil {
		return nil, ErrNoKey
	}
	return s.aead.Seal(nil, nil, []byte(value), append(tenant[:], name...)), nil
}

// Open is the reverse of Seal.
func (s *Store) Open(tenant uuid.UUID, name string, sealed []byte) (string, error) {
	if s.aead == nil {
		return "", ErrNoKey
	}
	value, err := s.aead.Open(nil, nil, sealed, append(tenant[:], name...))
	if err != nil {
		return "", ErrWrongKey
	}
	return string(value), nil
}

// StampKey returns the key for hashes of what may hold ENV values, so that the database alone gives
// no way to test a guess at one.
func (s *Store) StampKey() []byte {
	key, _ := hkdf.Key(sha256.New, []byte(s.secret), nil, "trawl stamp v1", 32) // fails only on a size that is wrong
	return key
}
