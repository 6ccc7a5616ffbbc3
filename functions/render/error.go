package render

import "github.com/trawl/trawl/shared/outcome"

// Error is why a browser gave no page. Its Detail holds no URL's query and no typed value.
type Error struct {
	Reason outcome.Reason
	Detail string
	// Retry says that another attempt might succeed.
	Retry bool
	// Unreached is as in netfault.Error.
	Unreached bool
	// Loss is set if the tab was lost, which costs the task no attempt.
	Loss Loss
	// Shortage is set if this machine could open no connection, which costs the task none either.
	Shortage error
}

func (e *Error) Error() string { return e.Detail }

// Loss is how a tab was lost.
type Loss int

const (
	// Crashed is a page that crashed or froze, which is held against its site.
	Crashed Loss = iota + 1
	// BrowserDied is the end of the whole browser, of which any page or none may be the cause.
	BrowserDied
	// Evicted is a tab that was closed to free memory.
	Evicted
)
