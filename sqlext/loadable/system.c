//go:build loadable

// SQLite unloads an extension when its connection closes, but Go's threads run
// on, so the library pins itself as it is loaded. On Linux, Go's linker does that.
// Where a process can fork, the library also notes when it has, and sees to its signals.

#include "system.h"

int forked;

#ifdef _WIN32

#include <windows.h>

__attribute__((constructor)) static void stay_loaded(void) {
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (LPCWSTR)&forked, &self);
}

void keep_signals_off_go_stacks(void) {}
void keep_signals_off_go_stacks_lately(void) {}

#else

#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <time.h>

static void note_fork(void) { forked = 1; }
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

void keep_signals_off_go_stacks(void) {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction found, replaced;
    if (sigaction(number, NULL, &found) != 0 || found.sa_handler == SIG_DFL || found.sa_handler == SIG_IGN || found.sa_flags & SA_ONSTACK) continue;
    found.sa_flags |= SA_ONSTACK;
    if (sigaction(number, &found, &replaced) == 0 && replaced.sa_handler != found.sa_handler) {
      sigaction(number--, &replaced, NULL); // another thread has just installed that, so it is put back and tried again
    }
  }
}

#ifndef CLOCK_MONOTONIC_COARSE
#define CLOCK_MONOTONIC_COARSE CLOCK_MONOTONIC
#endif

void keep_signals_off_go_stacks_lately(void) {
  static long last_tick;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  long tick = now.tv_sec * 1000 + now.tv_nsec / 1000000;
  if (__atomic_load_n(&last_tick, __ATOMIC_RELAXED) == tick) return;
  keep_signals_off_go_stacks();
  __atomic_store_n(&last_tick, tick, __ATOMIC_RELAXED);
}

#endif

#ifdef __APPLE__

#include <dlfcn.h>

__attribute__((constructor)) static void stay_loaded(void) {
  Dl_info self;
  if (dladdr(&forked, &self)) dlopen(self.dli_fname, RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE);
}

#endif
