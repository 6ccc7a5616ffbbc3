package urllist

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/trawl/trawl/shared/doctext/office"
)

const maxWorkbook = 128 << 20

var workbookLimits = office.Limits{Unpacked: 1 << 30, Held: 128 << 20, Pages: 2000}

// converting lets one workbook be unpacked at a time, so that uploads share one limit of memory.
var converting = make(chan struct{}, 1)

// workbook gives the rows of a sheet. A ZIP archive cannot be read before its end has come, so the
// file and then its rows are kept on disk, and a damaged one gives no row at all.
type workbook struct {
	spool   *os.File
	decoder *gob.Decoder
	sheet   *sheet
}

func openWorkbook(source io.Reader, asked string) (format, error) {
	file, err := scratchFile()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := io.Copy(file, io.LimitReader(source, maxWorkbook+1))
	if err != nil {
		return nil, fmt.Errorf("read the list: %w", err)
	} else if size > maxWorkbook {
		return nil, fmt.Errorf("the file is a workbook or an archive of more than %d MiB; %w", maxWorkbook>>20, ErrNotText)
	}

	converting <- struct{}{}
	defer func() { <-converting }()
	book, err := office.Open(context.Background(), file, size, workbookLimits)
	if err != nil {
		return nil, unreadableWorkbook(err)
	} else if !book.IsWorkbook() {
		return nil, fmt.Errorf("the file is a text document or a presentation; %w", ErrNotText)
	}
	w := &workbook{}
	if w.spool, err = scratchFile(); err != nil {
		return nil, err
	}
	if err = w.fill(book, asked); err != nil {
		return nil, errors.Join(err, w.spool.Close())
	}
	w.decoder = gob.NewDecoder(io.NewSectionReader(w.spool, 0, 1<<62))
	return w, nil
}

// scratchFile has no name, so it goes when it is closed or collected, however the process ends.
func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "trawl-list-")
	if err != nil {
		return nil, fmt.Errorf("make room for the workbook: %w", err)
	}
	return file, os.Remove(file.Name())
}

func unreadableWorkbook(err error) error {
	var what string
	switch {
	case errors.Is(err, office.ErrOtherKind):
		what = "a ZIP archive, or a workbook that is not .xlsx or .ods"
	case errors.Is(err, office.ErrUnpacked):
		what = fmt.Sprintf("a workbook that unpacks to more than %d MiB", workbookLimits.Unpacked>>20)
	case errors.Is(err, office.ErrHeld):
		what = fmt.Sprintf("a workbook whose texts and links take more than %d MiB of memory", workbookLimits.Held>>20)
	case errors.Is(err, office.ErrPages):
		what = fmt.Sprintf("a workbook of more than %d sheets", workbookLimits.Pages)
	case errors.Is(err, office.ErrLocked):
		what = "a workbook or an archive that is locked with a password"
	default:
		what = "a workbook (.xlsx, .ods) or a ZIP archive that is damaged or cut short"
	}
	return fmt.Errorf("the file is %s; %w", what, ErrNotText)
}

// fill spools the first sheet that is shown and has URLs, and the column if one was asked for.
func (w *workbook) fill(book *office.File, asked string) error {
	var refusal error
	for found := range book.Sheets() {
		if found.Hidden {
			continue
		}
		top, err := w.spoolSheet(found)
		if err != nil {
			return fmt.Errorf("make room for the workbook: %w", err)
		} else if book.Err() != nil || !top.hasURL {
			continue
		}
		if w.sheet, err = newSheet(top.rows, asked); err == nil {
			return nil
		}
		if refusal = cmp.Or(refusal, fmt.Errorf("sheet %.60q: %w", found.Name, err)); asked == "" && !errors.Is(err, ErrNoValidURL) {
			break
		}
	}
	if book.Err() != nil {
		return unreadableWorkbook(book.Err())
	}
	return cmp.Or(refusal, fmt.Errorf("%w; no visible sheet of the workbook has one near its top, as a cell's text or its hyperlink", ErrNoValidURL))
}

// spoolSheet stops early if the sheet's top has no URL.
func (w *workbook) spoolSheet(found office.Sheet) (top sheetTop, _ error) {
	if err := w.spool.Truncate(0); err != nil {
		return top, err
	}
	out := bufio.NewWriter(io.NewOffsetWriter(w.spool, 0))
	encoder := gob.NewEncoder(out)
	for row := range found.Rows {
		if !top.add(row) && !top.hasURL {
			break
		}
		if err := encoder.Encode(shortened(row)); err != nil {
			return top, err
		}
	}
	return top, out.Flush()
}

func (w *workbook) next() (Row, error) {
	for {
		var spooled sheetRow
		if err := w.decoder.Decode(&spooled); err != nil {
			w.spool.Close()
			return Row{}, err
		}
		if row, ok := w.sheet.row(spooled); ok {
			return row, nil
		}
	}
}
