// json_encode(). Each step returns whether to go on: an error stops it, unless partial output was asked for.
#include "json.h"

#include <math.h>

extern Class class_JsonSerializable;

enum {
    JSON_HEX_TAG = 1,
    JSON_HEX_AMP = 2,
    JSON_HEX_APOS = 4,
    JSON_HEX_QUOT = 8,
    JSON_FORCE_OBJECT = 16,
    JSON_NUMERIC_CHECK = 32,
    JSON_UNESCAPED_SLASHES = 64,
    JSON_PRETTY_PRINT = 128,
    JSON_UNESCAPED_UNICODE = 256,
    JSON_PARTIAL_OUTPUT_ON_ERROR = 512,
    JSON_PRESERVE_ZERO_FRACTION = 1024,
    JSON_UNESCAPED_LINE_TERMINATORS = 2048,
    HEX_FLAGS = JSON_HEX_TAG | JSON_HEX_AMP | JSON_HEX_APOS,
    ALWAYS = 128, // in `escape_when`, where no flag of the caller's is tested
};

typedef struct {
    Builder out;
    int64_t flags, depth, max_depth;
    uint8_t escaping;
    JsonError error;
} Encoder;

// A byte needs attention if its entry shares a bit with `escaping`, where the flag for slashes is inverted.
static const uint8_t escape_when[256] = {
    [0 ... 31] = ALWAYS,    ['"'] = ALWAYS,         ['\\'] = ALWAYS,
    [128 ... 255] = ALWAYS, ['<'] = JSON_HEX_TAG,   ['>'] = JSON_HEX_TAG,
    ['&'] = JSON_HEX_AMP,   ['\''] = JSON_HEX_APOS, ['/'] = JSON_UNESCAPED_SLASHES,
};

// The objects and references being encoded, also by the calls that jsonSerialize() interrupted. The outermost are
// searched one by one; deeper ones are the keys of an array.
enum { LISTED_DEPTH = 32 };
static struct {
    int64_t count, listed[LISTED_DEPTH];
    Array *deeper;
} open_values;

static bool encode_value(Encoder *encoder, Value value);

static COLD bool fail(Encoder *encoder, JsonError error, const char *stand_in) {
    encoder->error = error;
    builder_add_c(&encoder->out, stand_in);
    return encoder->flags & JSON_PARTIAL_OUTPUT_ON_ERROR;
}

static void add_float(Encoder *encoder, double number, bool keep_fraction) {
    Builder *out = &encoder->out;
    int64_t start = out->length;
    builder_add_float(out, number, ini_serialize_precision);
    bool has_point = false;
    for (char *at = out->string->data + start; at < out->string->data + out->length; at++) {
        if (*at == 'E') *at = 'e';
        has_point |= *at == '.';
    }
    if (keep_fraction && !has_point) builder_add(out, ".0", 2);
}

static char *write_code_unit(char *out, int32_t unit) {
    *out++ = '\\';
    *out++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4) *out++ = "0123456789abcdef"[unit >> shift & 15];
    return out;
}

