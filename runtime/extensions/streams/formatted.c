// printf() and sscanf() on streams.
#include "stream.h"

#include "../standard/text.h"

static int64_t print_to(Value handle, String *format, Array *values, int64_t preceding) {
    String *text = stream_of(handle, 1) ? format_values(format, values, preceding) : NULL;
    if (!text) return 0;
    Stream *stream = stream_of(handle, 1); // a __toString() may have closed it
    int64_t length = text->length;
    if (stream) stream_write(stream, text->data, length);
    string_release(text);
    return length;
}

int64_t php_fprintf(Value handle, String *format, Array *values) { return print_to(handle, format, values, 2); }
int64_t php_vfprintf(Value handle, String *format, Array *values) { return print_to(handle, format, values, -1); }

Value php_fscanf(Value handle, String *format, Array *references) {
    Stream *stream = stream_of(handle, 1);
    String *line = stream ? stream_read_line(stream, -1) : NULL;
    if (!line) return FALSE_VALUE;
    Value result = scan_string(line, format, references);
    string_release(line);
    return result;
}
