package doctext

import "fmt"

// Reason is the code for why a file gave no text.
type Reason string

// The reasons. Only TooSlow depends on anything but the file.
const (
	NoText        Reason = "no_text"
	Locked        Reason = "locked"
	Damaged       Reason = "damaged"
	Unsupported   Reason = "unsupported"
	TooManyPages  Reason = "too_many_pages"
	TooLarge      Reason = "too_large_unpacked"
	TooMuchText   Reason = "too_much_text"
	TooSlow       Reason = "too_slow"
	TooMuchMemory Reason = "too_much_memory"
)

// Error says why a file gave no text.
type Error struct {
	Reason Reason
	// Message is a sentence for the user. It quotes nothing from the file.
	Message string
}

func (e *Error) Error() string { return e.Message }

var (
	errNoText        = &Error{NoText, "the file has no text; it may be a scan, and Trawl does not read pictures"}
	errLocked        = &Error{Locked, "the file is locked, and opens only with a password or a key"}
	errDamaged       = &Error{Damaged, "the file is damaged or cut short"}
	errUnsupported   = &Error{Unsupported, "the file is not a PDF, DOCX, XLSX, PPTX, ODT, ODS or ODP"}
	errTooManyPages  = &Error{TooManyPages, fmt.Sprintf("the file has more than %d pages, slides or sheets", MaxPages)}
	errTooMuchText   = &Error{TooMuchText, fmt.Sprintf("the file has more than %d MiB of text", MaxText>>20)}
	errTooLarge      = &Error{TooLarge, fmt.Sprintf("the file unpacks to more than %d MiB", MaxUnpacked>>20)}
	errTooSlow       = &Error{TooSlow, fmt.Sprintf("the file takes more than %.0f seconds to read", MaxTime.Seconds())}
	errTooMuchMemory = &Error{TooMuchMemory, fmt.Sprintf("the file takes more memory to read than the %d MiB that one may have", MaxMemory>>20)}
)
