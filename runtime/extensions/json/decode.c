// A recursive-descent JSON parser. It relies on the zero byte that ends every String, and so checks no bounds.
//
// Members wait on one stack until their container closes, which is then allocated at its exact size. Keys repeat, so
// recent ones are shared, with their hashes.
#include "core/array_storage.h"
#include "json.h"

enum { JSON_OBJECT_AS_ARRAY = 1, JSON_BIGINT_AS_STRING = 2 };
enum { KEY_CACHE_SIZE = 1024, LONGEST_CACHED_KEY = 16 };

typedef struct {
    const char *at, *end;
    int64_t flags, depth_left;
    JsonError error;
    Value *stack;
    int64_t top, capacity;
} Parser;

static struct {
    uint64_t words[2]; // its bytes, and then zeros
    String *key;
} recent_keys[KEY_CACHE_SIZE];

static Value parse_value(Parser *parser);

static COLD Value fail(Parser *parser, JsonError error) {
    parser->error = error;
    return UNDEF_VALUE;
}

static inline bool is_blank(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }

static inline char peek(Parser *parser) {
    const char *at = parser->at;
    while ((uint8_t)*at <= ' ' && is_blank(*at)) {
        // Indentation comes in runs of spaces.
        if (*++at == ' ') at += __builtin_ctz(~block_mask(block_load_last(at, parser->end) == ' '));
    }
    parser->at = at;
    return *at;
}

static inline void push(Parser *parser, OWNED Value value) {
    if (unlikely(parser->top == parser->capacity)) {
        parser->capacity *= 2;
        parser->stack = heap_reallocate(parser->stack, parser->capacity * sizeof(Value));
    }
    parser->stack[parser->top++] = value;
}

static int32_t read_code_unit(const char *escape) {
    if (escape[0] != '\\' || escape[1] != 'u' || !is_hex_pair(escape + 2) || !is_hex_pair(escape + 4)) return MALFORMED;
    return (uint8_t)hex_pair_value(escape + 2) << 8 | (uint8_t)hex_pair_value(escape + 4);
}

