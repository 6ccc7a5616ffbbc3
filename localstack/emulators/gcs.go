package emulators

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"

	"github.com/fsouza/fake-gcs-server/fakestorage"
)

// StartGCS starts a Cloud Storage emulator inside this process. It keeps its buckets in dir, and
// finds them there again after a restart.
func StartGCS(ctx context.Context, dir string) (*Emulator, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("start the storage emulator: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", anyLoopbackPort)
	if err != nil {
		return nil, fmt.Errorf("start the storage emulator: %w", err)
	}
	host := listener.Addr().String()
	fake, err := fakestorage.NewServerWithOptions(fakestorage.Options{
		StorageRoot: dir,
		NoListener:  true,
		Scheme:      "http",
		PublicHost:  host,
		ExternalURL: "http://" + host,
	})
	if err != nil {
		listener.Close()
		return nil, fmt.Errorf("start the storage emulator in %s: %w", dir, err)
	}

	server := &http.Server{Handler: refuseWebPages(host, fake.HTTPHandler())}
	served := make(chan error)
	go func() { served <- server.Serve(listener) }()
	return newEmulator(host, func() error {
		defer fake.Stop()
		server.Close()
		if err := <-served; !errors.Is(err, http.ErrServerClosed) {
			return fmt.Errorf("storage emulator: %w", err)
		}
		return nil
	}), nil
}

// refuseWebPages overrides fakestorage's welcome to every origin, under which any page open in the
// user's browser could read the archive.
func refuseWebPages(host string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != host || r.Header.Get("Origin") != "" {
			http.Error(w, "the storage emulator answers only programs that call it as "+host, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