static char *write_ascii_escape(char *out, char byte, int64_t flags) {
    static const char letters[128] = {
        ['"'] = '"', ['\\'] = '\\', ['/'] = '/', ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    if (letters[(int)byte] && !(byte == '"' && flags & JSON_HEX_QUOT)) {
        *out++ = '\\';
        *out++ = letters[(int)byte];
        return out;
    }
    out = write_code_unit(out, byte);
    if (byte >= ' ') out[-1] = byte_upper(out[-1]);
    return out;
}

static char *write_non_ascii(char *out, int32_t code, int64_t flags) {
    bool ends_line = (code | 1) == 0x2029 && !(flags & JSON_UNESCAPED_LINE_TERMINATORS);
    if (flags & JSON_UNESCAPED_UNICODE && !ends_line) return utf8_write(out, code);
    if (code < 0x10000) return write_code_unit(out, code);
    return write_code_unit(write_code_unit(out, high_surrogate(code)), low_surrogate(code));
}

static inline uint32_t special_bytes(Encoder *encoder, Block bytes) {
    int8_t slash = encoder->escaping & JSON_UNESCAPED_SLASHES ? '/' : '"';
    return block_mask((bytes < ' ') | (bytes == '"') | (bytes == '\\') | (bytes == slash));
}

// Up to the next byte that needs attention, which may be the zero that ends the string. May write a block too much.
static inline char *copy_plain(Encoder *encoder, char *out, const char **cursor, const char *end) {
    const char *at = *cursor;
    if (encoder->escaping & HEX_FLAGS) {
        while (!(escape_when[(uint8_t)*at] & encoder->escaping)) *out++ = *at++;
    } else {
        for (int plain = sizeof(Block); plain == sizeof(Block); at += plain, out += plain) {
            Block bytes = block_load_last(at, end);
            block_store(out, bytes);
            plain = __builtin_ctz(special_bytes(encoder, bytes) | 1 << 16);
        }
    }
    *cursor = at;
    return out;
}

// Goes on from `at`, the first byte that needs attention, and closes the quotes.
static bool add_escaped(Encoder *encoder, const char *at, const char *end) {
    Builder *builder = &encoder->out;
    while (at < end) {
        char *start = builder_reserve(builder, end - at + 12 + sizeof(Block)), *out = start;
        if ((uint8_t)*at < 0x80) {
            out = write_ascii_escape(out, *at++, encoder->flags);
        } else {
            int32_t code = utf8_read_greedily(&at, end);
            if (code != MALFORMED) out = write_non_ascii(out, code, encoder->flags);
            else if (!(encoder->flags & (JSON_INVALID_UTF8_IGNORE | JSON_INVALID_UTF8_SUBSTITUTE))) return false;
            else if (!(encoder->flags & JSON_INVALID_UTF8_IGNORE))
                out = write_non_ascii(out, REPLACEMENT_CHARACTER, encoder->flags);
        }
        builder->length += copy_plain(encoder, out, &at, end) - start;
    }
    builder_add_byte(builder, '"');
    return true;
}

static __attribute__((noinline)) bool encode_any_text(Encoder *encoder, String *text, const char *stand_in) {
    int64_t before = encoder->out.length;
    char *start = builder_reserve(&encoder->out, text->length + 1 + sizeof(Block));
    const char *at = text->data;
    *start = '"';
    encoder->out.length += copy_plain(encoder, start + 1, &at, string_end(text)) - start;
    if (add_escaped(encoder, at, string_end(text))) return true;
    encoder->out.length = before;
    return fail(encoder, JSON_ERROR_UTF8, stand_in);
}

// Most texts fit in a block, and have nothing to escape.
static inline __attribute__((always_inline)) bool encode_text(Encoder *encoder, String *text, const char *stand_in) {
    int64_t length = text->length;
    Block bytes = block_load_last(text->data, string_end(text));
    if (encoder->escaping & HEX_FLAGS || __builtin_ctz(special_bytes(encoder, bytes) | 1 << 16) != length) {
        return encode_any_text(encoder, text, stand_in);
    }
    char *out = builder_reserve(&encoder->out, 2 + sizeof(Block));
    block_store(out + 1, bytes);
    out[0] = out[length + 1] = '"';
    encoder->out.length += length + 2;
    return true;
}

static inline bool encode_string(Encoder *encoder, String *text) {
    if (unlikely(encoder->flags & JSON_NUMERIC_CHECK)) {
        bool whole;
        Value number = string_to_number(text->data, text->length, &whole);
        if (number.tag != TAG_UNDEF && whole && isfinite(value_to_float(number))) return encode_value(encoder, number);
    }
    return encode_text(encoder, text, "null");
}

static inline void break_line(Encoder *encoder) {
    if (!(encoder->flags & JSON_PRETTY_PRINT)) return;
    char *out = builder_reserve(&encoder->out, 17 + 4 * encoder->depth);
    *out = '\n';
    for (int64_t column = 0; column < 4 * encoder->depth; column += 16) memset(out + 1 + column, ' ', 16);
    encoder->out.length += 1 + 4 * encoder->depth;
}

static inline bool encode_key(Encoder *encoder, Value key) {
    if (key.tag == TAG_STRING) {
        if (!encode_text(encoder, as_string(key), "\"\"")) return false;
    } else {
        builder_add_byte(&encoder->out, '"');
        builder_add_int(&encoder->out, key.bits);
        builder_add_byte(&encoder->out, '"');
    }
    memcpy(builder_reserve(&encoder->out, 2), ": ", 2);
    encoder->out.length += encoder->flags & JSON_PRETTY_PRINT ? 2 : 1;
    return true;
}

static bool is_mangled(Value key) {
    return key.tag == TAG_STRING && !as_string(key)->data[0] && as_string(key)->length;
}

static bool encode_members(Encoder *encoder, Array *members, bool of_object) {
    if ((char *)__builtin_frame_address(0) < stack_limit) return fail(encoder, JSON_ERROR_DEPTH, "null");
    bool is_list = !of_object && !(encoder->flags & JSON_FORCE_OBJECT) && array_is_list(members), is_empty = true;
    builder_add_byte(&encoder->out, is_list ? '[' : '{');
    encoder->depth++;
    ARRAY_EACH(members, position) {
        Value key = is_list ? NULL_VALUE : array_key_at(members, position);
        if (of_object && is_mangled(key)) continue;
        if (!is_empty) builder_add_byte(&encoder->out, ',');
        is_empty = false;
        break_line(encoder);
        if (!is_list && !encode_key(encoder, key)) return false;
        Value member = array_raw_at(members, position); // an unshared reference can close a cycle too
        if (!(member.tag == TAG_STRING ? encode_string(encoder, as_string(member)) : encode_value(encoder, member)))
            return false;
    }
    if (encoder->depth-- > encoder->max_depth && !fail(encoder, JSON_ERROR_DEPTH, "")) return false;
    if (!is_empty) break_line(encoder);
    builder_add_byte(&encoder->out, is_list ? ']' : '}');
    return true;
}

static bool encode_properties(Encoder *encoder, Object *object) {
    bool is_plain = object->class == &class_stdClass;
    bool has_own_view = object->class->declaration->native || object->class->magic[MAGIC_PROPERTIES];
    Array *properties = is_plain       ? array_retain(object->dynamic ? object->dynamic : &empty_array)
                        : has_own_view ? object_to_array(object)
                                       : object_variables(object, NULL);
    bool goes_on = !pending_exception && encode_members(encoder, properties, true);
    if (properties) array_release(properties);
    return goes_on;
}

static bool encode_object(Encoder *encoder, Object *object) {
    Class *class = object->class;
    Value stand_in;
    if (class == &class_stdClass) return encode_properties(encoder, object);
    if (class_is(class, &class_JsonSerializable)) {
        stand_in = method_call(object, LITERAL("jsonSerialize"), 0, NULL);
    } else if (class->flags & IS_ENUM) {
        if (!class->declaration->backing_type) return fail(encoder, JSON_ERROR_NON_BACKED_ENUM, "0");
        stand_in = op_property(object_value(object), LITERAL("value"), NULL, NULL, FETCH_READ, current_site);
    } else {
        return encode_properties(encoder, object);
    }
    bool is_itself = stand_in.tag == TAG_OBJECT && as_object(stand_in) == object;
    bool goes_on =
        !pending_exception && (is_itself ? encode_properties(encoder, object) : encode_value(encoder, stand_in));
    value_release(stand_in);
    return goes_on;
}

// False if it is open already.
static inline bool open_value(int64_t address) {
    int64_t depth = open_values.count;
    for (int64_t index = 0; index < depth && index < LISTED_DEPTH; index++) {
        if (open_values.listed[index] == address) return false;
    }
    if (likely(depth < LISTED_DEPTH)) {
        open_values.listed[depth] = address;
    } else {
        if (!open_values.deeper) open_values.deeper = array_new_hash(0);
        if (array_get_int(open_values.deeper, address).tag != TAG_UNDEF) return false;
        array_set_int(open_values.deeper, address, NULL_VALUE);
    }
    open_values.count++;
    return true;
}

// For an object or a reference, through which a value can contain itself.
static bool encode_guarded(Encoder *encoder, Value value) {
    int64_t depth = open_values.count;
    Value target = value_deref(value);
    if (!open_value(target.bits)) return fail(encoder, JSON_ERROR_RECURSION, "null");
    value_retain(target);
    bool goes_on = target.tag == TAG_OBJECT ? encode_object(encoder, as_object(target))
                                            : encode_members(encoder, as_array(target), false);
    open_values.count = depth;
    if (unlikely(depth >= LISTED_DEPTH)) array_remove(open_values.deeper, int_value(target.bits));
    value_release(target);
    return goes_on;
}

static inline void builder_add_word(Builder *out, const char *word) {
    builder_add_span(out, word, word + strlen(word));
}

static bool encode_value(Encoder *encoder, Value value) {
    Builder *out = &encoder->out;
    switch (value.tag) {
    case TAG_NULL: builder_add_word(out, "null"); return true;
    case TAG_FALSE: builder_add_word(out, "false"); return true;
    case TAG_TRUE: builder_add_word(out, "true"); return true;
    case TAG_INT: builder_add_int(out, value.bits); return true;
    case TAG_FLOAT:
        if (!isfinite(as_float(value))) return fail(encoder, JSON_ERROR_INF_OR_NAN, "0");
        add_float(encoder, as_float(value), encoder->flags & JSON_PRESERVE_ZERO_FRACTION);
        return true;
    case TAG_STRING: return encode_string(encoder, as_string(value));
    case TAG_ARRAY:
        if (as_array(value)->count > 0 || encoder->flags & JSON_FORCE_OBJECT || encoder->depth >= encoder->max_depth) {
            return encode_members(encoder, as_array(value), false);
        }
        builder_add(out, "[]", 2);
        return true;
    case TAG_OBJECT: return encode_guarded(encoder, value);
    case TAG_REF:
        return value_deref(value).tag == TAG_ARRAY ? encode_guarded(encoder, value)
                                                   : encode_value(encoder, value_deref(value));
    default: return fail(encoder, JSON_ERROR_UNSUPPORTED_TYPE, "null");
    }
}

Value php_json_encode(Value value, int64_t flags, int64_t depth) {
    uint8_t escaping = ALWAYS | (flags ^ JSON_UNESCAPED_SLASHES);
    Encoder encoder = {.flags = flags, .max_depth = (int32_t)depth, .escaping = escaping};
    bool complete = value.tag == TAG_ARRAY && as_array(value)->count ? encode_guarded(&encoder, value)
                                                                     : encode_value(&encoder, value);
    if (!pending_exception) json_report(encoder.error, flags & JSON_PARTIAL_OUTPUT_ON_ERROR ? 0 : flags);
    if (complete) return string_value(builder_finish(&encoder.out));
    builder_discard(&encoder.out);
    return FALSE_VALUE;
}
