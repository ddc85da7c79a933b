package spark

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"

	_ "github.com/apache/spark-connect-go/spark/client/base" // registers the messages
	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// A client speaks Spark Connect. The official one buffers whole results and leaves
// a cancelled job running, so only its generated messages are used. They are
// internal to it, and are found by name among those that it registers.
type client struct {
	*server
	conn    *grpc.ClientConn
	session string
}

const service = "/spark.connect.SparkConnectService/"

// An object is part of a request, as JSON spells it.
type object map[string]any

func dial(s *server) (*client, error) {
	transport := insecure.NewCredentials()
	if s.usesTLS {
		transport = credentials.NewTLS(nil)
	}
	conn, err := grpc.NewClient(s.address, grpc.WithTransportCredentials(transport), grpc.WithDisableServiceConfig(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	return &client{s, conn, uuid.NewString()}, err
}

func newMessage(name string) (proto.Message, error) {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		return nil, err
	}
	return kind.New().Interface(), nil
}

// messages makes a method's request, and room for its response.
func (c *client) messages(method string, fields object) (request, response proto.Message, err error) {
	fields["sessionId"], fields["userContext"], fields["clientType"] = c.session, object{"userId": c.user}, "sqlite-dtree"
	text, textErr := json.Marshal(fields)
	request, requestErr := newMessage(method + "Request")
	response, responseErr := newMessage(method + "Response")
	if err := cmp.Or(textErr, requestErr, responseErr); err != nil {
		return nil, nil, err
	}
	return request, response, protojson.Unmarshal(text, request)
}

func (c *client) call(ctx context.Context, method string, fields object) error {
	request, response, err := c.messages(method, fields)
	if err != nil {
		return err
	}
	return explain(c.conn.Invoke(metadata.NewOutgoingContext(ctx, c.headers), service+method, request, response))
}

// tune tries each setting. A managed server may refuse some, and the work can do without them.
func (c *client) tune(ctx context.Context, settings map[string]string) {
	for key, value := range settings {
		c.call(ctx, "Config", object{"operation": object{"set": object{"pairs": []object{{"key": key, "value": value}}}}})
	}
}

func sqlPlan(sql string) object { return object{"sql": object{"query": sql}} }

// createView names a query for this session. Unlike CREATE VIEW it keeps the
// analysed plan, so later settings do not change what the query means.
func (c *client) createView(ctx context.Context, name, sql string) error {
	return c.run(ctx, object{"command": object{"createDataframeView": object{"name": name, "input": sqlPlan(sql), "replace": true}}}, nil)
}

// execute shows each batch of a result as it arrives, in Arrow's stream format. each may be nil.
func (c *client) execute(ctx context.Context, sql string, each func(batch []byte) error) error {
	return c.run(ctx, object{"root": sqlPlan(sql)}, each)
}

func (c *client) run(ctx context.Context, plan object, each func(batch []byte) error) error {
	request, response, err := c.messages("ExecutePlan", object{"plan": plan})
	if err != nil {
		return err
	}
	stream, err := c.conn.NewStream(metadata.NewOutgoingContext(ctx, c.headers), &grpc.StreamDesc{ServerStreams: true}, service+"ExecutePlan")
	if err != nil {
		return explain(err)
	}
	stream.SendMsg(request) // RecvMsg gives the cause of any failure
	stream.CloseSend()
	for {
		if err := stream.RecvMsg(response); err == io.EOF {
			return nil
		} else if err != nil {
			return explain(err)
		}
		if batch := field(field(response.ProtoReflect(), "arrow_batch").Message(), "data").Bytes(); len(batch) > 0 && each != nil {
			if err := each(batch); err != nil {
				return err
			}
		}
	}
}

func field(m protoreflect.Message, name protoreflect.Name) protoreflect.Value {
	return m.Get(m.Descriptor().Fields().ByName(name))
}

// close ends the session's jobs, and frees what it has cached.
func (c *client) close(ctx context.Context) {
	// If these fail, the server is gone or forgets the session by itself.
	c.call(ctx, "Interrupt", object{"interruptType": "INTERRUPT_TYPE_ALL"})
	c.call(ctx, "ReleaseSession", object{})
	c.conn.Close()
}

// explain keeps the first line of an error, as Spark adds its plan and its stack.
func explain(err error) error {
	if err == nil {
		return nil
	}
	failure := status.Convert(err)
	message, _, _ := strings.Cut(strings.TrimSpace(failure.Message()), "\n")
	if failure.Code() == codes.Unavailable {
		return fmt.Errorf("the connection to Spark failed or was lost: %.500s", message)
	}
	return fmt.Errorf("from Spark: %.500s", message)
}
