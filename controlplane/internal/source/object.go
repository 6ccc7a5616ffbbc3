package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/intake"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/archive"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/urllist"
)

const (
	objectPath = "source.object"
	columnPath = "source.column"
	// maxName is Cloud Storage's limit.
	maxName = 1024
)

// object is a file in the archive. It may be gzipped, so to go on in it is to read it again from its start.
type object struct {
	io.Closer
	rows    intake.Reader
	at      cursor
	version string
}

func (o *object) Next() (frontier.Row, error) {
	row, err := o.rows.Next()
	if err == nil {
		o.at.Rows++
	}
	return row, err
}

func (o *object) At() string { return o.at.String() }

// pinObject reads up to the first URL, by when the list's format and column are known.
func (r *Reader) pinObject(ctx context.Context, tenant uuid.UUID, source *config.Source) error {
	if !strings.Contains(source.Object, "://") {
		source.Object = r.Archive.URI(source.Object)
	}
	o, err := r.openObject(ctx, tenant, source)
	if err != nil {
		return err
	}
	defer o.Close()
	source.Version = o.version
	row, err := o.Next()
	for err == nil && row.Fault != "" && ctx.Err() == nil {
		row, err = o.Next()
	}
	if outage, ok := errors.AsType[*OutageError](err); ok {
		return outage
	} else if _, ok := errors.AsType[*urllist.ColumnError](err); ok {
		return fault.At(columnPath, "%v", err)
	} else if err != nil && err != io.EOF { //nolint:errorlint // an EOF within another error is a file that was cut
		return fault.At(objectPath, "%v", err)
	}
	return nil
}

func (r *Reader) resumeObject(ctx context.Context, tenant uuid.UUID, source *config.Source, from cursor) (list, error) {
	o, err := r.openObject(ctx, tenant, source)
	if err != nil {
		return nil, err
	} else if o.version != source.Version {
		err = fault.At(objectPath, "%s was replaced while it was read; make a new job for its new content", source.Object)
	}
	for err == nil && o.at.Rows < from.Rows {
		_, err = o.Next()
		err = cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		return nil, errors.Join(err, o.Close())
	}
	return o, nil
}

func (r *Reader) openObject(ctx context.Context, tenant uuid.UUID, source *config.Source) (*object, error) {
	name, ours := strings.CutPrefix(source.Object, r.Archive.URI(""))
	switch {
	case !ours:
		return nil, fault.At(objectPath, "%.200q is not in this server's archive; give an object's name, or %s", source.Object, r.Archive.URI("NAME"))
	case !fs.ValidPath(name) || name == "." || len(name) > maxName || strings.ContainsFunc(name, unicode.IsControl):
		return nil, fault.At(objectPath, `%.200q is no object's name, which is a relative path with no empty, "." or ".." part`, name)
	case !mayRead(tenant, name):
		return nil, fault.At(objectPath, "%.200q is not yours to read; put the list under %s/", name, r.Archive.URI(tenant.String()))
	}
	file, err := r.Archive.Open(ctx, name)
	if errors.Is(err, archive.ErrNotFound) {
		return nil, fault.At(objectPath, "there is no object %s", source.Object)
	} else if err != nil {
		return nil, archiveOutage(err)
	}
	rows := urllist.Open(download{file}, urllist.Options{Column: source.Column, Stored: true})
	return &object{Closer: file, rows: intake.File(rows), version: file.Version}, nil
}

// mayRead gives each tenant the folder that its id names, and the default tenant all that is in no such folder.
func mayRead(tenant uuid.UUID, name string) bool {
	folder, _, _ := strings.Cut(name, "/")
	return folder == tenant.String() || tenant == database.DefaultTenant && uuid.Validate(folder) != nil
}

// download tells a failure to get the bytes, which may pass, from a fault in them.
type download struct{ io.Reader }

func (d download) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // as io.Reader's contract has it
		err = archiveOutage(err)
	}
	return n, err
}

func archiveOutage(cause error) error {
	return &OutageError{text: "the archive cannot be read; the server's log has the cause", cause: cause}
}
