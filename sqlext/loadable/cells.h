// Values between SQLite and cells, for the C files alone.

#include <sqlite3ext.h>

#include "bridge.h"

SQLITE_EXTENSION_INIT3

static inline void read_cell(sqlite3_value *value, cell *c) {
  switch (sqlite3_value_type(value)) {
  case SQLITE_INTEGER:
    c->type = CELL_INT;
    c->integer = sqlite3_value_int64(value);
    break;
  case SQLITE_FLOAT:
    c->type = CELL_FLOAT;
    c->real = sqlite3_value_double(value);
    break;
  case SQLITE_TEXT:
    c->type = CELL_TEXT;
    c->bytes = sqlite3_value_text(value);
    c->integer = c->bytes ? sqlite3_value_bytes(value) : 0;
    break;
  case SQLITE_BLOB:
    c->type = CELL_BLOB;
    c->bytes = sqlite3_value_blob(value);
    c->integer = c->bytes ? sqlite3_value_bytes(value) : 0;
    break;
  default:
    c->type = CELL_NULL;
  }
}

static inline void set_result(sqlite3_context *ctx, const cell *c) {
  switch (c->type) {
  case CELL_INT:
    sqlite3_result_int64(ctx, c->integer);
    break;
  case CELL_FLOAT:
    sqlite3_result_double(ctx, c->real);
    break;
  case CELL_BLOB:
    sqlite3_result_blob64(ctx, c->bytes, c->integer, SQLITE_TRANSIENT);
    break;
  case CELL_TEXT:
  case CELL_JSON:
    sqlite3_result_text64(ctx, c->bytes, c->integer, SQLITE_TRANSIENT, SQLITE_UTF8);
    if (c->type == CELL_JSON) sqlite3_result_subtype(ctx, 'J');
    break;
  default:
    sqlite3_result_null(ctx);
  }
}
