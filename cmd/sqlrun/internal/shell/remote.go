package shell

import (
	"errors"
	"strings"

	"github.com/sqlite-dtree/sqlite-dtree/sqlext/remote/postgres"
)

// Remote registers the server at a URL under a name.
func Remote(name, url string) (err error) {
	switch scheme, _, _ := strings.Cut(url, "://"); scheme {
	case "postgres", "postgresql":
		return postgres.Register(name, url)
	case "sc":
		return registerSpark(name, url)
	}
	return errors.New("a remote's URL must start with postgres:// or sc://")
}
