// What system.php and constants.php ask of Windows.
#include "php.h"

#include "os/windows/handles.h"

int64_t php___windows_version(int64_t field) {
    OSVERSIONINFOEXW is = windows_version();
    return (int64_t[]){is.dwMajorVersion,    is.dwMinorVersion,    is.dwBuildNumber, is.dwPlatformId,
                       is.wServicePackMajor, is.wServicePackMinor, is.wSuiteMask,    is.wProductType}[field];
}

int64_t php___code_page(int64_t kind) { return kind == 1 ? GetACP() : kind == 2 ? GetOEMCP() : code_page; }
bool php___is_code_page(int64_t number) { return number > 0 && number <= UINT16_MAX && IsValidCodePage(number); }

void php___use_code_page(int64_t number) {
    output_flush();
    code_page = number;
    SetConsoleCP(number);
    SetConsoleOutputCP(number);
}

Value php___between_code_pages(int64_t from, int64_t to, String *text) {
    if (text->length > INT_MAX) return NULL_VALUE;
    wchar_t *wide = heap_allocate((text->length + 1) * sizeof *wide);
    int length = MultiByteToWideChar(from, from == CP_UTF8 ? MB_ERR_INVALID_CHARS : 0, text->data, text->length, wide,
                                     text->length);
    String *result = string_allocate(WideCharToMultiByte(to, 0, wide, length, NULL, 0, NULL, NULL));
    WideCharToMultiByte(to, 0, wide, length, result->data, result->length, NULL, NULL);
    heap_free(wide);
    return result->length || !text->length ? string_value(result) : (string_release(result), NULL_VALUE);
}

bool php___console_sequences(int64_t descriptor, Value wish) {
    HANDLE console = handle_of(descriptor);
    DWORD mode, flag = ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    bool is_input = GetNumberOfConsoleInputEvents(console, &(DWORD){0});
    if (is_input || !GetConsoleMode(console, &mode)) return false;
    if (wish.tag == TAG_NULL) return mode & flag;
    return SetConsoleMode(console, wish.tag == TAG_TRUE ? mode | flag : mode & ~flag);
}

String *php_get_current_user(void) {
    wchar_t wide[257] = L"";
    char name[3 * ARRAYSIZE(wide)] = "";
    GetUserNameW(wide, &(DWORD){ARRAYSIZE(wide)});
    narrow_into(name, sizeof name, wide);
    return string_from_c(name);
}
