package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"connectrpc.com/connect"
	"github.com/spf13/pflag"

	"github.com/trawl/trawl/cmd/trawl/internal/api"
	"github.com/trawl/trawl/cmd/trawl/internal/exit"
	"github.com/trawl/trawl/cmd/trawl/internal/output"
	"github.com/trawl/trawl/cmd/trawl/internal/report"
	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// filesFlag holds --files.
type filesFlag struct{ dir string }

func (f *filesFlag) addFlag(flags *pflag.FlagSet) {
	flags.StringVar(&f.dir, "files", "", "save the records' documents in `DIR`; for a new spider or list, it implies --documents")
}

func (f *filesFlag) wanted() bool { return f.dir != "" }

// check makes the folder, so that one which cannot be used is refused before a job is made.
func (f *filesFlag) check() error {
	if !f.wanted() {
		return nil
	}
	files, err := output.OpenFiles(f.dir)
	if err != nil {
		return exit.Usagef("--files %s: cannot use it as a folder: %w", f.dir, cmp.Or(errors.Unwrap(err), err))
	}
	return files.Close()
}

// needsDocuments reports whether a run of a config is to be asked for documents. Steps select their own.
func (f *filesFlag) needsDocuments(flow *config.Workflow) bool {
	return f.wanted() && len(flow.Steps) == 0
}

func (f *filesFlag) websiteNeedsDocuments(ctx context.Context, client *api.Client, id string) (bool, error) {
	if !f.wanted() {
		return false, nil
	}
	response, err := client.GetWebsite(ctx, &trawlv1.GetWebsiteRequest{Id: id})
	if err != nil {
		return false, err
	}
	var faults fault.List
	flow := config.ParseWorkflow([]byte(cmp.Or(response.GetWebsite().GetConfig(), "{}")), "config", &faults)
	return len(faults) == 0 && f.needsDocuments(flow), nil
}

// recordsOfJob writes whole records as JSON lines, whichever columns the user's own output has.
func recordsOfJob(ctx context.Context, client *api.Client, id string, where ...string) func(io.Writer) error {
	return func(w io.Writer) error {
		return client.DownloadJob(ctx, &trawlv1.ExportPagesRequest{JobId: id, Format: string(exportformat.JSONL), Where: where}, w)
	}
}

// save saves the documents of the records that export writes. One that fails does not hold up the others,
// unless the server is out of reach.
func (f *filesFlag) save(ctx context.Context, client *api.Client, console *terminal.Console, quiet bool, export func(io.Writer) error) error {
	if !f.wanted() {
		return nil
	}
	documents, err := documentsOf(export)
	if err != nil {
		return err
	}
	files, err := output.OpenFiles(f.dir)
	if err != nil {
		return err
	}
	defer files.Close()
	var saved int64
	for _, d := range documents {
		switch err := files.Save(d, func(w io.Writer) error { return client.DownloadDocument(ctx, d.ID, w) }); {
		case err == nil:
			saved++
		case ctx.Err() != nil || connect.CodeOf(err) == connect.CodeUnavailable:
			return cmp.Or(context.Cause(ctx), err)
		default:
			console.Printf("Could not save %s: %v", d.URL, api.Explain(err))
		}
	}
	if lost := int64(len(documents)) - saved; lost > 0 {
		return fmt.Errorf("--files %s: %d of %d could not be saved", f.dir, lost, len(documents))
	} else if !quiet {
		console.Lines(report.SavedFiles(saved, f.dir))
	}
	return nil
}

// documentsOf returns the stored documents of an export's records. Of those at one URL, it keeps the latest.
func documentsOf(export func(io.Writer) error) (documents []output.Document, _ error) {
	lines, w := io.Pipe()
	exported := make(chan struct{})
	go func() {
		defer close(exported)
		w.CloseWithError(export(w))
	}()
	defer func() {
		lines.Close()
		<-exported
	}()
	type place struct {
		index int
		seen  time.Time
	}
	places := map[string]place{}
	for decoder := json.NewDecoder(lines); ; {
		var record struct {
			CrawledAt time.Time         `json:"crawled_at"`
			Documents []output.Document `json:"documents"`
		}
		if err := decoder.Decode(&record); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		for _, d := range record.Documents {
			switch earlier, known := places[d.URL]; {
			case d.ID == "":
			case !known:
				places[d.URL], documents = place{len(documents), record.CrawledAt}, append(documents, d)
			case record.CrawledAt.After(earlier.seen):
				places[d.URL], documents[earlier.index] = place{earlier.index, record.CrawledAt}, d
			}
		}
	}
}
