package api

import "github.com/google/uuid"

// parseID reads an id that is to be looked up. What is no UUID is nobody's id.
func parseID(text string) uuid.UUID {
	id, _ := uuid.Parse(text)
	return id
}
