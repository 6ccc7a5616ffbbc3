package intake

import (
	"encoding/hex"
	"hash"
	"hash/fnv"
	"io"

	"github.com/trawl/trawl/frontier"
)

// Summed returns a list whose place is a checksum of its rows so far. A job that was fed one keeps
// that as its InputAt, by which the list can be known again.
func Summed(list Reader) Resumable { return &summed{list: list, sum: fnv.New128a()} }

// Sum reads a list to its end, and returns the InputAt that Summed would have left.
func Sum(list Reader) (string, error) {
	for s := Summed(list); ; {
		if _, err := s.Next(); err == io.EOF { //nolint:errorlint // as in Feed
			return s.At(), nil
		} else if err != nil {
			return "", err
		}
	}
}

type summed struct {
	list Reader
	sum  hash.Hash
	at   string
}

func (s *summed) Next() (frontier.Row, error) {
	row, err := s.list.Next()
	if err == nil {
		_, _ = io.WriteString(s.sum, row.URL+"\n"+row.Metadata+"\n") // a hash takes all
		s.at = hex.EncodeToString(s.sum.Sum(nil))
	}
	return row, err
}

func (s *summed) At() string { return s.at }
