package controlplane

import "github.com/trawl/trawl/controlplane/internal/housekeeping"

// Retention says how long each kind of data is kept. The zero value keeps all of them for ever.
type Retention = housekeeping.Retention

// ReadRetention reads the TRAWL_KEEP_* variables and TRAWL_SWEEP_ARCHIVE.
func ReadRetention(getenv func(string) string) (Retention, error) {
	return housekeeping.ReadRetention(getenv)
}

func (s *Server) housekeeper() housekeeping.Housekeeper {
	c := s.config
	return housekeeping.Housekeeper{
		DB: c.DB, Archive: c.Archive, Retention: c.Retention, Installation: c.Installation.InArchive(), Warehouse: c.ClickHouse != nil, Log: c.Log,
	}
}
