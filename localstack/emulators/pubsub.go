package emulators

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"cloud.google.com/go/pubsub/v2/pstest"

	"github.com/trawl/trawl/localstack/internal/child"
)

// StartPubSub starts Google's emulator where the Cloud SDK and Java are installed, and otherwise
// [StartFakePubSub]. Messages are kept in memory. ctx bounds only the start.
func StartPubSub(ctx context.Context) (*Emulator, error) {
	java, jar := findJava(), findPubSubJar()
	if java == "" || jar == "" {
		return StartFakePubSub(), nil
	}
	return startPubSubJar(ctx, java, jar)
}

// StartFakePubSub starts the client library's fake inside this process. It is slower than Google's
// emulator, has no push delivery, and never frees acknowledged messages.
func StartFakePubSub() *Emulator {
	server := pstest.NewServerWithAddress(anyLoopbackPort)
	return newEmulator(server.Addr, server.Close)
}

func startPubSubJar(ctx context.Context, java, jar string) (*Emulator, error) {
	// The emulator must be told its port, so one is found free and then let go.
	listener, err := net.Listen("tcp", anyLoopbackPort)
	if err != nil {
		return nil, fmt.Errorf("find a port for the Pub/Sub emulator: %w", err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()

	// The flags trade peak speed for a quick start in little memory, and leave no files behind.
	// Verifying the classes of Google's own jar would be a quarter of that start.
	cmd := exec.Command(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms32m",
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
		"-jar", jar, "--host="+address.IP.String(), fmt.Sprint("--port=", address.Port))
	process, err := child.Start(cmd, "", syscall.SIGKILL)
	if err != nil {
		return nil, err
	}
	err = process.AwaitReady(ctx, func() bool {
		conn, err := net.DialTCP("tcp", nil, address)
		if err != nil {
			return false
		}
		defer conn.Close()
		// A dial to a free port of its own machine is now and then connected to itself.
		return conn.LocalAddr().String() != address.String()
	})
	if err != nil {
		process.Kill()
		return nil, fmt.Errorf("start the Pub/Sub emulator: %w", err)
	}
	return newEmulator(address.String(), func() error {
		process.Kill()
		return nil
	}), nil
}

// findJava runs java once, because macOS has a stub of that name when Java is not installed.
func findJava() string {
	java, err := exec.LookPath("java")
	if err != nil || exec.Command(java, "-version").Run() != nil {
		return ""
	}
	return java
}

// findPubSubJar looks in the Cloud SDK without running gcloud, which is slow and calls home.
func findPubSubJar() string {
	roots := []string{os.Getenv("CLOUDSDK_ROOT_DIR")}
	if gcloud, err := exec.LookPath("gcloud"); err == nil {
		if gcloud, err = filepath.EvalSymlinks(gcloud); err == nil {
			roots = append(roots, filepath.Dir(filepath.Dir(gcloud)))
		}
	}
	roots = append(roots, "/usr/lib/google-cloud-sdk", "/usr/lib64/google-cloud-sdk", os.Getenv("HOME")+"/google-cloud-sdk")
	for _, root := range roots {
		jars, _ := filepath.Glob(filepath.Join(root, "platform/pubsub-emulator/lib/cloud-pubsub-emulator-*.jar"))
		if filepath.IsAbs(root) && len(jars) > 0 {
			return jars[len(jars)-1]
		}
	}
	return ""
}

// HasGooglesPubSub reports whether [StartPubSub] would start Google's emulator.
func HasGooglesPubSub() bool { return findJava() != "" && findPubSubJar() != "" }
