// Package postgres lets the SQL functions read tables and queries of a PostgreSQL
// server, and train where the rows are. See docs/scale.md.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/sqlite-dtree/sqlite-dtree/internal/table/remote"
)

// Register lets any source in this process be written as name:TABLE or name:QUERY,
// which is then read from the PostgreSQL server at url. It replaces an earlier
// remote of that name, and does not connect yet.
//
// The url is as pgx takes it, such as postgres://me@host/shop?sslmode=verify-full.
// What it leaves out comes from the PG* variables and the .pgpass file.
func Register(name, url string) error {
	if _, err := parse(url); err != nil {
		return err
	}
	return remote.Register(name, server(url))
}

// A server is its URL.
type server string

func parse(url string) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		// The library's message quotes the URL, and cannot find the password in every broken one.
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("a file that the URL or a PG* variable names cannot be read: %w", failed)
		}
		return nil, errors.New("the URL cannot be read; write it as postgres://USER@HOST:PORT/DATABASE, and give the password in PGPASSWORD or .pgpass, or in the URL with its special characters as %XX")
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "sqlite-dtree")
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 30*time.Second)
	// By default an ended context only closes the connection, and the query runs on.
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: 3 * time.Second}
	}
	return config, nil
}

// begin fixes one snapshot, the row that each scan starts at, and that floats are spelled
// exactly. It leaves alone the zone and the style of dates, which a view's meaning may depend on.
const begin = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL synchronize_seqscans = off;
SET LOCAL extra_float_digits = 3; SET LOCAL jit = off`

func (url server) Open(ctx context.Context, source string) (_ remote.Session, err error) {
	config, err := parse(string(url))
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, connectError(err)
	}
	s := &session{conn: conn, turns: remote.NewTurns()}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	relation, isQuery := remote.Query(source)
	if !isQuery {
		if relation, err = s.findTable(ctx, source); err != nil {
			return nil, err
		}
	}
	if err := conn.Exec(ctx, begin).Close(); err != nil {
		return nil, s.explain(err)
	}
	return s, s.describe(ctx, relation)
}

// connectError gives the server's own refusal, without the attempts around it.
func connectError(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fmt.Errorf("PostgreSQL refused the connection: %s; check the URL, the PG* variables and .pgpass", refusal.Message)
	}
	// The library starts with the user and the database, where a mistyped password could end up.
	if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = failed.Unwrap()
	}
	return fmt.Errorf("cannot connect to PostgreSQL: %s", strings.SplitN(err.Error(), "\n", 2)[0])
}
