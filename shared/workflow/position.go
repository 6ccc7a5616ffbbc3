package workflow

import (
	"hash/crc32"
	"slices"
	"strings"
)

// position is where a task stands in its list.
type position struct {
	// Before counts the pages of the list that have been read, and Empty those just before that had no items.
	Before int `json:"before,omitempty"`
	Empty  int `json:"empty,omitempty"`

	Number int64 `json:"number,omitempty"`
	Offset int64 `json:"offset,omitempty"`
	Limit  int64 `json:"limit,omitempty"`
	Cursor any   `json:"cursor,omitempty"`
	// Given is set if the site gave the page's URL, which then says all there is to say of the
	// position. Linked is set if it did so in HTML, where a link is a GET.
	Given  bool `json:"given,omitempty"`
	Linked bool `json:"linked,omitempty"`
	// Clicks counts those on the next button since the URL was loaded.
	Clicks int `json:"clicks,omitempty"`
	// Form is set if the page is the answer to the next button's form.
	Form *keptForm `json:"form,omitempty"`
	// PastLast is set if the page before was the last, by the total of pages that it gave.
	PastLast bool `json:"past_last,omitempty"`
	// Promise is how the page before said that there is this one, if it did.
	Promise promise `json:"promise,omitempty"`

	// Size is the most items that a page has had.
	Size int `json:"size,omitempty"`
	// Appearance is that of the last page with items.
	Appearance appearance `json:"look,omitzero"`
	// Items and Pages remember what the list has held.
	Items checksums `json:"items,omitempty"`
	Pages checksums `json:"pages,omitempty"`
}

// promise is a way for a site to say that a list goes on. It is stored, and shown in warnings.
type promise string

const (
	byHasNext promise = "has_next_indicator"
	byLink    promise = "next link"
	byClick   promise = "next button"
	byCursor  promise = "cursor"
)

// variable returns the value of ${pagination.KEY}.
func (at *position) variable(key string) (any, bool) {
	switch key {
	case "current_page", "page":
		return at.Number, true
	case "offset":
		return at.Offset, true
	case "limit":
		return at.Limit, true
	case "cursor":
		return at.Cursor, true
	}
	return nil, false
}

// remember adds a page's items to those that the list has held, and reports whether any is new.
func (at *position) remember(itemIDs []string) (fresh bool) {
	// A page may have more items than are remembered, so it is also remembered as a whole.
	whole := checksum(strings.Join(slices.Sorted(slices.Values(itemIDs)), "\x00"))
	if slices.Contains(at.Pages, whole) {
		return false
	}
	var added checksums
	for _, mark := range itemIDs {
		if sum := checksum(mark); !slices.Contains(at.Items, sum) {
			added = append(added, sum)
		}
	}
	at.Items, at.Pages = at.Items.with(added, 256), at.Pages.with(checksums{whole}, 32)
	return len(added) > 0
}

// checksums is a bounded list. It keeps the earliest and the latest, since past its end
// a site serves either its first page or its last.
type checksums []uint32

func (m checksums) with(more checksums, limit int) checksums {
	m = slices.Concat(m, more)
	if len(m) > limit {
		m = slices.Delete(m, limit/2, len(m)-limit/2)
	}
	return m
}

func checksum(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) }
