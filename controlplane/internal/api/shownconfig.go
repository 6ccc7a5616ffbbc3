package api

import (
	"context"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/website"
)

// shownConfig is a website's config as one caller may see it.
type shownConfig struct{ baseURL, value, text string }

// configShown keeps from a read key the credentials that are written in a config.
func configShown(ctx context.Context, baseURL, value, text string) shownConfig {
	if callerOf(ctx).Scope < auth.Write {
		baseURL = website.MaskedURL(baseURL)
		value, text = website.Masked(value, text)
	}
	return shownConfig{baseURL, value, text}
}
