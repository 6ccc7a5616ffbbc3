package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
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

func (k key) sign(header http.Header, id string, at time.Time, payload string) error {
	signer, err := standardwebhooks.NewWebhookRaw(k)
	if err != nil {
		return err
	}
	signature, err := signer.Sign(id, at, []byte(payload))
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(at.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return err
}
