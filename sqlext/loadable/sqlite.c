//go:build loadable

// The calls that Go makes into SQLite.

#include "cells.h"

int conn_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **stmt, const char **tail) {
  return sqlite3_prepare_v2(db, sql, -1, stmt, tail);
}

const char *conn_message(sqlite3 *db) { return sqlite3_errmsg(db); }
int conn_read_only(sqlite3 *db) { return sqlite3_db_readonly(db, "main"); }
int64_t conn_last_rowid(sqlite3 *db) { return sqlite3_last_insert_rowid(db); }
void conn_set_last_rowid(sqlite3 *db, int64_t rowid) { sqlite3_set_last_insert_rowid(db, rowid); }

sqlite3_stmt *conn_next_writer(sqlite3 *db, sqlite3_stmt *stmt) {
  do {
    stmt = sqlite3_next_stmt(db, stmt);
  } while (stmt && (!sqlite3_stmt_busy(stmt) || sqlite3_stmt_readonly(stmt)));
  return stmt;
}

int conn_read_blob(sqlite3 *db, const char *table, const char *column, int64_t rowid, void *into, int most, int *size) {
  sqlite3_blob *blob;
  int code = sqlite3_blob_open(db, "main", table, column, rowid, 0, &blob);
  if (code != SQLITE_OK) return code;
  *size = sqlite3_blob_bytes(blob);
  code = sqlite3_blob_read(blob, into, *size < most ? *size : most, 0);
  sqlite3_blob_close(blob);
  return code;
}

const char *stmt_sql(sqlite3_stmt *stmt) { return sqlite3_sql(stmt); }
int stmt_columns(sqlite3_stmt *stmt) { return sqlite3_column_count(stmt); }
const char *stmt_column_name(sqlite3_stmt *stmt, int column) { return sqlite3_column_name(stmt, column); }
int stmt_parameters(sqlite3_stmt *stmt) { return sqlite3_bind_parameter_count(stmt); }
int stmt_read_only(sqlite3_stmt *stmt) { return sqlite3_stmt_readonly(stmt); }
int stmt_close(sqlite3_stmt *stmt) { return sqlite3_finalize(stmt); }

void stmt_origin(sqlite3_stmt *stmt, int column, const char *names[3]) {
  if (!sqlite3_api->column_origin_name) return; // built without column metadata
  names[0] = sqlite3_column_database_name(stmt, column);
  names[1] = sqlite3_column_table_name(stmt, column);
  names[2] = sqlite3_column_origin_name(stmt, column);
}

static int bind_cell(sqlite3_stmt *stmt, int place, const cell *c) {
  switch (c->type) {
  case CELL_NULL:
    return sqlite3_bind_null(stmt, place);
  case CELL_INT:
    return sqlite3_bind_int64(stmt, place, c->integer);
  case CELL_FLOAT:
    return sqlite3_bind_double(stmt, place, c->real);
  case CELL_BLOB:
    return sqlite3_bind_blob64(stmt, place, c->bytes, c->integer, SQLITE_TRANSIENT);
  }
  return sqlite3_bind_text64(stmt, place, c->bytes, c->integer, SQLITE_TRANSIENT, SQLITE_UTF8);
}

int stmt_bind(sqlite3_stmt *stmt, reply *args) {
  int code = args->code;
  sqlite3_reset(stmt);
  for (int i = 0; i < args->count && code == SQLITE_OK; i++) code = bind_cell(stmt, i + 1, &args->cells[i]);
  return code;
}

int stmt_step(sqlite3_stmt *stmt, cell *row, int columns) {
  int code = stmt ? sqlite3_step(stmt) : SQLITE_DONE;
  // The values are safe to read directly, as the calling function holds the connection's mutex.
  for (int i = 0; code == SQLITE_ROW && i < columns; i++) read_cell(sqlite3_column_value(stmt, i), &row[i]);
  return code;
}
