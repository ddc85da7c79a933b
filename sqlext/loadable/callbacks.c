//go:build loadable

// The calls that SQLite makes into the extension.

#include <stddef.h>
#include <string.h>

#include "cells.h"
#include "system.h"

// Our Go functions are hidden from the host program, except on Windows, where cgo must export them.
#ifdef _WIN32
#include "_cgo_export.h"
#else
#pragma GCC visibility push(hidden)
#include "_cgo_export.h"
#pragma GCC visibility pop
#endif

SQLITE_EXTENSION_INIT1

#define OLDEST_SQLITE 3037000 // for pragma_table_list

static const char after_fork[] =
    "sqlite-dtree cannot run in a process that was forked after loading it; "
    "load it only in the child, or start processes with spawn";

typedef struct {
  uintptr_t handle;
  int memo_key, is_direct;
} function;

static void start_reply(reply *r) { memset(r, 0, offsetof(reply, small)); }

void *reply_space(reply *r, size_t size) {
  if (size > r->large_size) {
    free(r->large);
    r->large = malloc(size);
    r->large_size = r->large ? size : 0;
  }
  return r->large;
}

// Arguments as cells, on the stack if they are few.
typedef struct {
  cell *cells, few[64];
} arguments;

static int read_arguments(arguments *a, int argc, sqlite3_value **argv) {
  a->cells = argc <= 64 ? a->few : malloc(argc * sizeof(cell));
  for (int i = 0; a->cells && i < argc; i++) read_cell(argv[i], &a->cells[i]);
  return a->cells != NULL;
}

static void free_arguments(arguments *a) {
  if (a->cells != a->few) free(a->cells);
}

// Scalars and aggregates.

// Every call into Go that does any work asks this first.
static int may_enter_go(void) {
  if (!forked) keep_signals_off_go_stacks_lately();
  return !forked;
}

static int refused(sqlite3_context *ctx) {
  if (may_enter_go()) return 0;
  sqlite3_result_error(ctx, after_fork, -1);
  return 1;
}

static void answer(sqlite3_context *ctx, reply *r) {
  if (r->code == SQLITE_NOMEM) {
    sqlite3_result_error_nomem(ctx);
  } else if (r->code != SQLITE_OK) {
    sqlite3_result_error(ctx, r->cells->bytes, r->cells->integer);
    sqlite3_result_error_code(ctx, r->code);
  } else if (r->count > 0) {
    set_result(ctx, r->cells);
  }
  free(r->large);
}

static void release_call(void *call) {
  if (!forked) goReleaseCall((uintptr_t)call);
}

static void call_scalar(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  function *f = sqlite3_user_data(ctx);
  arguments a;
  reply r;
  if (refused(ctx)) return;
  if (f->is_direct) keep_signals_off_go_stacks();
  if (!read_arguments(&a, argc, argv)) return sqlite3_result_error_nomem(ctx);
  start_reply(&r);
  uintptr_t known = (uintptr_t)sqlite3_get_auxdata(ctx, f->memo_key);
  uintptr_t call = goCallScalar(f->handle, known, a.cells, argc, &r);
  if (!known) sqlite3_set_auxdata(ctx, f->memo_key, (void *)call, release_call);
  answer(ctx, &r);
  free_arguments(&a);
}

static void move_row(sqlite3_context *ctx, int argc, sqlite3_value **argv, int inverse) {
  function *f = sqlite3_user_data(ctx);
  uintptr_t *group = sqlite3_aggregate_context(ctx, sizeof *group);
  arguments a;
  reply r;
  if (refused(ctx)) return;
  if (!group || !read_arguments(&a, argc, argv)) return sqlite3_result_error_nomem(ctx);
  start_reply(&r);
  *group = goStep(f->handle, *group, a.cells, argc, inverse, &r);
  answer(ctx, &r);
  free_arguments(&a);
}

static void group_value(sqlite3_context *ctx, int final) {
  uintptr_t *group = sqlite3_aggregate_context(ctx, 0);
  reply r;
  if (refused(ctx) || !group || !*group) return; // no rows give NULL
  start_reply(&r);
  goValue(*group, final, &r);
  answer(ctx, &r);
}

static void step(sqlite3_context *ctx, int argc, sqlite3_value **argv) { move_row(ctx, argc, argv, 0); }
static void inverse(sqlite3_context *ctx, int argc, sqlite3_value **argv) { move_row(ctx, argc, argv, 1); }
static void value(sqlite3_context *ctx) { group_value(ctx, 0); }
static void final(sqlite3_context *ctx) { group_value(ctx, 1); }

// Table functions.

typedef struct {
  sqlite3_vtab base;
  function *function;
} table;

typedef struct {
  sqlite3_vtab_cursor base;
  uintptr_t handle;
  int64_t rowid;
  reply row; // no cells after the last
} cursor;

static int fail(sqlite3_vtab *t, int code, const char *message, int size) {
  sqlite3_free(t->zErrMsg);
  t->zErrMsg = sqlite3_mprintf("%.*s", size, message);
  return code;
}

static int fail_forked(sqlite3_vtab *t) { return fail(t, SQLITE_ERROR, after_fork, sizeof after_fork); }

static int connect_table(sqlite3 *db, void *aux, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
  function *f = aux;
  if (forked) {
    *error = sqlite3_mprintf("%s", after_fork);
    return SQLITE_ERROR;
  }
  char *schema = goSchema(f->handle);
  int code = sqlite3_declare_vtab(db, schema);
  free(schema);
  if (code != SQLITE_OK) return code;
  sqlite3_vtab_config(db, f->is_direct ? SQLITE_VTAB_DIRECTONLY : SQLITE_VTAB_INNOCUOUS);
  table *t = calloc(1, sizeof *t);
  if (!t) return SQLITE_NOMEM;
  t->function = f;
  *out = &t->base;
  return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *t) {
  free(t);
  return SQLITE_OK;
}

