package document

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/read/filetype"
	"github.com/trawl/trawl/functions/internal/runner"
)

// KeepPicture stores a PNG of a task's page. It goes by the page's URL with a fragment of its own,
// since several tasks may show one URL.
func (s *Store) KeepPicture(ctx context.Context, plan *frontier.Plan, task frontier.Task, name string, png []byte) (*frontier.Document, error) {
	sum := sha256.Sum256(png)
	stored := content{sha256: hex.EncodeToString(sum[:]), size: int64(len(png))}
	if stored.uri = s.findCopy(ctx, plan, stored); stored.uri == "" {
		var err error
		if stored.uri, err = s.Archive.Put(ctx, runner.ObjectName(plan)+".png", png); err != nil {
			return nil, err
		}
	}
	return s.Frontier.SaveDocument(ctx, plan, frontier.Document{
		URL: fmt.Sprintf("%s#screenshot-%d", task.URL, task.ID), Name: filetype.Clean(name), ContentType: "image/png",
		SizeBytes: stored.size, SHA256: stored.sha256, StorageURI: stored.uri, CheckedAt: time.Now(),
	})
}
