package api

import (
	"github.com/google/uuid"

	"github.com/trawl/trawl/shared/fault"
)

// parseID reads an id that is to be looked up. What is no UUID is nobody's id.
func parseID(text string) uuid.UUID {
	id, _ := uuid.Parse(text)
	return id
}

// readID reads an id that narrows a list, and returns nil if there is none.
func readID(path, text string, faults *fault.List) *uuid.UUID {
	if text == "" {
		return nil
	}
	id, err := uuid.Parse(text)
	if err != nil && path == "website_id" {
		faults.Add(path, "%s", noWebsite(text))
	} else if err != nil {
		faults.Add(path, "%.60q is not an id", text)
	}
	return &id
}
