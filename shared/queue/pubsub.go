package queue

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"cloud.google.com/go/pubsub/v2"
	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"google.golang.org/api/option"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

const (
	// ackDeadline is the least that Pub/Sub allows, so that a dead worker's messages come back soon.
	// The client extends it for as long as a handler runs.
	ackDeadline = 10 * time.Second

	// callTimeout bounds a publish or a set-up call with its retries.
	callTimeout = 20 * time.Second
)

// PubSubConfig says which Pub/Sub to use.
type PubSubConfig struct {
	Project string

	// EmulatorHost is an emulator's host:port. With it, no credentials are looked for, and topics and
	// subscriptions are created. Without it they must exist, each named "trawl-" and its [Topic].
	EmulatorHost string
}

// PubSub is a [Queue] on Google Cloud Pub/Sub, with one subscription to a topic that all workers share.
type PubSub struct {
	project    string
	client     *pubsub.Client
	publishers map[Topic]*pubsub.Publisher
}

// NewPubSub connects to Pub/Sub. Any number of processes may do so at once.
func NewPubSub(ctx context.Context, config PubSubConfig) (*PubSub, error) {
	if config.Project == "" {
		return nil, errors.New("no Google Cloud project is named for Pub/Sub; set PUBSUB_PROJECT_ID")
	}
	client, err := newClient(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to Pub/Sub: %w", err)
	}
	q := &PubSub{project: config.Project, client: client, publishers: map[Topic]*pubsub.Publisher{}}
	for _, topic := range []Topic{Functions, Fleet} {
		publisher := client.Publisher(q.topicName(topic))
		publisher.PublishSettings.CountThreshold = 1 // A message is a batch already, and is due now.
		publisher.PublishSettings.Timeout = callTimeout
		q.publishers[topic] = publisher
		if config.EmulatorHost == "" {
			continue
		}
		if err := q.create(ctx, topic); err != nil {
			q.Close()
			return nil, fmt.Errorf("set up the Pub/Sub emulator at %s: %w; check that it is running", config.EmulatorHost, err)
		}
	}
	return q, nil
}

func newClient(ctx context.Context, config PubSubConfig) (*pubsub.Client, error) {
	if config.EmulatorHost == "" {
		return pubsub.NewClient(ctx, config.Project)
	}
	// Given a connection, the client skips all of its own discovery. It closes the connection.
	conn, err := grpc.NewClient("passthrough:///"+config.EmulatorHost,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}
	return pubsub.NewClient(ctx, config.Project, option.WithGRPCConn(conn))
}

// create makes the subscription before anything is published, as a topic without one drops messages.
func (q *PubSub) create(ctx context.Context, topic Topic) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := q.client.TopicAdminClient.CreateTopic(ctx, &pubsubpb.Topic{Name: q.topicName(topic)})
	if err != nil && status.Code(err) != codes.AlreadyExists {
		return err
	}
	_, err = q.client.SubscriptionAdminClient.CreateSubscription(ctx, &pubsubpb.Subscription{
		Name:               q.subscriptionName(topic),
		Topic:              q.topicName(topic),
		AckDeadlineSeconds: int32(ackDeadline.Seconds()),
	})
	if status.Code(err) == codes.AlreadyExists {
		return nil
	}
	return err
}

// Publish implements [Queue].
func (q *PubSub) Publish(ctx context.Context, topic Topic, data []byte) error {
	publisher, ok := q.publishers[topic]
	if !ok {
		return fmt.Errorf("publish to %s: there is no such topic", topic)
	}
	// The client may still be sending after ctx has ended, so it gets a copy.
	if _, err := publisher.Publish(ctx, &pubsub.Message{Data: bytes.Clone(data)}).Get(ctx); err != nil {
		return fmt.Errorf("publish to %s: %w", q.topicName(topic), err)
	}
	return nil
}

// Receive implements [Queue]. A busy receiver may hold a few messages beyond its limit, and one that
// is sent to a receiver as it stops comes back only after ackDeadline.
func (q *PubSub) Receive(ctx context.Context, topic Topic, limit int, handle func(context.Context, []byte) error) error {
	if err := checkLimit(topic, limit); err != nil {
		return err
	}
	subscriber := q.client.Subscriber(q.subscriptionName(topic))
	subscriber.ReceiveSettings.NumGoroutines = 1
	subscriber.ReceiveSettings.MaxOutstandingMessages = limit
	subscriber.ReceiveSettings.MaxDurationPerAckExtension = ackDeadline
	err := subscriber.Receive(ctx, func(ctx context.Context, message *pubsub.Message) {
		if handle(ctx, message.Data) == nil {
			message.Ack()
		} else {
			message.Nack()
		}
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("receive from %s: %w", q.subscriptionName(topic), err)
	}
	return nil
}

// Check implements [Queue]. It needs the permission pubsub.topics.get.
func (q *PubSub) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	name := q.topicName(Functions)
	if _, err := q.client.TopicAdminClient.GetTopic(ctx, &pubsubpb.GetTopicRequest{Topic: name}); err != nil {
		return fmt.Errorf("look up %s: %w", name, err)
	}
	return nil
}

// Close implements [Queue].
func (q *PubSub) Close() error {
	for _, publisher := range q.publishers {
		publisher.Stop()
	}
	return q.client.Close()
}

func (q *PubSub) topicName(topic Topic) string {
	return fmt.Sprintf("projects/%s/topics/trawl-%s", q.project, topic)
}

func (q *PubSub) subscriptionName(topic Topic) string {
	return fmt.Sprintf("projects/%s/subscriptions/trawl-%s", q.project, topic)
}
