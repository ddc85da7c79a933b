package spark

import (
	"strings"
	"testing"

	"github.com/sqlite-dtree/sqlite-dtree/internal/base/testenv"
)

func TestManagedServer(t *testing.T) {
	testenv.Full(t)
	url, _ := testenv.StartSpark(t, "spark.connect.authenticate.token=secret")
	const static = "spark.sql.warehouse.dir" // which no session may set
	settings[static] = "elsewhere"
	defer delete(settings, static)
	open := func() error {
		s, err := parse(url)
		testenv.Check(t, err)
		session, err := s.Open(t.Context(), "SELECT 1 AS x")
		if err == nil {
			session.Close()
		}
		return err
	}
	if err := open(); err == nil || !strings.Contains(err.Error(), "token") {
		t.Errorf("without the token: %v", err)
	}
	t.Setenv("SPARK_CONNECT_AUTHENTICATE_TOKEN", "secret")
	testenv.Check(t, open())
}
