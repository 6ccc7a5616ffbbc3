package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/trawl/trawl/shared/netfault"
	"github.com/trawl/trawl/shared/netguard"
	"github.com/trawl/trawl/shared/retryafter"
	"github.com/trawl/trawl/shared/version"
	"github.com/trawl/trawl/shared/weburl"
)

// timeout is how long an endpoint has to answer.
const timeout = 15 * time.Second

// answer is what came of one attempt.
type answer struct {
	status int
	// fault is empty for a success. It holds neither the URL's path, which may be a secret, nor
	// anything that the endpoint wrote.
	fault      string
	retryAfter time.Duration
}

// newClient uses no proxy and follows no redirect, either of which would lead past the guard's check.
func newClient(dialer *netguard.Dialer) *http.Client {
	return &http.Client{
		Transport:     &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: netfault.MaxHeaderBytes},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (s *Service) post(ctx context.Context, hook Webhook, d Delivery) answer {
	opened, err := s.Secrets.Open(hook.Tenant, secretName(hook.ID), hook.Sealed)
	if err != nil {
		return answer{fault: "the server cannot open the webhook's secret; give it the TRAWL_SECRET_KEY that the webhook was created under"}
	}
	target, err := weburl.Parse(hook.URL)
	if err != nil {
		return answer{fault: "the webhook's URL cannot be read; create it again"}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, "", strings.NewReader(d.Payload)) // its method and URL are fixed
	req.URL = target.NetURL()
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "trawl/"+version.Number)
	if err := key(opened).sign(req.Header, d.ID.String(), time.Now(), d.Payload); err != nil {
		return answer{fault: "the request cannot be signed: " + err.Error()}
	}

	res, err := s.client.Do(req)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return answer{fault: fmt.Sprintf("%s did not answer within %v", target.Host(), timeout)}
	case errors.As(err, new(*tls.CertificateVerificationError)): // netfault would advise a website's settings
		return answer{fault: fmt.Sprintf("the certificate of %s is not one that this server trusts for that name", target.Host())}
	case err != nil:
		return answer{fault: netfault.Explain(target.Host(), err).Error()}
	}
	defer res.Body.Close()
	return judge(res)
}

func judge(res *http.Response) answer {
	a := answer{status: res.StatusCode}
	switch {
	case a.status/100 == 2:
	case a.status/100 == 3:
		a.fault = fmt.Sprintf("the endpoint answered %d, and redirects are not followed; register the URL that it leads to", a.status)
	case a.status == http.StatusGone:
		a.fault = goneFault
	default:
		a.fault = fmt.Sprintf("the endpoint answered %d", a.status)
	}
	a.retryAfter, _ = retryafter.Read(res.Header, time.Now())
	return a
}
