package obstacle

import (
	"net/http"
	"time"
)

// DefaultCookies returns the cookies, with names and values only, that common age gates take for a
// visitor who has passed them and was born at birth.
func DefaultCookies(birth time.Time) []http.Cookie {
	date := birth.Format(time.DateOnly)
	return []http.Cookie{
		{Name: "age_verified", Value: "true"},
		{Name: "ageVerified", Value: "true"},
		{Name: "age_confirmed", Value: "true"},
		{Name: "age_check", Value: "true"},
		{Name: "age_gate", Value: "true"},
		{Name: "age_gate_passed", Value: "true"},
		{Name: "is_adult", Value: "true"},
		{Name: "is_legal", Value: "true"},
		{Name: "over18", Value: "1"},
		{Name: "over21", Value: "1"},
		{Name: "dob", Value: date},
		{Name: "birthdate", Value: date},
	}
}
