// Package pushtest stands in for the side of Pub/Sub that signs and wraps a push, with keys of the test's own.
package pushtest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"
)

// What a good token names.
const (
	Audience = "trawl-function"
	Account  = "pusher@trawl.example"
	keyID    = "the-key"
)

// Signer has a key, and serves its public half on loopback.
type Signer struct {
	// Env holds the variables that make a function trust this signer.
	Env map[string]string
	key *rsa.PrivateKey
}

// NewSigner returns a signer that lasts as long as the test.
func NewSigner(t testing.TB) *Signer {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keys := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: key.Public(), KeyID: keyID, Algorithm: "RS256", Use: "sig"}}})
	}))
	t.Cleanup(keys.Close)
	return &Signer{key: key, Env: map[string]string{
		"PUBSUB_PUSH_AUDIENCE": Audience, "PUBSUB_PUSH_ACCOUNT": Account, "PUBSUB_PUSH_JWKS_URL": keys.URL,
	}}
}

// Claims is the content of a token.
type Claims struct {
	Issuer   string `json:"iss"`
	Audience string `json:"aud"`
	Email    string `json:"email"`
	Verified bool   `json:"email_verified"`
	Expires  int64  `json:"exp"`

	jwt.Claims `json:"-"`
}

// Bearer returns an Authorization header with a good token, but for what the changes do.
func (s *Signer) Bearer(changes ...func(*Claims)) string {
	claims := Claims{Issuer: "https://accounts.google.com", Audience: Audience, Email: Account, Verified: true, Expires: time.Now().Add(time.Hour).Unix()}
	for _, change := range changes {
		change(&claims)
	}
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, claims)
	token.Header["kid"] = keyID
	text, _ := token.SignedString(s.key) // a sound key always signs
	return "Bearer " + text
}

// Envelope returns the body of a push.
func Envelope(data []byte) string {
	return fmt.Sprintf(`{"message": {"data": %q, "messageId": "1"}, "subscription": "projects/p/subscriptions/trawl-functions"}`,
		base64.StdEncoding.EncodeToString(data))
}
