package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/keylock"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/doctext"
)

const (
	// unreadable is the reason when the fault is not the file's.
	unreadable = "read_failed"
	// copiesAtOnce bounds the files on the local disk.
	copiesAtOnce = 3
	// timeToRecord is kept back from a task's deadline, so that a slow file does not fail its page.
	timeToRecord = 2 * time.Second
)

// TextStore keeps texts by tenant and content. A frontier.Work is one.
type TextStore interface {
	DocumentText(ctx context.Context, plan *frontier.Plan, sha256 string, whole bool) (*frontier.DocumentText, error)
	SaveDocumentText(ctx context.Context, plan *frontier.Plan, d *frontier.Document, t *frontier.DocumentText, masked bool) error
}

// Secrets are a job's.
type Secrets interface {
	HasSecrets() bool
	Mask(text string) string
}

// Texts gives stored documents their text, and reads each content once. It is safe for concurrent use.
type Texts struct {
	store   TextStore
	archive archive.Archive
	read    func(ctx context.Context, file io.ReaderAt, size int64) (doctext.Text, error)
	copies  *semaphore.Weighted
	busy    keylock.Locks
}

// NewTexts returns a Texts that reads with reader.
func NewTexts(store TextStore, archive archive.Archive, reader *doctext.Reader) *Texts {
	return &Texts{store: store, archive: archive, read: reader.Read, copies: semaphore.NewWeighted(copiesAtOnce)}
}

// Of returns the text of a stored document with the job's secrets masked, or why it has none. Plain and
// Markdown may be left out unless whole is set. An error is a fault of Trawl's services, and gives the task back.
func (t *Texts) Of(ctx context.Context, plan *frontier.Plan, secrets Secrets, d *frontier.Document, whole bool) (*frontier.DocumentText, error) {
	whole = whole || secrets.HasSecrets()
	text, err := t.store.DocumentText(ctx, plan, d.SHA256, whole)
	if text == nil && err == nil {
		text, err = t.first(ctx, plan, secrets, d)
	}
	if err != nil {
		return nil, err
	}
	if mask(secrets, text) { // the job that read it did not know these
		err = t.store.SaveDocumentText(ctx, plan, d, text, true)
	}
	return text, err
}

// first reads and keeps a text, unless another task is doing so.
func (t *Texts) first(ctx context.Context, plan *frontier.Plan, secrets Secrets, d *frontier.Document) (*frontier.DocumentText, error) {
	reading := ctx
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		reading, cancel = context.WithDeadline(ctx, deadline.Add(-timeToRecord))
		defer cancel()
	}
	// This is not kept, since another task may have more time.
	late := &frontier.DocumentText{Reason: string(doctext.TooSlow), Detail: "its page's time ran out before the file was read", Passing: true}
	unlock, err := t.busy.Lock(reading, [2]any{plan.TenantID, d.SHA256})
	if err != nil {
		return late, ctx.Err()
	}
	defer unlock()
	if text, err := t.store.DocumentText(ctx, plan, d.SHA256, true); text != nil || err != nil {
		return text, err
	}
	text, err := t.fromArchive(reading, d)
	if err != nil && reading.Err() != nil {
		return late, ctx.Err()
	} else if err != nil {
		return nil, err
	}
	masked := mask(secrets, text)
	if err := t.store.SaveDocumentText(ctx, plan, d, text, masked); err != nil {
		return nil, err
	}
	return text, nil
}

// fromArchive reads a copy on the local disk: readers seek, and a file may be larger than a function's memory allows.
func (t *Texts) fromArchive(ctx context.Context, d *frontier.Document) (*frontier.DocumentText, error) {
	if err := t.copies.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer t.copies.Release(1)
	stored, err := t.archive.ReadRange(ctx, d.StorageURI, 0, d.SizeBytes)
	if errors.Is(err, archive.ErrNotFound) || errors.Is(err, io.ErrUnexpectedEOF) {
		return notRead(err), nil
	} else if err != nil {
		return nil, fmt.Errorf("read from the archive: %w", err)
	}
	defer stored.Close()
	file, err := os.CreateTemp("", "trawl-document-*")
	if err != nil {
		return notRead(err), nil
	}
	defer file.Close()
	_ = os.Remove(file.Name()) // at once, so that a killed process leaves nothing

	var text doctext.Text
	if _, err = io.Copy(file, stored); err == nil {
		text, err = t.read(ctx, file, d.SizeBytes)
	}
	if verdict, ok := errors.AsType[*doctext.Error](err); ok {
		return &frontier.DocumentText{Reason: string(verdict.Reason), Detail: verdict.Message, Passing: verdict.Reason == doctext.TooSlow}, nil
	} else if err != nil {
		return notRead(err), ctx.Err()
	}
	return &frontier.DocumentText{Title: text.Title, Plain: text.Plain, Markdown: text.Markdown, Size: len(text.Plain)}, nil
}

func notRead(cause error) *frontier.DocumentText {
	return &frontier.DocumentText{Reason: unreadable, Detail: "the file could not be read this time: " + cause.Error(), Passing: true}
}

// mask reports whether the text held a secret.
func mask(secrets Secrets, t *frontier.DocumentText) bool {
	title, plain, markdown := secrets.Mask(t.Title), secrets.Mask(t.Plain), secrets.Mask(t.Markdown)
	if title == t.Title && plain == t.Plain && markdown == t.Markdown {
		return false
	} else if plain != t.Plain {
		markdown = plain // Markdown's escapes could keep a secret from being found there
	}
	t.Title, t.Plain, t.Markdown, t.Size = title, plain, markdown, len(plain)
	return true
}
