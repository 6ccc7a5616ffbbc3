package doctext

import (
	"context"
	"errors"
	"io"

	"github.com/trawl/trawl/shared/doctext/office"
)

// What is held of an office file is a part of MaxMemory, which also has to cover the text and the garbage.
var officeLimits = office.Limits{Unpacked: MaxUnpacked, Held: MaxMemory / 4, Pages: MaxPages}

var officeVerdicts = map[error]*Error{
	office.ErrOtherKind: errUnsupported,
	office.ErrLocked:    errLocked,
	office.ErrUnpacked:  errTooLarge,
	office.ErrHeld:      errTooMuchMemory,
	office.ErrPages:     errTooManyPages,
	office.ErrFull:      errTooMuchText,
}

func readOffice(ctx context.Context, source *io.SectionReader) (Text, error) {
	var w writer
	var about office.Properties
	file, err := office.Open(ctx, source, source.Size(), officeLimits)
	if err == nil {
		about, err = file.Write(&w)
	}
	if err == nil {
		return w.text(about.Title, about.Pages)
	}
	for cause, verdict := range officeVerdicts {
		if errors.Is(err, cause) {
			return Text{}, verdict
		}
	}
	return Text{}, errDamaged
}
