// Between the program's strings and Windows' UTF-16, and the functions on bytes that its C library lacks.
#include "win32.h"

#include <os_traits.h>

unsigned code_page = CP_UTF8;

// As in PHP, text that is not valid is taken to be in the machine's own code page.
static int widen(wchar_t *into, int size, const char *text, int length) {
    return MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, text, length, into, size)
               ?: MultiByteToWideChar(CP_ACP, 0, text, length, into, size);
}

wchar_t *wide_from(const char *text, int length) {
    int size = length < 0 ? (int)strlen(text) + 1 : length;
    wchar_t *wide = calloc(size + 1, sizeof *wide);
    if (!wide) abort();
    widen(wide, size, text, size);
    return wide;
}

char *narrow_from(const wchar_t *text, int length) {
    int size = WideCharToMultiByte(code_page, 0, text, length, NULL, 0, NULL, NULL);
    char *narrow = calloc(size + 1, 1);
    if (!narrow) abort();
    WideCharToMultiByte(code_page, 0, text, length, narrow, size, NULL, NULL);
    return narrow;
}

bool narrow_into(char *into, size_t size, const wchar_t *text) {
    return WideCharToMultiByte(code_page, 0, text, -1, into, size, NULL, NULL) || !fail_with(ENAMETOOLONG);
}

// Windows would drop a final space or dot, and so find another file.
static bool ends_badly(const char *path) {
    size_t length = strlen(path);
    if (length < 2 || path[length - 1] != '.') return length && path[length - 1] == ' ';
    return !os_is_separator(path[length - 2]) && path[length - 2] != '.';
}

const wchar_t *wide_path(const char *path) {
    enum { LONGEST_PLAIN = MAX_PATH - 14, ROOM = 6 }; // a folder must leave room for a short name
    static wchar_t buffers[2][ROOM + LONGEST_PATH], given[LONGEST_PATH];
    static int turn;
    wchar_t *full = buffers[turn ^= 1] + ROOM;
    if (ends_badly(path) || !widen(given, LONGEST_PATH, path, -1)) return L"";
    DWORD length = GetFullPathNameW(given, LONGEST_PATH, full, NULL);
    if (!length || length >= LONGEST_PATH) return L"";
    if (length < LONGEST_PLAIN || (full[0] == '\\' && (full[2] == '?' || full[2] == '.'))) return full;
    if (full[0] == '\\') return memcpy(full - 6, L"\\\\?\\UNC", 7 * sizeof *full);
    return memcpy(full - 4, L"\\\\?\\", 4 * sizeof *full);
}

int64_t os_volume_length(const char *path) {
    if ((unsigned char)((path[0] | 32) - 'a') < 26 && path[1] == ':') return 2;
    if (!os_is_separator(path[0]) || !os_is_separator(path[1]) || !path[2] || os_is_separator(path[2])) return 0;
    int64_t server_end = 2 + strcspn(path + 2, "\\/");
    return path[server_end] ? server_end + 1 + (int64_t)strcspn(path + server_end + 1, "\\/") : server_end;
}

// Knuth, Morris and Pratt's search, so that no text takes long.
void *windows_memmem(const void *text, size_t length, const void *needle, size_t needle_length) {
    const char *bytes = text, *wanted = needle;
    if (!needle_length) return (void *)text;
    size_t *borders = calloc(needle_length, sizeof *borders), matched = 0, at;
    if (!borders) abort();
    for (at = 1; at < needle_length; at++) {
        while (matched && wanted[at] != wanted[matched]) matched = borders[matched - 1];
        borders[at] = matched += wanted[at] == wanted[matched];
    }
    for (at = matched = 0; at < length && matched < needle_length; at++) {
        while (matched && bytes[at] != wanted[matched]) matched = borders[matched - 1];
        matched += bytes[at] == wanted[matched];
    }
    free(borders);
    return matched == needle_length ? (void *)(bytes + at - needle_length) : NULL;
}
