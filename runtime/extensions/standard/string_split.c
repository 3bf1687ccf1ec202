// Cutting strings into pieces, and joining pieces.
#include "blocks.h"

static Array *explode_at_byte(String *string, char separator, int64_t count) {
    Array *pieces = array_new_of_kind(ARRAY_VALUES, count);
    Value *piece = array_values(pieces), *last = piece + count - 1;
    const char *start = string->data, *end = string_end(string);
    for (const char *at = start; piece < last; at += sizeof(Block)) {
        uint32_t places = block_mask(block_load_last(at, end) == (int8_t)separator);
        for (; places && piece < last; places &= places - 1) {
            const char *stop = at + __builtin_ctz(places);
            *piece++ = span_value(start, stop);
            start = stop + 1;
        }
    }
    *last = string_value(string_slice(string, start - string->data, end - start));
    array_set_length(pieces, count);
    return pieces;
}

Array *php_explode(String *separator, String *string, int64_t limit) {
    if (separator->length == 0) return REJECT_ARGUMENT(1, "must not be empty");
    const char *at = string->data, *end = string_end(string);
    // Counting first sizes the list exactly, but a small limit must not scan the whole string.
    int64_t count = limit >= 0 && limit <= 16 ? larger(limit, 1) : bytes_count(at, end, separator) + 1;
    count = limit < 0 ? count + limit : smaller(count, larger(limit, 1));
    if (count <= 0) return array_retain(&empty_array);
    if (limit > 16 && separator->length == 1) return explode_at_byte(string, separator->data[0], count);
    Array *pieces = array_new_of_kind(ARRAY_VALUES, count);
    for (int64_t cuts = limit < 0 ? count : count - 1; cuts > 0; cuts--) {
        const char *found = bytes_find(at, end, separator->data, separator->length);
        if (!found) break;
        array_push(pieces, span_value(at, found));
        at = found + separator->length;
    }
    if (limit >= 0) array_push(pieces, string_value(string_slice(string, at - string->data, end - at)));
    return pieces;
}

static String *join_converting(String *separator, Array *pieces) {
    Builder builder = {0};
    bool first = true;
    ARRAY_EACH(pieces, position) {
        if (!first) builder_add_span(&builder, separator->data, string_end(separator));
        first = false;
        Value piece = array_value_at(pieces, position);
        if (piece.tag == TAG_INT) {
            builder_add_int(&builder, piece.bits);
            continue;
        }
        String *text = string_of_value(piece);
        builder_add_span(&builder, text->data, string_end(text));
        string_release(text);
    }
    return builder_finish(&builder);
}

static String *join(String *separator, Array *pieces) {
    int64_t count = pieces->count;
    if (count == 0) return string_of_bytes("", 0);
    if (count == 1) return string_of_value(array_value_at(pieces, array_seek(pieces, 0)));
    if (pieces->kind != ARRAY_VALUES || !array_is_flat(pieces)) return join_converting(separator, pieces);
    const Value *values = pieces->data;
    int64_t length = separator->length * (count - 1);
    for (int64_t index = 0; index < count; index++) {
        if (values[index].tag != TAG_STRING) return join_converting(separator, pieces);
        length += as_string(values[index])->length;
    }
    if (length == 0) return string_of_bytes("", 0);
    String *result = string_allocate(length);
    char *out = result->data;
    for (int64_t index = 0; index < count; index++) {
        if (index) out = bytes_copy(out, separator->data, separator->length);
        out = bytes_copy(out, as_string(values[index])->data, as_string(values[index])->length);
    }
    return result;
}

String *php_implode(Value separator, Value array) {
    if (array.tag == TAG_ARRAY) {
        if (separator.tag == TAG_STRING) return join(as_string(separator), as_array(array));
        throw_argument_error(&class_TypeError, 1, "must be of type string, array given");
    } else {
        if (separator.tag == TAG_ARRAY) return join((String *)&empty_string, as_array(separator));
        throw_error(&class_TypeError,
                    "%s(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of type array, "
                    "null given",
                    current_builtin_name());
    }
    return NULL;
}

Array *php_str_split(String *string, int64_t length) {
    if (length < 1) return REJECT_ARGUMENT(2, "must be greater than 0");
    if (string->length == 0) return array_retain(&empty_array);
    length = smaller(length, string->length);
    Array *pieces = array_new_of_kind(ARRAY_VALUES, (string->length + length - 1) / length);
    for (int64_t offset = 0; offset < string->length; offset += length) {
        array_push(pieces, string_value(string_slice(string, offset, smaller(length, string->length - offset))));
    }
    return pieces;
}

