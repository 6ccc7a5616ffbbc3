package product

import "cmp"

// sole holds a value for as long as all that are added agree.
type sole struct {
	value  string
	varies bool
}

func (s *sole) add(value string) {
	s.varies = s.varies || value != "" && s.value != "" && value != s.value
	s.value = cmp.Or(s.value, value)
}

func (s *sole) get() string {
	if s.varies {
		return ""
	}
	return s.value
}
