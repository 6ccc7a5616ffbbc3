package warehouse

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// refusal is ClickHouse's fault or the table's. Only brief is fit for any caller to see: the
// server's own words may quote a row.
type refusal struct {
	brief, words string
	// ofRows says that the insert certainly stored nothing, and that other rows might be taken.
	ofRows bool
}

func (r *refusal) Error() string { return strings.TrimSuffix(r.brief+": "+r.words, ": ") }

// errUnreadable is for a stored record that cannot be made a row.
var errUnreadable = errors.New("cannot read the record")

func isOfRows(err error) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.ofRows || errors.Is(err, errUnreadable)
}

var exceptionCode = regexp.MustCompile(`\bCode: (\d+)`)

// serverCodes are ClickHouse's exceptions that any batch would meet, or after which it may have arrived.
var serverCodes = []int{
	60, 81, // no such table or database
	74, 75, 76, 243, 499, 1000, 1001, // the disk or the object store
	159, 209, 210, 236, 279, 394, // a timeout, the network, or a query that was stopped
	164, 242, // read-only
	192, 193, 194, 195, 497, 516, // the user
	201, 202, 241, 252, 439, 745, // too busy
	225, 244, 285, 286, 319, 999, // replication
}

// blamesRows judges a reply that is an error. In doubt it says no, since a batch that has arrived
// would be doubled if it were sent again in parts.
func blamesRows(status int, text string) bool {
	if strings.Contains(text, "while pushing to view") { // The table itself has taken it.
		return false
	}
	if match := exceptionCode.FindStringSubmatch(text); match != nil {
		code, _ := strconv.Atoi(match[1]) // it is digits
		return status <= http.StatusNotImplemented && !slices.Contains(serverCodes, code)
	}
	return status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge || status == http.StatusUnprocessableEntity
}
