package selector

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/net/html"
)

const (
	// timeLimit is for all the selectors of one document. Ordinary ones need under a second on the largest.
	timeLimit = 30 * time.Second
	// stepsPerCheck is how many cheap steps pass between looks at the clock.
	stepsPerCheck = 128
	// maxRemembered bounds each table of answers. A full one is emptied, which costs only time.
	maxRemembered = 1 << 20
)

var errStopped = errors.New("the search was stopped")

// Search applies selectors to one document, which must not change meanwhile. It remembers what it
// has worked out, so that no selector backtracks, and gives up when it is stopped or out of time.
// From then on nothing matches, so check Err before trusting what it found. It is for one goroutine.
type Search struct {
	stop     <-chan struct{}
	deadline time.Time
	steps    int
	// source is the selector being applied.
	source string
	err    error

	matches   map[question]bool
	positions positions
	order     map[*html.Node]extent
	// later holds what a ~ and the steps after it lead to.
	later map[departure][]lead
	// selections holds what parts of XPaths select under a parent or a root.
	selections map[selection][]item
}

// NewSearch returns a search that gives up once stop, which may be nil, is closed.
func NewSearch(stop <-chan struct{}) *Search {
	return &Search{stop: stop, deadline: time.Now().Add(timeLimit)}
}

// Again returns a new search of trees that have not changed since s read them, which need not number their nodes anew.
// S may be nil.
func (s *Search) Again(stop <-chan struct{}) *Search {
	next := NewSearch(stop)
	if s != nil {
		next.order = s.order
	}
	return next
}

// Err says why the search gave up, and at which selector, or is nil.
func (s *Search) Err() error { return s.err }

// Allows reports whether there is still time for work on what a selector has found.
func (s *Search) Allows(source string) bool {
	s.source = source
	return s.check()
}

// begin reports whether a selector may be applied.
func (s *Search) begin(source string) bool {
	s.source = source
	return s.step()
}

// step counts a small piece of work, and reports whether to go on.
func (s *Search) step() bool {
	if s.steps++; s.steps%stepsPerCheck == 1 {
		return s.check()
	}
	return s.err == nil
}

// check reports whether to go on. It comes before each piece of work that may be large.
func (s *Search) check() bool {
	select {
	case <-s.stop:
		s.giveUp(errStopped)
	default:
		if time.Until(s.deadline) < 0 {
			s.giveUp(fmt.Errorf("the page's selectors took over %s; make them more specific", timeLimit))
		}
	}
	return s.err == nil
}

func (s *Search) giveUp(why error) {
	if s.err == nil {
		s.err = fmt.Errorf("gave up on the selector %.200q: %w", s.source, why)
	}
}

// remember adds to a table of answers, which may be nil.
func remember[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil || len(*table) >= maxRemembered {
		*table = map[K]V{}
	}
	(*table)[key] = value
}
