//go:build loadable

// SQLite unloads an extension when its connection closes, but Go's threads run
// on, so the library pins itself as it is loaded. On Linux, Go's linker does that.
// Where a process can fork, the library also notes when it has.

#include "system.h"

int forked;

#ifdef _WIN32

#include <windows.h>

__attribute__((constructor)) static void stay_loaded(void) {
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (LPCWSTR)&forked, &self);
}

#else

#include <pthread.h>
#include <stddef.h>

static void note_fork(void) { forked = 1; }
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

#endif

#ifdef __APPLE__

#include <dlfcn.h>

__attribute__((constructor)) static void stay_loaded(void) {
  Dl_info self;
  if (dladdr(&forked, &self)) dlopen(self.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}

#endif
