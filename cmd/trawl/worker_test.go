package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPushesAreTakenWhereTheFlagOrElseThePlatformSays(t *testing.T) {
	for _, c := range []struct{ listen, port, want string }{
		{"", "", "127.0.0.1:8080"},
		{"", "9000", "0.0.0.0:9000"},
		{"127.0.0.1:7000", "9000", "127.0.0.1:7000"},
	} {
		got, err := pushAddress(c.listen, c.port)
		assert.NoError(t, err)
		assert.Equal(t, c.want, got)
	}
	_, err := pushAddress("", "70000")
	assert.ErrorContains(t, err, `PORT is "70000"`)
}
