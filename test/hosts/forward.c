// A Windows program that stands for one of the Linux machine, which Wine cannot wait for.
//
// It leaves its folder and arguments in FORWARD_FOLDER. wine.ts runs the real program, and leaves what it printed
// there.
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static wchar_t *file_for(const wchar_t *ending) {
    static wchar_t paths[2][MAX_PATH];
    static int turn;
    swprintf(paths[turn ^= 1], MAX_PATH, L"%ls\\%lu.%ls", _wgetenv(L"FORWARD_FOLDER"), GetCurrentProcessId(), ending);
    return paths[turn];
}

static void pass_on(const wchar_t *ending, FILE *stream) {
    FILE *file = _wfopen(file_for(ending), L"rb");
    _setmode(_fileno(stream), _O_BINARY);
    for (int byte; (byte = getc(file)) != EOF;) putc(byte, stream);
    fclose(file);
}

int wmain(int count, wchar_t **words) {
    words[0] = _wgetcwd(NULL, 0);
    FILE *request = _wfopen(file_for(L"draft"), L"wb");
    for (int index = 0; index < count; index++)
        fwrite(words[index], sizeof(wchar_t), wcslen(words[index]) + 1, request);
    fclose(request);
    _wrename(file_for(L"draft"), file_for(L"request"));
    for (;; Sleep(20)) {
        int has_failed = !_wremove(file_for(L"failed"));
        if (!has_failed && _wremove(file_for(L"done"))) continue;
        pass_on(L"stdout", stdout);
        pass_on(L"stderr", stderr);
        return has_failed;
    }
}
