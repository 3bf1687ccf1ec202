// Reading and writing CSV with PHP's rules: an escape character keeps itself and the byte after it.
#include "stream.h"
#include "../standard/utf8.h"

enum { NO_ESCAPE = -1 };

typedef struct {
    char separator, enclosure;
    int escape;
} Dialect;

typedef struct {
    Stream *stream; // where a quoted field continues, or NULL
    String *line;
    const char *at, *end; // `end` is before the line's ending
} Reader;

// The first byte of the last well-formed character before `*end`, or zero if there is none. Moves `*end` to it.
static inline char previous_character(const char *start, const char **end) {
    for (const char *limit = *end; *end > start;) {
        const char *at = --*end;
        if (utf8_read(&at, limit) != MALFORMED) return **end;
    }
    return 0;
}

// PHP looks past malformed UTF-8 for the ending, but takes off only as many bytes as the ending has.
static inline const char *before_line_ending(const char *start, const char *end) {
    const char *at = end;
    char last = previous_character(start, &at);
    if (last == '\n') return end - 1 - (previous_character(start, &at) == '\r');
    return end - (last == '\r');
}

static void start_line(Reader *reader, OWNED String *line) {
    if (reader->line) string_release(reader->line);
    reader->line = line;
    reader->at = line->data;
    reader->end = before_line_ending(line->data, line->data + line->length);
}

static const char *field_end(Reader *reader, char separator) {
    const char *stop = reader->at;
    while (stop < reader->end && *stop != separator) stop++;
    return stop;
}

// Starts after the opening quote, and stops after the closing one.
static void read_quoted(Reader *reader, Dialect dialect, Builder *field) {
    for (;;) {
        const char *start = reader->at, *at = start, *end = reader->end;
        while (at < end && *at != dialect.enclosure) at += (unsigned char)*at == dialect.escape && at + 1 < end ? 2 : 1;
        if (at < end) {
            bool is_doubled = at + 1 < end && at[1] == dialect.enclosure;
            builder_add(field, start, at - start + is_doubled);
            reader->at = at + 1 + is_doubled;
            if (is_doubled) continue;
            return;
        }
        builder_add(field, start, reader->line->data + reader->line->length - start);
        reader->at = end;
        String *next = reader->stream ? stream_read_line(reader->stream, -1) : NULL;
        if (!next) return;
        start_line(reader, next);
    }
}

static String *read_field(Reader *reader, Dialect dialect) {
    const char *start = reader->at, *quote = start;
    while (quote < reader->end && *quote != dialect.separator && (*quote == ' ' || (*quote >= '\t' && *quote <= '\r')))
        quote++;
    if (quote == reader->end || *quote != dialect.enclosure) {
        reader->at = field_end(reader, dialect.separator);
        return string_new(start, before_line_ending(start, reader->at) - start);
    }
    Builder field = {0};
    reader->at = quote + 1;
    read_quoted(reader, dialect, &field);
    start = reader->at;
    reader->at = field_end(reader, dialect.separator);
    builder_add(&field, start, reader->at - start);
    return builder_finish(&field);
}

static Array *read_record(Stream *stream, OWNED String *line, Dialect dialect) {
    Reader reader = {.stream = stream};
    Array *fields = array_new(8);
    start_line(&reader, line);
    if (reader.at == reader.end) array_push(fields, NULL_VALUE);
    else do
            array_push(fields, string_value(read_field(&reader, dialect)));
        while (reader.at++ < reader.end);
    string_release(reader.line);
    return fields;
}

// `position` is that of the separator among the builtin's parameters. False if it threw.
static bool read_dialect(Dialect *dialect, int64_t position, String *separator, String *enclosure, Value escape) {
    if (separator->length != 1 || enclosure->length != 1) {
        throw_argument_error(&class_ValueError, position + (separator->length == 1), "must be a single character");
    } else if (escape.tag == TAG_UNDEF) {
        raise_builtin_error(E_DEPRECATED, "the $escape parameter must be provided as its default value will change");
    } else if (as_string(escape)->length > 1) {
        throw_argument_error(&class_ValueError, position + 2, "must be empty or a single character");
    }
    int escape_byte = escape.tag == TAG_UNDEF     ? '\\'
                      : as_string(escape)->length ? (unsigned char)as_string(escape)->data[0]
                                                  : NO_ESCAPE;
    *dialect = (Dialect){separator->data[0], enclosure->data[0], escape_byte};
    return !pending_exception;
}

Value php_fgetcsv(Value handle, Value length, String *separator, String *enclosure, Value escape) {
    Dialect dialect;
    Stream *stream = stream_of(handle, 1);
    if (!stream || !read_dialect(&dialect, 3, separator, enclosure, escape)) return NULL_VALUE;
    int64_t limit = length.tag == TAG_INT ? length.bits : 0;
    if (limit < 0 || limit == INT64_MAX) {
        throw_argument_error(&class_ValueError, 2, "must be between 0 and %lld", (long long)INT64_MAX - 1);
        return NULL_VALUE;
    }
    String *line = stream_read_line(stream, limit ? limit : -1);
    return line ? array_value(read_record(stream, line, dialect)) : FALSE_VALUE;
}

Array *php_str_getcsv(String *text, String *separator, String *enclosure, Value escape) {
    Dialect dialect;
    return read_dialect(&dialect, 2, separator, enclosure, escape) ? read_record(NULL, string_retain(text), dialect)
                                                                   : NULL;
}

Array *php___finish_record(Value handle, String *line, String *separator, String *enclosure, String *escape) {
    Dialect dialect;
    read_dialect(&dialect, 1, separator, enclosure, string_value(escape));
    return read_record(stream_of(handle, 1), string_retain(line), dialect);
}

static void write_field(Builder *line, String *field, Dialect dialect) {
    bool needs_quotes = false;
    for (int64_t index = 0; index < field->length && !needs_quotes; index++) {
        char byte = field->data[index];
        needs_quotes = byte == dialect.separator || byte == dialect.enclosure ||
                       (unsigned char)byte == dialect.escape || byte == '\n' || byte == '\r' || byte == '\t' ||
                       byte == ' ';
    }
    if (!needs_quotes) return builder_add_string(line, field);
    builder_add_byte(line, dialect.enclosure);
    bool is_escaped = false;
    for (int64_t index = 0; index < field->length; index++) {
        char byte = field->data[index];
        if ((unsigned char)byte == dialect.escape) is_escaped = true;
        else if (!is_escaped && byte == dialect.enclosure) builder_add_byte(line, byte);
        else is_escaped = false;
        builder_add_byte(line, byte);
    }
    builder_add_byte(line, dialect.enclosure);
}

Value php_fputcsv(Value handle, Array *fields, String *separator, String *enclosure, Value escape, String *ending) {
    Dialect dialect;
    if (!stream_of(handle, 1) || !read_dialect(&dialect, 3, separator, enclosure, escape)) return NULL_VALUE;
    Builder builder = {0};
    int64_t written = 0;
    ARRAY_EACH(fields, position) {
        String *field = value_to_string(array_value_at(fields, position));
        if (written++) builder_add_byte(&builder, dialect.separator);
        write_field(&builder, field, dialect);
        string_release(field);
    }
    builder_add_string(&builder, ending);
    String *line = builder_finish(&builder);
    Stream *stream = stream_of(handle, 1); // a __toString() may have closed it
    written = stream ? stream_write(stream, line->data, line->length) : -1;
    string_release(line);
    return int_or_false(written);
}
