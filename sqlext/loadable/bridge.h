// What the C and Go halves of dtree.so share. A call between them costs far
// more than a call within either, so values cross a row at a time, as cells.

#pragma once

#include <stdint.h>
#include <stdlib.h>

typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;

// The types of cells: those of package value, and TEXT with the JSON subtype.
enum { CELL_NULL, CELL_INT, CELL_FLOAT, CELL_TEXT, CELL_BLOB, CELL_JSON };

typedef struct {
  int64_t type;
  int64_t integer; // or the number of bytes
  double real;
  const void *bytes;
} cell;

// A reply is cells that Go has written, with their bytes, in C's memory. If
// code is not SQLITE_OK, the first cell is a message.
typedef struct {
  int code;
  int count;
  cell *cells;
  void *large; // from malloc, once small is not enough
  size_t large_size;
  int64_t small[128];
} reply;

typedef struct {
  int column, is_equal, usable, is_binary, may_be_list;
  int argument, omit;
} constraint;

typedef struct {
  int number;
  double cost, rows;
} plan;

enum { KIND_SCALAR, KIND_AGGREGATE, KIND_WINDOW, KIND_TABLE, KIND_DIRECT_TABLE };

// callbacks.c
void *reply_space(reply *r, size_t size);
int register_function(sqlite3 *db, uintptr_t function, const char *name, int kind, int arity, int flags, int memo_key);

// sqlite.c: SQLite's routines are macros in an extension, which Go cannot call.
int conn_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **stmt, const char **tail);
const char *conn_message(sqlite3 *db);
sqlite3_stmt *conn_next_writer(sqlite3 *db, sqlite3_stmt *after);
int conn_read_blob(sqlite3 *db, const char *table, const char *column, int64_t rowid, void *into, int most, int *size);
int conn_read_only(sqlite3 *db);
int64_t conn_last_rowid(sqlite3 *db);
void conn_set_last_rowid(sqlite3 *db, int64_t rowid);
const char *stmt_sql(sqlite3_stmt *stmt);
int stmt_columns(sqlite3_stmt *stmt);
const char *stmt_column_name(sqlite3_stmt *stmt, int column);
void stmt_origin(sqlite3_stmt *stmt, int column, const char *names[3]);
int stmt_parameters(sqlite3_stmt *stmt);
int stmt_read_only(sqlite3_stmt *stmt);
int stmt_bind(sqlite3_stmt *stmt, reply *args);
int stmt_step(sqlite3_stmt *stmt, cell *row, int columns);
int stmt_close(sqlite3_stmt *stmt);
