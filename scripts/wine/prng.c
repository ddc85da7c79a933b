// Go asks bcryptprimitives.dll for random bytes, and Wine 8 lacks that library.
// This stands in for it during the checks, and is in no release.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, (ULONG)count); }