static JsonError add_escape(Parser *parser, Builder *text) {
    static const char meanings[256] = {
        ['"'] = '"', ['\\'] = '\\', ['/'] = '/', ['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    char meaning = meanings[(uint8_t)parser->at[1]];
    if (meaning) {
        builder_add_byte(text, meaning);
        parser->at += 2;
        return JSON_ERROR_NONE;
    }
    int32_t code = read_code_unit(parser->at);
    if (code == MALFORMED) return JSON_ERROR_SYNTAX;
    parser->at += 6;
    if (is_surrogate(code)) {
        int32_t low = read_code_unit(parser->at);
        if (code >= 0xdc00 || low < 0xdc00 || low > 0xdfff) return JSON_ERROR_UTF16;
        code = surrogates_join(code, low);
        parser->at += 6;
    }
    builder_add_utf8(text, code);
    return JSON_ERROR_NONE;
}

// Over well-formed text that needs no decoding.
static inline const char *skip_plain_text(const char *at, const char *end) {
    for (;;) {
        Block bytes = block_load_last(at, end);
        uint32_t stops = block_mask((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
        at += stops ? __builtin_ctz(stops) : 16;
        if (!stops) continue;
        const char *next = at;
        if (likely((uint8_t)*at < 0x80) || utf8_read(&next, end) == MALFORMED) return at;
        at = next;
    }
}

static __attribute__((noinline)) Value parse_escaped_string(Parser *parser, const char *start) {
    static Builder text; // kept between calls, so that the result is allocated once
    text.length = 0;
    for (;; start = parser->at, parser->at = skip_plain_text(start, parser->end)) {
        builder_add_span(&text, start, parser->at);
        uint8_t byte = *parser->at;
        if (byte == '"') break;
        if (byte < ' ') return fail(parser, JSON_ERROR_CTRL_CHAR);
        if (byte == '\\') {
            JsonError error = add_escape(parser, &text);
            if (error) return fail(parser, error);
            continue;
        }
        if (parser->flags & JSON_INVALID_UTF8_SUBSTITUTE) builder_add_utf8(&text, REPLACEMENT_CHARACTER);
        else if (!(parser->flags & JSON_INVALID_UTF8_IGNORE)) return fail(parser, JSON_ERROR_UTF8);
        parser->at++;
    }
    parser->at++;
    if (text.length > 4096) {
        Value result = string_value(builder_finish(&text));
        text = (Builder){0};
        return result;
    }
    return string_value(string_of_bytes(text.length ? text.string->data : "", text.length));
}

// The constant keys that the program looks up, ended by NULL. A release build defines it.
__attribute__((weak)) String **php_field_names;

// The program's own copy of a key is found by its address alone.
OUTLINED String *key_new(const char *bytes, int64_t length) {
    static Array *known;
    if (!known) {
        known = array_new_hash(0);
        for (String **name = php_field_names; name && *name; name++) array_set_string(known, *name, NULL_VALUE);
    }
    String *key = string_of_span(bytes, bytes + length);
    Bucket *bucket = hash_find_string(known, key);
    if (!bucket) return key;
    string_release(key);
    return string_retain((String *)bucket->key);
}

static inline String *shared_key(const char *bytes, int64_t length) {
    Block text = block_load_last(bytes, bytes + length) & block_prefix(length);
    uint64_t first = load_word(&text), second = load_word((char *)&text + 8);
    __auto_type slot = &recent_keys[((first ^ second * 31) * 0x9e3779b97f4a7c15 >> 54) % KEY_CACHE_SIZE];
    if (slot->words[0] != first || slot->words[1] != second) {
        if (slot->key) string_release(slot->key);
        slot->key = key_new(bytes, length);
        slot->words[0] = first;
        slot->words[1] = second;
    }
    return string_retain(slot->key);
}

static inline __attribute__((always_inline)) Value parse_string(Parser *parser, bool is_key) {
    const char *start = parser->at + 1, *stop = skip_plain_text(start, parser->end);
    parser->at = stop;
    if (*stop != '"') return parse_escaped_string(parser, start);
    parser->at++;
    int64_t length = stop - start;
    if (is_key && length > 1 && length <= LONGEST_CACHED_KEY) return string_value(shared_key(start, length));
    return span_value(start, stop);
}

static inline const char *skip_digits(const char *at) {
    while (byte_is(*at, BYTE_DIGIT)) at++;
    return at;
}

static Value parse_number(Parser *parser) {
    const char *start = parser->at, *digits = start + (*start == '-'), *at = digits;
    uint64_t magnitude = 0;
    if (*at == '0') at++;
    else
        for (; byte_is(*at, BYTE_DIGIT); at++) magnitude = magnitude * 10 + *at - '0';
    if (at == digits) return fail(parser, JSON_ERROR_SYNTAX);
    const char *integer_end = at;
    if (*at == '.' && byte_is(at[1], BYTE_DIGIT)) at = skip_digits(at + 1);
    if ((*at | 32) == 'e') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        if (byte_is(*exponent, BYTE_DIGIT)) at = skip_digits(exponent);
    }
    parser->at = at;
    if (at == integer_end) {
        bool negative = digits > start;

        if (at - digits <= 19 && magnitude <= (uint64_t)INT64_MAX + negative) {
            return int_value(negative ? -magnitude : magnitude);
        }
        if (parser->flags & JSON_BIGINT_AS_STRING) return span_value(start, at);
    }
    bool whole;
    return float_value(value_to_float(string_to_number(start, at - start, &whole)));
}

static Value parse_word(Parser *parser, const char *word, Value value) {
    for (; *word; word++) {
        if (*parser->at++ != *word) return fail(parser, JSON_ERROR_SYNTAX);
    }
    return value;
}

// A token that cannot stand here. If it is malformed in itself, that is the error.
static COLD Value fail_unexpected(Parser *parser) {
    uint8_t byte = *parser->at;
    if (byte == '"') {
        value_release(parse_string(parser, false));
        return fail(parser, parser->error ? parser->error : JSON_ERROR_SYNTAX);
    }
    if (byte < ' ' && parser->at < parser->end) return fail(parser, JSON_ERROR_CTRL_CHAR);
    bool malformed = byte >= 0x80 && utf8_read(&parser->at, parser->end) == MALFORMED;
    return fail(parser, malformed ? JSON_ERROR_UTF8 : JSON_ERROR_SYNTAX);
}

static inline bool open_container(Parser *parser) {
    parser->at++;
    if (parser->depth_left-- > 0 && (char *)__builtin_frame_address(0) > stack_limit) return true;
    fail(parser, JSON_ERROR_DEPTH);
    return false;
}

static inline bool close_container(Parser *parser, char closer) {
    char byte = *parser->at;
    if (likely(byte == closer)) {
        parser->at++;
        parser->depth_left++;
        return true;
    }
    if (byte == ']' || byte == '}') fail(parser, JSON_ERROR_STATE_MISMATCH);
    else fail_unexpected(parser);
    return false;
}

static inline bool accept(Parser *parser, char byte) {
    if (peek(parser) != byte) return false;
    parser->at++;
    return true;
}

static inline bool at_closer(Parser *parser) { return peek(parser) == ']' || *parser->at == '}'; }

static Value parse_list(Parser *parser) {
    if (!open_container(parser)) return UNDEF_VALUE;
    int64_t base = parser->top;
    if (!at_closer(parser)) {
        do {
            Value element = parse_value(parser);
            if (element.tag == TAG_UNDEF) return element;
            push(parser, element);
        } while (accept(parser, ','));
    }
    if (!close_container(parser, ']')) return UNDEF_VALUE;
    int64_t count = parser->top - base;
    parser->top = base;
    return array_value(count ? op_array_from_list(parser->stack + base, count) : array_retain(&empty_array));
}

static inline __attribute__((always_inline)) bool parse_member(Parser *parser) {
    Value key = peek(parser) == '"' ? parse_string(parser, true) : fail_unexpected(parser);
    if (key.tag == TAG_UNDEF) return false;
    push(parser, key);
    Value value = !accept(parser, ':')  ? fail_unexpected(parser)
                  : peek(parser) == '"' ? parse_string(parser, false)
                                        : parse_value(parser);
    if (value.tag == TAG_UNDEF) return false;
    push(parser, value);
    if (parser->flags & JSON_OBJECT_AS_ARRAY || as_string(key)->data[0] || !as_string(key)->length) return true;
    fail(parser, JSON_ERROR_INVALID_PROPERTY_NAME);
    return false;
}

static Array *take_members(Parser *parser, int64_t first, bool as_array) {
    int64_t count = (parser->top - first) / 2;
    bool is_small = count <= SMALL_HASH_LIMIT;
    Array *members = is_small ? array_allocate(ARRAY_HASH, count, count * sizeof(Bucket)) : array_new_hash(count);
    uint64_t seen[4] = {0}; // a bit for each hash: most keys are known to be new without a search
    for (Value *pair = parser->stack + first; pair < parser->stack + parser->top; pair += 2) {
        String *key = as_string(pair[0]);
        uint32_t hash = string_hash(key);
        bool is_new = !(seen[hash >> 6 & 3] >> (hash & 63) & 1);
        seen[hash >> 6 & 3] |= 1ULL << (hash & 63);
        if (unlikely(!is_new || (as_array && string_may_be_index(key)))) {
            array_set(members, as_array ? string_to_key(key) : pair[0], pair[1]);
        } else if (is_small) {
            array_buckets(members)[members->used++] = (Bucket){pair[1], pair[0].bits, hash, 0};
            members->count++;
            continue;
        } else {
            hash_add(members, pair[0], pair[1]);
        }
        string_release(key);
    }
    return members;
}

static Value parse_object(Parser *parser) {
    if (!open_container(parser)) return UNDEF_VALUE;
    bool as_array = parser->flags & JSON_OBJECT_AS_ARRAY, has_members = !at_closer(parser);
    int64_t base = parser->top;
    push(parser, NULL_VALUE);
    if (has_members && !parse_member(parser)) return UNDEF_VALUE;
    // An object takes its id once its first member has been read.
    Object *object = as_array ? NULL : object_new(&class_stdClass);
    if (object) parser->stack[base] = object_value(object);
    while (has_members && accept(parser, ',')) {
        if (!parse_member(parser)) return UNDEF_VALUE;
    }
    if (!close_container(parser, '}')) return UNDEF_VALUE;
    Array *members = has_members ? take_members(parser, base + 1, as_array) : NULL;
    parser->top = base;
    if (!object) return array_value(members ? members : array_retain(&empty_array));
    object->dynamic = members;
    return object_value(object);
}

static Value parse_value(Parser *parser) {
    switch (peek(parser)) {
    case '"': return parse_string(parser, false);
    case '{': return parse_object(parser);
    case '[': return parse_list(parser);
    case '-':
    case '0' ... '9': return parse_number(parser);
    case 't': return parse_word(parser, "true", TRUE_VALUE);
    case 'f': return parse_word(parser, "false", FALSE_VALUE);
    case 'n': return parse_word(parser, "null", NULL_VALUE);
    default: return fail_unexpected(parser);
    }
}

// UNDEF on failure.
static Value decode(String *json, int64_t depth, int64_t depth_position, int64_t flags) {
    json_report(JSON_ERROR_NONE, flags);
    if (json->length > 0 && (depth <= 0 || depth > INT32_MAX)) {
        if (depth <= 0) throw_argument_error(&class_ValueError, depth_position, "must be greater than 0");
        else throw_argument_error(&class_ValueError, depth_position, "must be less than %d", INT32_MAX);
        return UNDEF_VALUE;
    }
    Parser parser = {
        .at = json->data, .end = string_end(json), .flags = flags, .depth_left = depth - 1, .capacity = 32};
    class_ready(&class_stdClass);
    parser.stack = heap_allocate(parser.capacity * sizeof(Value));
    Value result = parse_value(&parser);
    if (!parser.error && (peek(&parser) || parser.at < parser.end)) {
        value_release(result);
        result = fail_unexpected(&parser);
    }
    while (parser.top > 0) value_release(parser.stack[--parser.top]);
    heap_free(parser.stack);
    json_report(parser.error, flags);
    return result;
}

Value php_json_decode(String *json, Value associative, int64_t depth, int64_t flags) {
    if (associative.tag == TAG_TRUE) flags |= JSON_OBJECT_AS_ARRAY;
    if (associative.tag == TAG_FALSE) flags &= ~JSON_OBJECT_AS_ARRAY;
    Value result = decode(json, depth, 3, flags);
    return result.tag == TAG_UNDEF ? NULL_VALUE : result;
}

bool php_json_validate(String *json, int64_t depth, int64_t flags) {
    if (flags & ~JSON_INVALID_UTF8_IGNORE) {
        return REJECT_ARGUMENT(3, "must be a valid flag (allowed flags: JSON_INVALID_UTF8_IGNORE)");
    }
    Value result = decode(json, depth, 2, flags | JSON_OBJECT_AS_ARRAY);
    value_release(result);
    return result.tag != TAG_UNDEF;
}