String *php_chunk_split(String *string, int64_t length, String *separator) {
    if (length < 1) return REJECT_ARGUMENT(2, "must be greater than 0");
    int64_t chunks = length > string->length ? 1 : (string->length + length - 1) / length;
    String *result = string_allocate(checked_size(chunks, separator->length, string->length));
    char *out = result->data;
    for (int64_t offset = 0; chunks-- > 0; offset += length) {
        out = bytes_copy(out, string->data + offset, smaller(length, string->length - offset));
        out = bytes_copy(out, separator->data, separator->length);
    }
    return result;
}

Value php_strtok(String *string, Value token) {
    static String *subject;
    static int64_t position;
    if (token.tag == TAG_STRING) {
        string_retain(string);
        if (subject) string_release(subject);
        subject = string;
        position = 0;
    }
    if (!subject) return WARN_FALSE("Both arguments must be provided when starting tokenization");
    if (position >= subject->length) return FALSE_VALUE;
    ByteSet separators = byte_set_of(token.tag == TAG_STRING ? as_string(token) : string);
    while (position < subject->length && byte_set_has(&separators, subject->data[position])) position++;
    if (position == subject->length) {
        string_release(subject);
        subject = NULL;
        return FALSE_VALUE;
    }
    int64_t start = position;
    while (position < subject->length && !byte_set_has(&separators, subject->data[position])) position++;
    return string_value(string_slice(subject, start, position++ - start));
}

// With a break of one byte and no cutting, spaces turn into breaks where they stand.
static String *wrap_in_place(String *string, int64_t width, char line_break) {
    String *result = string_allocate(string->length);
    memcpy(result->data, string->data, string->length);
    const char *text = string->data, *end = string_end(string);
    for (const char *line = text; end - line > width && line < end;) {
        const char *limit = line + larger(width, 0), *stop = bytes_find_last(line, limit + 1, &line_break, 1);
        if (!stop) stop = *limit == ' ' ? limit : bytes_find_last(line + 1, limit, " ", 1);
        // A word that is too long ends at the next space or break.
        if (!stop) {
            for (stop = limit; stop < end && *stop != ' ' && *stop != line_break;) stop++;
        }
        if (stop < end) result->data[stop - text] = line_break;
        line = stop + 1;
    }
    return result;
}

String *php_wordwrap(String *string, int64_t width, String *line_break, bool cut) {
    if (string->length == 0) return string_retain(string);
    if (line_break->length == 0) return REJECT_ARGUMENT(3, "must not be empty");
    if (width == 0 && cut) return REJECT_ARGUMENT(4, "cannot be true when argument #2 ($width) is 0");
    if (line_break->length == 1 && !cut) return wrap_in_place(string, width, line_break->data[0]);
    Builder builder = {0};
    const char *line = string->data, *space = line, *end = string_end(string);
    for (const char *at = line; at < end; at++) {
        if (*at == line_break->data[0] && end - at > line_break->length &&
            memcmp(at, line_break->data, line_break->length) == 0) {
            at += line_break->length - 1;
            builder_add_span(&builder, line, at + 1);
            line = space = at + 1;
            continue;
        }
        if (*at == ' ') space = at;
        bool has_space = *at == ' ' || line < space;
        if (at - line < width || !(has_space || cut)) continue;
        builder_add_span(&builder, line, has_space ? space : at);
        builder_add_string(&builder, line_break);
        line = has_space ? space + 1 : at;
        if (*at != ' ') space = line;
    }
    builder_add_span(&builder, line, end);
    return builder_finish(&builder);
}

Value php_str_word_count(String *string, int64_t format, Value characters) {
    if (format < 0 || format > 2) return REJECT_ARGUMENT_VALUE(2, "must be a valid format value");
    ByteSet extra = characters.tag == TAG_STRING ? byte_set_of_ranges(as_string(characters)) : (ByteSet){0};
    const char *at = string->data, *end = string_end(string);
    if ((*at == '\'' || *at == '-') && !byte_set_has(&extra, *at)) at++;
    if (string->length && end[-1] == '-' && !byte_set_has(&extra, '-')) end--;
    byte_set_add(&extra, '\'');
    byte_set_add(&extra, '-');
    Array *words = format ? array_new(0) : NULL;
    int64_t count = 0;
    for (; at < end; at++) {
        const char *start = at;
        while (at < end && (byte_is(*at, BYTE_ALPHA) || byte_set_has(&extra, *at))) at++;
        if (at == start) continue;
        if (words) array_set_int(words, format == 1 ? count : start - string->data, span_value(start, at));
        count++;
    }
    return words ? array_value(words) : int_value(count);
}
