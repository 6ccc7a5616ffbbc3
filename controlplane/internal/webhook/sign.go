package webhook

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strconv"
	"time"
)

// key signs one webhook's requests, by the symmetric scheme of https://www.standardwebhooks.com.
type key []byte

func newKey() key {
	k := make(key, 32)
	_, _ = rand.Read(k) // which never fails
	return k
}

// secret is the key as its tenant is shown it.
func (k key) secret() string { return "whsec_" + base64.StdEncoding.EncodeToString(k) }

func (k key) sign(header http.Header, id string, at time.Time, payload string) {
	timestamp := strconv.FormatInt(at.Unix(), 10)
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(id + "." + timestamp + "." + payload))
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}
