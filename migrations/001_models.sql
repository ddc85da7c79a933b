-- A migration runs inside a SQL function, where it cannot open a transaction,
-- so each statement must be safe to run twice.

-- The key's name tells this table from a user's own table called models.
-- The model comes last, so that reading another column never walks its pages.
CREATE TABLE IF NOT EXISTS main.{models} (
    name           TEXT NOT NULL CONSTRAINT tree_model_name PRIMARY KEY,
    version        INTEGER NOT NULL DEFAULT 1,
    trained_at     TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    task           TEXT,
    algorithm      TEXT,
    source         TEXT,
    label_column   TEXT,
    training_rows  INTEGER,
    training_score REAL,
    leaves         INTEGER,
    model          BLOB NOT NULL
);

CREATE TABLE IF NOT EXISTS main.tree_migrations (
    version INTEGER PRIMARY KEY
);
