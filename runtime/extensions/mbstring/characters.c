// Measuring, cutting and searching text by characters.
#include "code_pages.h"
#include "unicode.h"

static int64_t length_in(String *bytes, const Encoding *encoding) {
    if (encoding_width(encoding)) return bytes->length / encoding_width(encoding);
    String *text = text_decode(bytes, encoding);
    int64_t length = text_length(text->data, string_end(text));
    string_release(text);
    return length;
}

int64_t php_mb_strlen(String *string, Value name) {
    const Encoding *encoding = encoding_argument(name, 2);
    return encoding ? length_in(string, encoding) : 0;
}

static const char *skip_at_most(const char *at, const char *end, int64_t characters) {
    at = text_skip(at, end, characters);
    return at ? at : end;
}

String *php_mb_substr(String *string, int64_t start, Value length, Value name) {
    if (start == INT64_MIN || (length.tag == TAG_INT && length.bits == INT64_MIN)) {
        return REJECT_ARGUMENT(start == INT64_MIN ? 2 : 3, "must be between %lld and %lld", -(long long)INT64_MAX,
                               (long long)INT64_MAX);
    }
    const Encoding *encoding = encoding_argument(name, 4);
    if (!encoding) return NULL;
    int64_t width = encoding_width(encoding);
    bool needs_total = width || start < 0 || (length.tag == TAG_INT && length.bits < 0);
    int64_t count = range_clamp(needs_total ? length_in(string, encoding) : string->length, &start, length);
    if (width) return string_slice(string, start * width, count * width);
    String *text = text_decode(string, encoding);
    const char *end = string_end(text), *from = skip_at_most(text->data, end, start);
    const char *to = length.tag == TAG_INT ? skip_at_most(from, end, count) : end;
    String *part = string_slice(text, from - text->data, to - from);
    string_release(text);
    return text_encode(part, encoding);
}

// By its first byte alone.
static int claimed_size(uint8_t lead) {
    return lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf8 ? 4 : 1;
}

Array *php_mb_str_split(String *string, int64_t length, Value name) {
    if (length <= 0) return REJECT_ARGUMENT(2, "must be greater than 0");
    if (length > UINT32_MAX / 4) return REJECT_ARGUMENT(2, "is too large");
    const Encoding *encoding = encoding_argument(name, 3);
    if (!encoding) return NULL;
    int64_t width = encoding_width(encoding);
    const CodePage *page = encoding->page && *encoding->page->sizes ? encoding->page : NULL;
    bool is_cut_as_it_is = width || page || encoding == UTF8;
    String *text = is_cut_as_it_is ? string_retain(string) : text_decode(string, encoding);
    Array *pieces = array_new_of_kind(ARRAY_VALUES, length_in(string, encoding) / length + 1);
    for (int64_t start = 0, stop = 0; start < text->length; start = stop) {
        stop += width * length;
        for (int64_t count = 0; !width && count < length && stop < text->length; count++)
            stop += page ? code_page_claimed_size(text->data + stop, page) : claimed_size(text->data[stop]);
        String *piece = string_slice(text, start, smaller(stop, text->length) - start);
        array_push(pieces, string_value(is_cut_as_it_is ? piece : text_encode(piece, encoding)));
    }
    string_release(text);
    return pieces;
}

// The start of the character that the byte at `offset` belongs to.
static int64_t character_start(String *string, int64_t offset, const Encoding *encoding) {
    if (encoding == UTF8) {
        while (offset > 0 && is_continuation(string->data[offset])) offset--;
        return offset;
    }
    if (encoding->page) {
        int64_t start = 0;
        for (int64_t next = 0; next <= offset; next += code_page_claimed_size(string->data + next, encoding->page))
            start = next;
        return start;
    }
    if (encoding_width(encoding)) return offset - offset % encoding_width(encoding);
    offset -= offset % 2;
    bool is_low = offset >= 2 && offset < string->length &&
                  (string->data[offset + (encoding->order == ORDER_LITTLE)] & 0xfc) == 0xdc;
    return is_low ? offset - 2 : offset;
}

