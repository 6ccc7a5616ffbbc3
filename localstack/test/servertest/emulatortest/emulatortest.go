// Package emulatortest gives tests the Google emulators, one of each to a test binary, which must run
// under servertest.Main. Tests keep apart by using a project and a bucket of their own.
//
// It is a package of its own so that other tests need not link Google's libraries.
package emulatortest

import (
	"context"
	"testing"

	"github.com/trawl/trawl/localstack/emulators"
	"github.com/trawl/trawl/localstack/test/servertest"
)

var (
	pubsub = servertest.Shared(func(string) (string, func() error, error) {
		return serving(emulators.StartPubSub(context.Background()))
	})
	gcs = servertest.Shared(func(dir string) (string, func() error, error) {
		return serving(emulators.StartGCS(context.Background(), dir))
	})
)

// PubSub returns the host of the Pub/Sub emulator.
func PubSub(t testing.TB) string {
	t.Helper()
	return pubsub(t)
}

// GCS returns the host of the Cloud Storage emulator.
func GCS(t testing.TB) string {
	t.Helper()
	return gcs(t)
}

// FakePubSub returns the host of a new fake, the one that [PubSub] gives where Google's emulator is
// not installed.
func FakePubSub(t testing.TB) string {
	fake := emulators.StartFakePubSub()
	t.Cleanup(func() { _ = fake.Stop() })
	return fake.Host()
}

func serving(emulator *emulators.Emulator, err error) (host string, stop func() error, _ error) {
	if err != nil {
		return "", nil, err
	}
	return emulator.Host(), emulator.Stop, nil
}
