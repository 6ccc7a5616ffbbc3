package mend

import (
	"context"

	"github.com/trawl/trawl/controlplane/internal/learn/sample"
)

// Verify checks a config's text as if it were the repair that was found.
func Verify(ctx context.Context, site sample.Site, req Request, text string) error {
	w := newWalk(site, req)
	if err := w.run(ctx); err != nil {
		return err
	}
	return w.verify(&Result{Config: text})
}
