// The console. As under PHP it speaks UTF-8 while the program runs, and so do the programs that this one starts.
#include "handles.h"

enum { END_OF_INPUT = 26, LINE_LENGTH = 4096 };

static unsigned input_page, output_page;
static char line[4 * LINE_LENGTH];
static size_t line_start, line_end;

void console_restore(void) {
    if (!output_page) return;
    SetConsoleCP(input_page);
    SetConsoleOutputCP(output_page);
}

static BOOL WINAPI on_control(UNUSED DWORD event) {
    console_restore();
    return false;
}

void console_start(void) {
    input_page = GetConsoleCP();
    if (!(output_page = GetConsoleOutputCP())) return;
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleCtrlHandler(on_control, true);
    atexit(console_restore);
}

// Older consoles give only zeros for the bytes of UTF-8 beyond ASCII, so this reads UTF-16.
ssize_t console_read(HANDLE console, void *into, size_t size) {
    if (line_start == line_end) {
        wchar_t wide[LINE_LENGTH];
        DWORD count, more = 0;
        if (!ReadConsoleW(console, wide, LINE_LENGTH - 1, &count, NULL)) return fail();
        if (!count || wide[0] == END_OF_INPUT) return 0;
        if (IS_HIGH_SURROGATE(wide[count - 1])) ReadConsoleW(console, wide + count, 1, &more, NULL);
        line_start = 0;
        line_end = WideCharToMultiByte(GetConsoleCP(), 0, wide, count + more, line, sizeof line, NULL, NULL);
    }
    size = min(size, line_end - line_start);
    memcpy(into, line + line_start, size);
    line_start += size;
    return size;
}

// A console that edits lines has nothing to give before Enter.
bool console_has_input(HANDLE console) {
    static INPUT_RECORD events[LINE_LENGTH];
    DWORD count, mode;
    if (line_start < line_end || !GetConsoleMode(console, &mode)) return true;
    if (!PeekConsoleInputW(console, events, LINE_LENGTH, &count)) return true;
    for (DWORD index = 0; index < count; index++) {
        const KEY_EVENT_RECORD *key = &events[index].Event.KeyEvent;
        if (events[index].EventType != KEY_EVENT || !key->bKeyDown) continue;
        if (mode & ENABLE_LINE_INPUT ? key->uChar.UnicodeChar == '\r' : key->uChar.UnicodeChar != 0) return true;
    }
    return count == LINE_LENGTH;
}
