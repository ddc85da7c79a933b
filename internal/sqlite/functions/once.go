package functions

import (
	"fmt"

	"github.com/sqlite-dtree/sqlite-dtree/internal/model"
	"github.com/sqlite-dtree/sqlite-dtree/internal/sqlite/host"
	"github.com/sqlite-dtree/sqlite-dtree/internal/table/value"
)

// oncePerStatement makes a call that is repeated with the same arguments work
// only once, as in SELECT tree_cv(…) FROM rows, until a stored model changes.
// SQLite would do that for a deterministic function, but blind to such changes.
func oncePerStatement(s *session, call host.Scalar) host.Scalar {
	const mostBytes = 16 << 20
	results, bytes, changesSeen := map[string]value.Value{}, 0, s.changes
	var key []byte
	return func(args []value.Value) (value.Value, error) {
		key = key[:0]
		for _, arg := range args {
			// A large model is known by its start, which holds its digest.
			content := arg.Bytes()
			if arg.Type() == value.BlobType && model.IsStored(content) {
				content = content[:min(len(content), comparedEveryRow)]
			}
			key = fmt.Appendf(key, "%d %v %v %d %s", arg.Type(), arg.Int(), arg.Float(), len(arg.Bytes()), content)
		}
		if result, found := results[string(key)]; found && changesSeen == s.changes {
			return result, nil
		}
		result, err := call(args)
		if changesSeen != s.changes || bytes > mostBytes {
			clear(results)
			bytes, changesSeen = 0, s.changes
		}
		if err == nil {
			results[string(key)], bytes = value.Clone(result), bytes+len(key)+len(result.Bytes())
		}
		return result, err
	}
}
