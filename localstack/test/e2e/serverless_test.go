package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"github.com/aws/aws-lambda-go/events"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/trawl/trawl/localstack/emulators"
	"github.com/trawl/trawl/localstack/test/servertest/pushtest"
)

func needServerless(t *testing.T) {
	if os.Getenv("TRAWL_LAMBDA_RIE") == "" {
		t.Skip("this needs Google's and AWS's emulators, and time: run make test-serverless")
	}
	t.Parallel()
	require.True(t, emulators.HasGooglesPubSub(), "only Google's Pub/Sub emulator pushes: install Java, and the Cloud SDK's pubsub-emulator component")
}

// pushSubscription has the emulator push the functions' tickets to url.
func (s *stack) pushSubscription(t *testing.T, url string) {
	conn := must(grpc.NewClient("passthrough:///"+s.setting("PUBSUB_EMULATOR_HOST"), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy()))
	defer conn.Close()
	project, client := "projects/"+s.setting("PUBSUB_PROJECT_ID"), pubsubpb.NewSubscriberClient(conn)
	name := project + "/subscriptions/trawl-functions"
	must(client.DeleteSubscription(t.Context(), &pubsubpb.DeleteSubscriptionRequest{Subscription: name}))
	must(client.CreateSubscription(t.Context(), &pubsubpb.Subscription{
		Name: name, Topic: project + "/topics/trawl-functions", AckDeadlineSeconds: 600, PushConfig: &pubsubpb.PushConfig{PushEndpoint: url},
	}))
}

func TestGooglesEmulatorPushesACrawlToAFunction(t *testing.T) {
	needServerless(t)
	s, o := own(t, split(0)), serve(t, tree(200))
	_, url := startPushed(t, s.env)
	s.pushSubscription(t, url)

	r := s.crawl(t, spider(o.url))
	assert.Equal(t, "completed", r.status())
	assert.ElementsMatch(t, titlesOf(200), r.titles())
	assert.Len(t, o.got("/p"), 200)
}

// lambdaInstance is the Lambda binary under AWS's runtime emulator.
type lambdaInstance struct {
	address string
	// mu keeps to one invocation at a time, as an instance does.
	mu sync.Mutex
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func startLambda(t *testing.T, env []string) *lambdaInstance {
	l := &lambdaInstance{address: freeAddress()}
	startCommand(t, command(os.Getenv("TRAWL_LAMBDA_RIE"), env,
		"--runtime-interface-emulator-address", l.address, "--runtime-api-address", freeAddress(), os.Getenv("TRAWL_LAMBDA_BOOTSTRAP")))
	until(t, "the runtime emulator to listen", func() bool {
		conn, err := net.Dial("tcp", l.address)
		return err == nil && conn.Close() == nil
	})
	return l
}

// invoke does what a function URL does with a POST, and returns the status.
func (l *lambdaInstance) invoke(authorization, body string) int {
	event := events.LambdaFunctionURLRequest{Version: "2.0", RawPath: "/", Headers: map[string]string{"authorization": authorization}, Body: body}
	event.RequestContext.HTTP.Method = http.MethodPost
	l.mu.Lock()
	defer l.mu.Unlock()
	reply, err := http.Post("http://"+l.address+"/2015-03-31/functions/function/invocations", "application/json", bytes.NewReader(must(json.Marshal(event))))
	if err != nil {
		return http.StatusBadGateway
	}
	defer reply.Body.Close()
	var answer events.LambdaFunctionURLResponse
	if json.NewDecoder(reply.Body).Decode(&answer) != nil || answer.StatusCode == 0 {
		return http.StatusBadGateway
	}
	return answer.StatusCode
}

func TestGooglesEmulatorPushesACrawlToLambda(t *testing.T) {
	needServerless(t)
	s, signer, o := own(t, split(0)), pushtest.NewSigner(t), serve(t, tree(200))
	env := s.trusting(signer)
	for i, pair := range env {
		if strings.HasPrefix(pair, "DATABASE_URL=") {
			env[i] += "&pool_max_conns=4" // as Terraform gives it
		}
	}
	l := startLambda(t, env)
	require.Equal(t, http.StatusUnauthorized, l.invoke("", pushtest.Envelope(nil)))
	require.Equal(t, http.StatusForbidden, l.invoke(signer.Bearer(func(c *pushtest.Claims) { c.Email = "other@trawl.example" }), pushtest.Envelope(nil)))

	// The function URL. It adds the token too, since the emulator signs nothing.
	url := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(l.invoke(signer.Bearer(), string(body)))
	}))
	defer url.Close()
	s.pushSubscription(t, url.URL)

	r := s.crawl(t, spider(o.url))
	assert.Equal(t, "completed", r.status())
	assert.ElementsMatch(t, titlesOf(200), r.titles())
	assert.Len(t, o.got("/p"), 200)
}
