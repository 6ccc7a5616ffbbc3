package config

import (
	"regexp"
	"slices"
)

var credentialHeader = regexp.MustCompile(`(?i)auth|cookie|token|key|session`)

// HasCredentials reports whether the job as a whole is given what may sign it in. Its steps may have more.
func (j *Job) HasCredentials() bool {
	for _, headers := range []map[string]string{j.Global.Headers, j.Browser.ExtraHeaders} {
		for name := range headers {
			if credentialHeader.MatchString(name) {
				return true
			}
		}
	}
	return j.Global.Authentication.Type != "" || len(j.Global.Cookies)+len(j.Browser.Cookies) > 0 ||
		slices.ContainsFunc(j.Browser.Actions, func(action Action) bool { return action.Type == "fill" })
}
