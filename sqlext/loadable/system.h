// What differs between Linux, Windows and macOS.

#pragma once

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

// Whether this process was forked after loading the library. Go's threads do
// not survive a fork, and a call into Go would then hang.
extern int forked;

// Go's stacks are too small for a signal handler, so each handler needs the flag SA_ONSTACK. Go adds it
// only as it starts, and Node and Python install theirs later without it. This adds it to any that lacks it.
void keep_signals_off_go_stacks(void);

// This does so at most once in a tick of the clock, for the calls that are made for each row.
void keep_signals_off_go_stacks_lately(void);
