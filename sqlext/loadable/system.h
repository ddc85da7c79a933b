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
