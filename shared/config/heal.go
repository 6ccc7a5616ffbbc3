package config

// The values of heal, which says what follows a website's run that drifts or collapses.
const (
	HealPropose = "propose"
	HealApply   = "apply"
	HealOff     = "off"
)

// Recovery marks the run that follows a repair, and takes the place of those that misread the site.
type Recovery struct {
	// Good is the id of the last run that read the site well.
	Good string `json:"good"`
	// Family, if set, is the id of a job whose archive, and that of its retries, is tried before the site.
	Family string `json:"family,omitempty"`
	// Session is set if the site gave that job cookies, which its archive does not hold.
	Session bool `json:"session,omitempty"`
	// Dropped names the fields that the site no longer has. That they are empty is neither drift nor a change.
	Dropped []string `json:"dropped,omitempty"`
}

// DroppedFields returns the fields that a repair has just found the site to lack.
func (j *Job) DroppedFields() []string {
	if j.Recovery == nil {
		return nil
	}
	return j.Recovery.Dropped
}
