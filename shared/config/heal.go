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
}
