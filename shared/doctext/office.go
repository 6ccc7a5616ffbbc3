package doctext

import (
	"context"
	"io"
)

func readOffice(context.Context, *io.SectionReader) (Text, error) { return Text{}, errUnsupported }
