package document

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/doctext"
)

// oneText is a TextStore of a single content.
type oneText struct {
	kept atomic.Pointer[frontier.DocumentText]
}

func (s *oneText) DocumentText(context.Context, *frontier.Plan, string, bool) (*frontier.DocumentText, error) {
	if t := s.kept.Load(); t != nil {
		return new(*t), nil
	}
	return nil, nil
}

func (s *oneText) SaveDocumentText(_ context.Context, _ *frontier.Plan, _ *frontier.Document, t *frontier.DocumentText, _ bool) error {
	s.kept.Store(new(*t))
	return nil
}

type anyFile struct{ archive.Archive }

func (anyFile) ReadRange(context.Context, string, int64, int64) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader("file")), nil
}

type secret string

func (s secret) HasSecrets() bool { return s != "" }

func (s secret) Mask(text string) string {
	if s == "" {
		return text
	}
	return strings.ReplaceAll(text, string(s), "~KEY~")
}

func textsOf(read func(context.Context) (doctext.Text, error)) (func(context.Context, secret) (*frontier.DocumentText, error), *oneText) {
	store := new(oneText)
	texts := NewTexts(store, anyFile{}, new(doctext.Reader))
	texts.read = func(ctx context.Context, _ io.ReaderAt, _ int64) (doctext.Text, error) { return read(ctx) }
	return func(ctx context.Context, s secret) (*frontier.DocumentText, error) {
		return texts.Of(ctx, &frontier.Plan{}, s, &frontier.Document{SHA256: "ab", SizeBytes: 4}, true)
	}, store
}

func TestTasksThatMeetOneFileReadItOnce(t *testing.T) {
	var reads atomic.Int32
	of, _ := textsOf(func(context.Context) (doctext.Text, error) { reads.Add(1); return doctext.Text{Plain: "tea"}, nil })
	var tasks sync.WaitGroup
	for range 8 {
		tasks.Go(func() {
			if text, err := of(t.Context(), ""); assert.NoError(t, err) {
				assert.Equal(t, "tea", text.Plain)
			}
		})
	}
	tasks.Wait()
	assert.EqualValues(t, 1, reads.Load())
}

func TestOnlyAVerdictOnTheFileLasts(t *testing.T) {
	for cause, passing := range map[error]bool{
		&doctext.Error{Reason: doctext.Locked, Message: "locked"}: false,
		&doctext.Error{Reason: doctext.TooSlow, Message: "slow"}:  true,
		errors.New("no engine"):                                   true,
	} {
		of, store := textsOf(func(context.Context) (doctext.Text, error) { return doctext.Text{}, cause })
		text, err := of(t.Context(), "")
		require.NoError(t, err)
		assert.Contains(t, text.Detail, cause.Error())
		assert.Equal(t, passing, store.kept.Load().Passing, cause)
	}
}

func TestASlowFileLeavesItsTaskTimeToEnd(t *testing.T) {
	of, store := textsOf(func(ctx context.Context) (doctext.Text, error) { <-ctx.Done(); return doctext.Text{}, ctx.Err() })
	ctx, cancel := context.WithTimeout(t.Context(), timeToRecord+10*time.Millisecond)
	defer cancel()
	text, err := of(ctx, "")
	require.NoError(t, err)
	assert.EqualValues(t, doctext.TooSlow, text.Reason)
	assert.Nil(t, store.kept.Load())

	cancel()
	_, err = of(ctx, "")
	assert.ErrorIs(t, err, context.Canceled)
}

func TestASecretIsMaskedInATextThatAnotherJobRead(t *testing.T) {
	of, store := textsOf(func(context.Context) (doctext.Text, error) {
		return doctext.Text{Title: "a_b", Plain: "key a_b", Markdown: `key a\_b`}, nil
	})
	_, err := of(t.Context(), "")
	require.NoError(t, err)
	text, err := of(t.Context(), "a_b")
	require.NoError(t, err)
	assert.Equal(t, &frontier.DocumentText{Title: "~KEY~", Plain: "key ~KEY~", Markdown: "key ~KEY~", Size: 9}, text)
	assert.Equal(t, text, store.kept.Load())
}
