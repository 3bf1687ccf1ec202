// What the files of this folder share: Windows' own headers, its text and its errors.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

enum { LONGEST_PATH = 32768, SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

extern unsigned code_page; // of the program's strings: UTF-8, unless it chooses another

// The results come from malloc(). A length of -1 takes the text with its final zero.
wchar_t *wide_from(const char *text, int length);
char *narrow_from(const wchar_t *text, int length);
bool narrow_into(char *into, size_t size, const wchar_t *text); // sets errno if it does not fit

// A path in a form that may be of any length. It lasts for one more call. No file has the result for a bad name.
const wchar_t *wide_path(const char *path);

int fail_with(int number); // sets errno, and gives -1
int fail(void);            // likewise, for GetLastError()
static inline int outcome(bool has_succeeded) { return has_succeeded ? 0 : fail(); }

// Calls it from another thread while the program's own stands still, as a signal handler would find it.
void interrupt_program(void (*callback)(void));

OSVERSIONINFOEXW windows_version(void);
void console_start(void);
void console_restore(void);

enum { TICKS_PER_SECOND = 10000000 };
#define TICKS_BEFORE_1970 116444736000000000

static inline int64_t ticks_of(FILETIME time) { return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime; }
