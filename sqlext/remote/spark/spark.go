// Package spark lets the SQL functions read tables and queries of a Spark Connect
// server, and train on its cluster. See docs/scale.md.
package spark

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"google.golang.org/grpc/metadata"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/sqltext"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// Register lets any source in this process be written as name:TABLE or name:QUERY,
// which is then read from the Spark Connect server at url. It replaces an earlier
// remote of that name, and does not connect yet.
//
// The url is as PySpark takes it: sc://host:15002, or with parameters
// sc://host:443/;use_ssl=true;token=…;user_id=me. Other parameters are sent as
// headers. Without a token in the URL, that of SPARK_CONNECT_AUTHENTICATE_TOKEN is
// used. A token implies TLS, unless the host is this machine.
func Register(name, url string) error {
	s, err := parse(url)
	if err != nil {
		return err
	}
	return remote.Register(name, s)
}

type server struct {
	address, user string
	usesTLS       bool
	headers       metadata.MD
}

func parse(text string) (*server, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "sc" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || len(u.Path) > 1 && u.Path[1] != ';' {
		return nil, errors.New("the URL cannot be read; write it as sc://HOST:PORT, or sc://HOST:PORT/;use_ssl=true;token=TOKEN")
	}
	s := &server{address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "15002")), user: "sqlite-dtree", headers: metadata.MD{}}
	token := os.Getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN")
	for _, parameter := range strings.Split(u.Path, ";")[1:] {
		switch key, value, _ := strings.Cut(parameter, "="); key {
		case "", "user_agent", "session_id": // each source has a session of its own
		case "use_ssl":
			s.usesTLS = s.usesTLS || strings.EqualFold(value, "true")
		case "user_id":
			s.user = value
		case "token":
			token = value
		default:
			s.headers.Append(key, value)
		}
	}
	if token != "" {
		s.headers.Set("authorization", "Bearer "+token)
		s.usesTLS = s.usesTLS || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
	}
	return s, nil
}

// settings hold for one session only. The zone is left alone, as a view's meaning may depend on it.
var settings = map[string]string{
	"spark.sql.inMemoryColumnarStorage.compressed":        "false",
	"spark.sql.codegen.aggregate.fastHashMap.capacityBit": "19",
	"spark.sql.variable.substitute":                       "false",
	"spark.sql.codegen.hugeMethodLimit":                   "8000",  // the JVM does not compile a longer method
	"spark.sql.analyzer.maxIterations":                    "10000", // a deep tree nests as many subqueries
}

func (e *server) Open(ctx context.Context, source string) (_ remote.Session, err error) {
	c, err := dial(e)
	if err != nil {
		return nil, err
	}
	s := &session{client: c, turns: remote.NewTurns()}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	c.tune(ctx, settings)
	s.findResultLimit(ctx)
	relation, isQuery := remote.Query(source)
	if !isQuery {
		relation = tableName(source)
	}
	return s, s.describe(ctx, relation)
}

var spelledName = regexp.MustCompile("^(\\w+|`([^`]|``)+`)(\\.(\\w+|`([^`]|``)+`))*$")

func tableName(name string) string {
	if spelledName.MatchString(name) {
		return name
	}
	return sqltext.Backticked(name)
}