String *php_mb_strcut(String *string, int64_t start, Value length, Value name) {
    const Encoding *encoding = encoding_argument(name, 4);
    if (!encoding) return NULL;
    if (encoding->page && encoding->page->form == FORM_ISO_2022_JP)
        return throw_error(&class_Error, "mb_strcut(): %s is not supported by php-native", encoding->name), NULL;
    int64_t count = range_clamp(string->length, &start, length);
    bool is_gb18030 = encoding->page && encoding->page->ranges; // which counts the room from the offset as given
    if (!is_gb18030 && (length.tag != TAG_INT || length.bits > 0))
        count = length.tag == TAG_INT ? smaller(length.bits, string->length) : string->length;
    start = character_start(string, start, encoding);
    int64_t stop = smaller(start + count, string->length);
    if (!encoding->page || stop < string->length) stop = character_start(string, stop, encoding);
    return string_slice(string, start, larger(0, stop - start));
}

enum { FIND_LAST = 1, FIND_IGNORING_CASE = 2 };

static Value find_in_text(String *haystack, String *needle, int64_t offset, bool finds_last) {
    const char *start = haystack->data, *end = string_end(haystack);
    int64_t skipped = offset < 0 ? offset + text_length(start, end) : offset;
    const char *from = skipped < 0 ? NULL : text_skip(start, end, skipped), *found;
    if (!from) return REJECT_ARGUMENT_VALUE(3, "must be contained in argument #1 ($haystack)");
    if (finds_last && offset < 0) {
        end = skip_at_most(from, end, text_length(needle->data, string_end(needle)));
        from = start;
        skipped = 0;
    }
    found = (finds_last ? bytes_find_last : bytes_find)(from, end, needle->data, needle->length);
    return found ? int_value(skipped + text_length(from, found)) : FALSE_VALUE;
}

static String *searchable(String *bytes, const Encoding *encoding, int mode) {
    String *text = text_decode(bytes, encoding);
    if (!(mode & FIND_IGNORING_CASE)) return text;
    String *folded = text_fold(text);
    string_release(text);
    return folded;
}

static Value find(String *haystack, String *needle, int64_t offset, Value name, int mode) {
    const Encoding *encoding = encoding_argument(name, 4);
    if (!encoding) return NULL_VALUE;
    haystack = searchable(haystack, encoding, mode);
    needle = searchable(needle, encoding, mode);
    Value position = find_in_text(haystack, needle, offset, mode & FIND_LAST);
    string_release(haystack);
    string_release(needle);
    return position;
}

Value php_mb_strpos(String *haystack, String *needle, int64_t offset, Value name) {
    return find(haystack, needle, offset, name, 0);
}

Value php_mb_stripos(String *haystack, String *needle, int64_t offset, Value name) {
    return find(haystack, needle, offset, name, FIND_IGNORING_CASE);
}

Value php_mb_strrpos(String *haystack, String *needle, int64_t offset, Value name) {
    return find(haystack, needle, offset, name, FIND_LAST);
}

Value php_mb_strripos(String *haystack, String *needle, int64_t offset, Value name) {
    return find(haystack, needle, offset, name, FIND_LAST | FIND_IGNORING_CASE);
}

int64_t php_mb_strwidth(String *string, Value name) {
    const Encoding *encoding = encoding_argument(name, 2);
    if (!encoding) return 0;
    String *text = text_decode(string, encoding);
    const char *end = string_end(text), *at = skip_ascii(text->data, end);
    int64_t width = at - text->data;
    while (at < end) {
        int32_t code = utf8_read(&at, end);
        width += code >= wide_characters[0] && HAS_PROPERTY(wide_characters, code) ? 2 : 1;
    }
    string_release(text);
    return width;
}

Value php_mb_ord(String *string, Value name) {
    if (string->length == 0) return REJECT_ARGUMENT_VALUE(1, "must not be empty");
    const Encoding *encoding = encoding_argument(name, 2);
    if (!encoding) return NULL_VALUE;
    String *text = text_decode(string, encoding);
    const char *at = text->data;
    int32_t code = text->length ? utf8_read(&at, string_end(text)) : MALFORMED;
    string_release(text);
    return code == MALFORMED ? FALSE_VALUE : int_value(code);
}

Value php_mb_chr(int64_t code, Value name) {
    const Encoding *encoding = encoding_argument(name, 2);
    if (!encoding || code < 0 || code > LAST_CODE_POINT) return FALSE_VALUE;
    char bytes[4];
    if (encoding == UTF8)
        return is_surrogate(code) ? FALSE_VALUE : string_value(string_of_bytes(bytes, utf8_write(bytes, code) - bytes));
    Builder builder = {0};
    return encoding_add(&builder, encoding, code) ? string_value(encoding_finish(&builder, encoding)) : FALSE_VALUE;
}
