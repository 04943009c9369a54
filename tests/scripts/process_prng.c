/* Rust's library seeds its hash tables with ProcessPrng. Windows 10 has that function, in
   bcryptprimitives.dll, but Debian 12's wine does not. This supplies it, from an older one. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) {
    return RtlGenRandom(buffer, (ULONG)size);
}
