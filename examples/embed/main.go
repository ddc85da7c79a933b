// Embed shows sqlite-dtree inside a Go program: a pool of connections, a model
// for each tenant, and a prediction in a trigger.
//
//	go run ./examples/embed
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/jmoiron/sqlx"
	"golang.org/x/sync/errgroup"

	"github.com/sqlite-dtree/sqlite-dtree/sqlext"
)

// The trigger leaves guess NULL until the tenant has a model.
const schema = `
SELECT tree_init();
CREATE TABLE tickets (tenant TEXT, channel TEXT, words INTEGER, urgent TEXT, guess TEXT);
CREATE TRIGGER triage AFTER INSERT ON tickets BEGIN
    UPDATE tickets SET guess = tree_predict(
        (SELECT model FROM models WHERE name = new.tenant),
        tree_row('channel', new.channel, 'words', new.words))
    WHERE rowid = new.rowid;
END;
INSERT INTO tickets (tenant, channel, words, urgent) VALUES
    ('bank', 'phone', 20, 'yes'), ('bank', 'phone', 90, 'yes'), ('bank', 'mail', 15, 'no'), ('bank', 'mail', 80, 'no'),
    ('shop', 'phone', 10, 'no'), ('shop', 'phone', 70, 'yes'), ('shop', 'mail', 30, 'no'), ('shop', 'mail', 95, 'yes');`

const train = `
SELECT tree_save(tenant, tree_fit(urgent, tree_row('channel', channel, 'words', words)))
FROM tickets WHERE urgent IS NOT NULL GROUP BY tenant`

func main() {
	db, err := sqlext.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if err := run(context.Background(), db); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, db *sqlx.DB) error {
	if _, err := db.ExecContext(ctx, schema); err != nil {
		return err
	}
	var summaries []string
	if err := db.SelectContext(ctx, &summaries, train); err != nil {
		return err
	}

	// New tickets arrive on several connections at once.
	var arrivals errgroup.Group
	for _, tenant := range []string{"bank", "shop"} {
		arrivals.Go(func() error {
			_, err := db.ExecContext(ctx, "INSERT INTO tickets (tenant, channel, words) VALUES (?, 'phone', 12)", tenant)
			return err
		})
	}
	if err := arrivals.Wait(); err != nil {
		return err
	}

	var guesses []struct{ Tenant, Guess, Rule string }
	err := db.SelectContext(ctx, &guesses, `
		SELECT tenant, guess, tree_explain(tenant, tree_row('channel', channel, 'words', words)) ->> 'rule' AS rule
		FROM tickets WHERE urgent IS NULL ORDER BY tenant`)
	for _, g := range guesses {
		fmt.Printf("%s: urgent = %s, because %s\n", g.Tenant, g.Guess, g.Rule)
	}
	return err
}
