// Command trawl-lambda is `trawl function --push` for AWS Lambda, behind a function URL.
//
// It is a program of its own so that trawl does not carry AWS's libraries.
package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/trawl/trawl/localstack"
	"github.com/trawl/trawl/shared/resources"
)

// startTimeout makes a service that does not answer an error that names it, well before Lambda's own timeout.
const startTimeout = 30 * time.Second

func main() {
	resources.TuneCollector()
	stack, err := start()
	if err != nil {
		fmt.Fprintln(os.Stderr, "trawl-lambda:", err)
		os.Exit(1)
	}
	// Lambda ends a process only between invocations, when it holds no lease, so nothing is closed.
	lambda.Start(behindURL(stack.Pushes().Receive))
}

func start() (*localstack.Stack, error) {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	getenv, err := withSecret(ctx, os.Getenv)
	if err != nil {
		return nil, err
	}
	log, err := localstack.NewLogger(os.Stderr, localstack.Function, getenv)
	if err != nil {
		return nil, err
	}
	localstack.CaptureRedisLog(log)
	settings, err := localstack.ReadSettings(getenv).Pushed(getenv)
	if err != nil {
		return nil, err
	}
	if settings.GCS.Credentials, err = federate(getenv, &http.Client{Timeout: startTimeout}); err != nil {
		return nil, err
	}
	return localstack.Start(ctx, settings, localstack.Function, log)
}
