package sqlext_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/jmoiron/sqlx"
)

// A shop is a made-up database whose schema, spellings and sizes are random.
type shop struct {
	*testing.T
	*rand.Rand
	db *sqlx.DB
	// spell is SQL for the time that is some hours after the start.
	spell func(hours string) string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newShop(t *testing.T, seed uint64) *shop {
	s := &shop{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), db: open(t, newFile(t))}
	format := pick(s.Rand, "date(%s)", "datetime(%s)", "unixepoch(%s)", "strftime('%%Y-%%m-%%dT%%H:%%M+02:00', %s)")
	s.spell = func(hours string) string { return fmt.Sprintf(format, "'2023-01-01', ("+hours+") || ' hours'") }
	key := pick(s.Rand, "%s", "'c' || (%s)", "-7 * (%s)")
	customer := func(number string) string { return fmt.Sprintf(key, number) }
	toCustomers, toOrders := " REFERENCES customers", " REFERENCES orders"
	if s.IntN(2) == 0 {
		toCustomers, toOrders = "", ""
	}
	// One customer has a third of the orders, so that their sums take blocks.
	check(t, second(s.db.Exec(fmt.Sprintf(`
		CREATE TABLE n AS WITH RECURSIVE n (i, r) AS (SELECT 1, %d UNION ALL SELECT i + 1, r * 48271 %% 2147483647 FROM n WHERE i < %d) SELECT * FROM n;
		CREATE TABLE customers (id PRIMARY KEY, plan, created_at);
		CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id %[3]s, ordered_at, amount, channel);
		CREATE TABLE items (order_id %[4]s, customer_id %[3]s, price);
		CREATE TABLE cases (id INTEGER PRIMARY KEY, customer_id %[3]s, other_customer_id %[3]s, as_of_time, y);
		INSERT INTO customers SELECT %[5]s, char(97 + r %% 3), %[6]s FROM n WHERE i <= 30;
		INSERT INTO orders SELECT i, iif(i %% 41, %[7]s, NULL), iif(i %% 53, %[8]s, NULL), iif(i %% 7, r %% 1000 / 8.0, NULL), iif(i %% 11, char(97 + r / 32 %% 3), NULL) FROM n;
		INSERT INTO items SELECT id, customer_id, id * 7 %% 50 FROM orders WHERE id %% 3 = 0;
		INSERT INTO cases SELECT i, %[9]s, %[10]s, %[11]s, r / 7.0 FROM n WHERE i <= 60;
		CREATE INDEX by_customer ON orders (customer_id);`,
		1+s.IntN(1<<30), pick(s.Rand, 100, 400, 2500), toCustomers, toOrders, customer("i"), s.spell("r % 3000"),
		customer("iif(i % 3, 1 + r % 32, 1)"), s.spell("r / 64 % 9000"), customer("iif(i % 4, 1 + r % 33, 1)"), customer("1 + r / 8 % 30"), s.spell("r / 64 % 90 * 100")))))
	return s
}

func second[T any](_ T, err error) error { return err }

// features returns each feature of each case that a condition picks, as tree_contributions has seen it.
func (s *shop) features(where string) (cells []struct {
	Key, Feature string
	Value        any
}) {
	check(s.T, s.db.Select(&cells, "SELECT key, feature, value FROM tree_contributions('m', ?, 'id') ORDER BY 1, 2", "SELECT * FROM cases WHERE "+where))
	return cells
}

func TestRelatedFeaturesAreThoseOfTheirSQLAndKnowNoFuture(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := newShop(t, seed)
			// Each node of such trees tries one feature, so nearly all are tested.
			get[string](t, s.db, `SELECT tree_train('m', 'cases', 'y', '{"related": true, "time": "as_of_time", "algorithm": "forest", "trees": 40, "max_features": 1, "derive": false}')`)
			check(t, second(s.db.Exec("CREATE TABLE slow AS "+get[string](t, s.db, "SELECT tree_features('m', 'cases')"))))
			fast, names := s.features("1"), map[string]bool{}
			for _, cell := range fast {
				if !get[bool](t, s.db, "SELECT count(*) FROM pragma_table_info('slow') WHERE name = ?", cell.Feature) {
					continue
				}
				names[cell.Feature] = true
				slow := get[any](t, s.db, fmt.Sprintf(`SELECT "%s" FROM slow WHERE id = %s`, cell.Feature, cell.Key))
				if !get[bool](t, s.db, "SELECT ?1 IS ?2 OR coalesce(typeof(?1) <> 'text' AND abs(?1 - ?2) < 1e-8, 0)", cell.Value, slow) {
					t.Fatalf("%s of case %s is %v; its SQL gives %v", cell.Feature, cell.Key, cell.Value, slow)
				}
			}
			if len(names) < 25 {
				t.Errorf("only %d features were compared", len(names))
			}

			now := s.spell("4000")
			before := s.features("as_of_time <= " + now)
			check(t, second(s.db.Exec("DELETE FROM orders WHERE ordered_at >= "+now+"; UPDATE items SET price = -1 WHERE order_id NOT IN (SELECT id FROM orders)")))
			if after := s.features("as_of_time <= " + now); len(before) == 0 || !reflect.DeepEqual(before, after) {
				t.Error("the features changed with the future")
			}
		})
	}
}
