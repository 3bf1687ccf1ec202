// The start of the process: its arguments and its environment, as UTF-8.
#include "handles.h"

#include <corecrt_startup.h>
#include <os_traits.h>
#include <unistd.h>

char **windows_environ;

// Earlier texts are never freed, since getenv() has given them out. So only changed ones are made anew.
static char *known_or_new(const wchar_t *assignment) {
    char *text = narrow_from(assignment, -1);
    for (char **known = windows_environ; known && *known; known++) {
        if (!strcmp(*known, text)) return free(text), *known;
    }
    return text;
}

static void environment_read(void) {
    wchar_t *block = GetEnvironmentStringsW();
    size_t count = 0;
    for (wchar_t *at = block; *at; at += wcslen(at) + 1) count++;
    char **list = calloc(count + 1, sizeof *list), **next = list;
    if (!list) abort();
    for (wchar_t *at = block; *at; at += wcslen(at) + 1) *next++ = known_or_new(at);
    FreeEnvironmentStringsW(block);
    free(windows_environ);
    windows_environ = list;
}

char *windows_getenv(const char *name) {
    size_t length = strlen(name);
    for (char **entry = windows_environ; length && *entry; entry++) {
        if (!_strnicmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
    }
    return NULL;
}

int windows_setenv(const char *name, const char *value, int replaces) {
    if (!replaces && windows_getenv(name)) return 0;
    wchar_t *wide_name = wide_from(name, -1), *wide_value = value ? wide_from(value, -1) : NULL;
    int result = outcome(SetEnvironmentVariableW(wide_name, wide_value) || GetLastError() == ERROR_ENVVAR_NOT_FOUND);
    free(wide_name);
    free(wide_value);
    environment_read();
    return result;
}

int windows_unsetenv(const char *name) { return windows_setenv(name, NULL, true); }
int windows_getpid(void) { return GetCurrentProcessId(); }

void os_start(int *count, char ***words) {
    _configure_wide_argv(_crt_argv_unexpanded_arguments);
    *count = *__p___argc();
    *words = calloc(*count + 1, sizeof **words);
    for (int index = 0; index < *count; index++) (*words)[index] = narrow_from((*__p___wargv())[index], -1);
    environment_read();
    descriptors_inherit();
    console_start();
    SetErrorMode(SEM_FAILCRITICALERRORS); // an empty drive is an error, and not a dialog
}