static int best_index(sqlite3_vtab *t, sqlite3_index_info *info) {
  if (!may_enter_go()) return fail_forked(t);
  constraint *list = calloc(info->nConstraint + 1, sizeof *list);
  if (!list) return SQLITE_NOMEM;
  for (int i = 0; i < info->nConstraint; i++) {
    list[i].column = info->aConstraint[i].iColumn;
    list[i].usable = info->aConstraint[i].usable;
    list[i].is_equal = info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ;
    list[i].is_binary = list[i].is_equal && strcmp(sqlite3_vtab_collation(info, i), "BINARY") == 0;
    list[i].may_be_list = sqlite3_libversion_number() < 3038000 || sqlite3_vtab_in(info, i, -1);
  }
  plan p;
  int usable = goPlan(((table *)t)->function->handle, list, info->nConstraint, info->colUsed, &p);
  for (int i = 0; i < info->nConstraint; i++) {
    info->aConstraintUsage[i].argvIndex = list[i].argument;
    info->aConstraintUsage[i].omit = list[i].omit;
  }
  info->idxNum = p.number;
  info->estimatedCost = p.cost;
  info->estimatedRows = p.rows;
  free(list);
  return usable ? SQLITE_OK : SQLITE_CONSTRAINT;
}

static int open_cursor(sqlite3_vtab *t, sqlite3_vtab_cursor **out) {
  if (forked) return fail_forked(t);
  cursor *c = calloc(1, sizeof *c);
  if (!c) return SQLITE_NOMEM;
  c->handle = goOpen(((table *)t)->function->handle);
  *out = &c->base;
  return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  cursor *c = (cursor *)base;
  if (!forked) goClose(c->handle);
  free(c->row.large);
  free(c);
  return SQLITE_OK;
}

static int check_row(cursor *c) {
  if (c->row.code == SQLITE_OK || c->row.code == SQLITE_NOMEM) return c->row.code;
  return fail(c->base.pVtab, c->row.code, c->row.cells->bytes, c->row.cells->integer);
}

static int filter(sqlite3_vtab_cursor *base, int number, const char *unused, int argc, sqlite3_value **argv) {
  cursor *c = (cursor *)base;
  arguments a;
  if (!may_enter_go()) return fail_forked(base->pVtab);
  if (!read_arguments(&a, argc, argv)) return SQLITE_NOMEM;
  c->rowid = goFilter(c->handle, number, a.cells, argc, &c->row);
  free_arguments(&a);
  return check_row(c);
}

static int next(sqlite3_vtab_cursor *base) {
  cursor *c = (cursor *)base;
  if (!may_enter_go()) return fail_forked(base->pVtab);
  c->rowid = goNext(c->handle, &c->row);
  return check_row(c);
}

static int is_done(sqlite3_vtab_cursor *base) { return ((cursor *)base)->row.count == 0; }

static int column(sqlite3_vtab_cursor *base, sqlite3_context *ctx, int i) {
  cursor *c = (cursor *)base;
  reply hidden;
  if (i < c->row.count) {
    set_result(ctx, &c->row.cells[i]);
  } else if (!refused(ctx)) {
    start_reply(&hidden);
    goColumn(c->handle, i, &hidden);
    answer(ctx, &hidden);
  }
  return SQLITE_OK;
}

static int row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *out) {
  *out = ((cursor *)base)->rowid;
  return SQLITE_OK;
}

static const sqlite3_module table_module = {
    .xConnect = connect_table, .xBestIndex = best_index, .xDisconnect = disconnect_table,
    .xOpen = open_cursor, .xClose = close_cursor, .xFilter = filter,
    .xNext = next, .xEof = is_done, .xColumn = column, .xRowid = row_id,
};

// Loading.

static void release_function(void *f) {
  if (!forked) goReleaseFunction(((function *)f)->handle);
  free(f);
}

int register_function(sqlite3 *db, uintptr_t handle, const char *name, int kind, int arity, int flags, int memo_key) {
  function *f = malloc(sizeof *f);
  if (!f) return SQLITE_NOMEM;
  *f = (function){handle, memo_key, kind == KIND_DIRECT_TABLE || (kind == KIND_SCALAR && flags & SQLITE_DIRECTONLY)};
  switch (kind) {
  case KIND_SCALAR:
    return sqlite3_create_function_v2(db, name, arity, flags, f, call_scalar, NULL, NULL, release_function);
  case KIND_AGGREGATE:
    return sqlite3_create_function_v2(db, name, arity, flags, f, NULL, step, final, release_function);
  case KIND_WINDOW:
    return sqlite3_create_window_function(db, name, arity, flags, f, step, final, value, inverse, release_function);
  }
  return sqlite3_create_module_v2(db, name, &table_module, f, release_function);
}

EXPORTED int sqlite3_extension_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
  const sqlite3_api_routines *first = NULL;
  if (!may_enter_go()) {
    *error = api->mprintf("%s", after_fork);
  } else if (api->libversion_number() < OLDEST_SQLITE) {
    *error = api->mprintf("sqlite-dtree needs SQLite 3.37 or newer, and this is %s", api->libversion());
  } else if (!__atomic_compare_exchange_n(&sqlite3_api, &first, api, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && first != api) {
    *error = api->mprintf("sqlite-dtree already serves another SQLite in this process; load a copy of the file under another name");
  } else if (goRegister(db, api->libversion_number()) != SQLITE_OK) {
    *error = api->mprintf("sqlite-dtree cannot register its functions: %s", api->errmsg(db));
  } else {
    return SQLITE_OK;
  }
  return SQLITE_ERROR;
}
