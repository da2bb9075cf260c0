// Programs of Go and Rust, such as esbuild and turbo, take their random bytes from this library. Wine has it from 8.14 on.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
