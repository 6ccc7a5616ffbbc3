package localstack

import "github.com/trawl/trawl/frontier"

// Role says which parts of Trawl a process runs.
type Role int

const (
	// Crawler runs the one job that its command creates or resumes: `trawl crawl`.
	Crawler Role = iota
	// Admin reads and steers jobs, and fetches nothing: `trawl jobs`.
	Admin
	// Registrar is an Admin with something to store, so it may make the data folder: `trawl env set`.
	Registrar
	// Standalone runs every job, with a function and a fleet of its own: `trawl up`.
	Standalone
	// ControlPlane dispatches every job to workers elsewhere: `trawl controlplane`.
	ControlPlane
	// Function only fetches over plain HTTP: `trawl function`.
	Function
	// Fleet only fetches with browsers: `trawl fleet`.
	Fleet
)

func (r Role) inFrontier() frontier.Role {
	switch r {
	case Crawler:
		return frontier.Attendant
	case Admin, Registrar:
		return frontier.Admin
	case Function, Fleet:
		return frontier.Worker
	default:
		return frontier.Server
	}
}

func (r Role) fetches() bool { return r == Crawler || r == Standalone || r == Function }

func (r Role) renders() bool { return r == Crawler || r == Standalone || r == Fleet }

func (r Role) controls() bool { return r != Function && r != Fleet }

// serves reports whether the role lasts, and so takes on schedules and the other background duties.
func (r Role) serves() bool { return r == Standalone || r == ControlPlane }

// dispatches reports whether the role runs jobs, and so reads their sources and feeds the warehouse.
func (r Role) dispatches() bool { return r == Crawler || r.serves() }

func (r Role) isAdmin() bool { return r == Admin || r == Registrar }

// isSplit reports whether the role works with other processes, to which a local part is of no use.
func (r Role) isSplit() bool { return r == ControlPlane || r == Function || r == Fleet }
