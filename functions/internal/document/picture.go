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
	uri, err := s.Archive.Put(ctx, runner.ObjectName(plan)+".png", png)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(png)
	return s.Frontier.SaveDocument(ctx, plan, frontier.Document{
		URL: fmt.Sprintf("%s#screenshot-%d", task.URL, task.ID), Name: filetype.Clean(name), ContentType: "image/png",
		SizeBytes: int64(len(png)), SHA256: hex.EncodeToString(sum[:]), StorageURI: uri, CheckedAt: time.Now(),
	})
}
