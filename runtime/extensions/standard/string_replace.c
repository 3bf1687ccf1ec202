// Replacing parts of strings. A subject in which nothing is found is returned itself.
#include "text.h"

// `searched` is the subject, or the subject in lower case.
static String *replace_all(String *subject, String *searched, String *search, String *replacement, int64_t *count) {
    enum { REMEMBERED = 64 };
    const char *places[REMEMBERED], *start = searched->data, *end = string_end(searched), *at = start;
    int64_t found = 0;
    for (; found < REMEMBERED && (at = bytes_find(at, end, search->data, search->length)); at += search->length) {
        places[found++] = at;
    }
    if (found == 0) return string_retain(subject);
    if (at) found += bytes_count(at, end, search);
    *count += found;
    String *result = string_allocate(checked_size(found, replacement->length - search->length, subject->length));
    char *out = result->data;
    at = start;
    for (int64_t index = 0; index < found; index++) {
        const char *place = index < REMEMBERED ? places[index] : bytes_find(at, end, search->data, search->length);
        out = bytes_copy(out, subject->data + (at - start), place - at);
        out = bytes_copy(out, replacement->data, replacement->length);
        at = place + search->length;
    }
    bytes_copy(out, subject->data + (at - start), end - at);
    return result;
}

static String *replace_one(String *subject, String *search, String *replacement, bool ignore_case, int64_t *count) {
    if (search->length == 0 || search->length > subject->length) return string_retain(subject);
    if (!ignore_case) return replace_all(subject, subject, search, replacement, count);
    String *lower_subject = php_strtolower(subject), *lower_search = php_strtolower(search);
    String *result = replace_all(subject, lower_subject, lower_search, replacement, count);
    string_release(lower_subject);
    string_release(lower_search);
    return result;
}

// The element after `*position`, if `source` is an array; UNDEF beyond its end.
static BORROWED Value next_operand(Value source, int64_t *position) {
    if (source.tag != TAG_ARRAY) return source;
    int64_t found = array_seek(as_array(source), *position);
    if (found < 0) return UNDEF_VALUE;
    *position = found + 1;
    return array_value_at(as_array(source), found);
}

static String *next_string(Value source, int64_t *position) {
    Value operand = next_operand(source, position);
    return operand.tag == TAG_UNDEF ? string_of_bytes("", 0) : string_of_value(operand);
}

static String *replace_in(String *subject, Value search, Value replace, bool ignore_case, int64_t *count) {
    if (search.tag == TAG_STRING)
        return replace_one(subject, as_string(search), as_string(replace), ignore_case, count);
    string_retain(subject);
    int64_t replace_position = 0;
    ARRAY_EACH(as_array(search), position) {
        if (subject->length == 0) break;
        String *needle = string_of_value(array_value_at(as_array(search), position));
        String *replacement = next_string(replace, &replace_position);
        String *replaced = replace_one(subject, needle, replacement, ignore_case, count);
        string_release(needle);
        string_release(replacement);
        string_release(subject);
        subject = replaced;
    }
    return subject;
}

static Value replace(Value search, Value replacement, Value subject, Ref *count_out, bool ignore_case) {
    if (search.tag == TAG_STRING && replacement.tag == TAG_ARRAY) {
        throw_argument_error(&class_TypeError, 2, "must be of type string when argument #1 ($search) is a string");
        return NULL_VALUE;
    }
    int64_t count = 0;
    Value result;
    if (subject.tag == TAG_STRING) {
        result = string_value(replace_in(as_string(subject), search, replacement, ignore_case, &count));
    } else {
        Array *subjects = as_array(subject);
        result = array_value(array_new(subjects->count));
        ARRAY_EACH(subjects, position) {
            String *text = string_of_value(array_value_at(subjects, position));
            array_set(as_array(result), array_key_at(subjects, position),
                      string_value(replace_in(text, search, replacement, ignore_case, &count)));
            string_release(text);
        }
    }
    ref_assign_if_given(count_out, int_value(count));
    return result;
}

Value php_str_replace(Value search, Value replacement, Value subject, Ref *count) {
    if (search.tag == TAG_STRING && replacement.tag == TAG_STRING && subject.tag == TAG_STRING && !count) {
        String *needle = as_string(search), *text = as_string(subject);
        if (needle->length == 0 || !memchr(text->data, needle->data[0], text->length)) return value_retain(subject);
        int64_t unused = 0;
        return string_value(replace_all(text, text, needle, as_string(replacement), &unused));
    }
    return replace(search, replacement, subject, count, false);
}

Value php_str_ireplace(Value search, Value replacement, Value subject, Ref *count) {
    return replace(search, replacement, subject, count, true);
}

static String *splice(String *string, OWNED String *replacement, int64_t offset, Value length) {
    int64_t removed = range_clamp(string->length, &offset, length);
    String *result = string_allocate(string->length - removed + replacement->length);
    char *out = bytes_copy(result->data, string->data, offset);
    out = bytes_copy(out, replacement->data, replacement->length);
    bytes_copy(out, string->data + offset + removed, string->length - offset - removed);
    string_release(replacement);
    return result;
}

Value php_substr_replace(Value string, Value replacement, Value offset, Value length) {
    int64_t replacement_position = 0, offset_position = 0, length_position = 0;
    if (string.tag == TAG_STRING) {
        if (offset.tag == TAG_ARRAY || length.tag == TAG_ARRAY) {
            throw_argument_error(&class_TypeError, offset.tag == TAG_ARRAY ? 3 : 4,
                                 "cannot be an array when working on a single string");
            return NULL_VALUE;
        }
        return string_value(
            splice(as_string(string), next_string(replacement, &replacement_position), offset.bits, length));
    }
    Array *strings = as_array(string), *result = array_new(strings->count);
    ARRAY_EACH(strings, position) {
        String *text = string_of_value(array_value_at(strings, position));
        Value start = next_operand(offset, &offset_position), count = next_operand(length, &length_position);
        int64_t from = start.tag == TAG_UNDEF ? 0 : value_to_int(start);
        if (length.tag == TAG_ARRAY && count.tag != TAG_UNDEF) count = int_value(value_to_int(count));
        array_set(result, array_key_at(strings, position),
                  string_value(splice(text, next_string(replacement, &replacement_position), from, count)));
        string_release(text);
    }
    return array_value(result);
}

static String *translate_bytes(String *string, String *from, String *to) {
    uint8_t change[256] = {0};
    for (int64_t index = 0; index < smaller(from->length, to->length); index++) {
        change[(uint8_t)from->data[index]] = from->data[index] ^ to->data[index];
    }
    int64_t index = 0;
    while (index < string->length && !change[(uint8_t)string->data[index]]) index++;
    if (index == string->length) return string_retain(string);
    String *result = string_allocate(string->length);
    bytes_copy(result->data, string->data, index);
    for (; index < string->length; index++) {
        result->data[index] = string->data[index] ^ change[(uint8_t)string->data[index]];
    }
    return result;
}

// The keys of strtr(). A few are compared one by one; among many, each possible length is looked up.
enum { FEW_KEYS = 12 };

typedef struct {
    Array *pairs;
    bool starts[256];
    ByteSet lengths; // modulo 256
    int64_t longest, count;
    String *keys[FEW_KEYS];
    int64_t positions[FEW_KEYS];
    String *probe;
} Dictionary;

static void dictionary_fill(Dictionary *dictionary, int64_t subject_length) {
    ARRAY_EACH(dictionary->pairs, position) {
        String *key = string_of_value(array_key_at(dictionary->pairs, position));
        if (key->length == 0) raise_builtin_error(E_WARNING, "Ignoring replacement of empty string");
        if (key->length > 0 && key->length <= subject_length) {
            dictionary->starts[(uint8_t)key->data[0]] = true;
            byte_set_add(&dictionary->lengths, key->length);
            dictionary->longest = larger(dictionary->longest, key->length);
            if (dictionary->count < FEW_KEYS) {
                dictionary->keys[dictionary->count] = string_retain(key);
                dictionary->positions[dictionary->count] = position;
            }
            dictionary->count++;
        }
        string_release(key);
    }
    if (dictionary->count > FEW_KEYS) dictionary->probe = string_allocate(dictionary->longest);
}

// The length of the longest key that starts the text, or zero.
static int64_t dictionary_match(Dictionary *dictionary, const char *text, int64_t available, Value *replacement) {
    String *probe = dictionary->probe;
    if (!probe) {
        int64_t best = 0;
        for (int64_t index = 0; index < dictionary->count; index++) {
            String *key = dictionary->keys[index];
            if (key->data[0] != *text || key->length <= best || key->length > available) continue;
            if (key->length > 1 && memcmp(key->data, text, key->length) != 0) continue;
            best = key->length;
            *replacement = array_value_at(dictionary->pairs, dictionary->positions[index]);
        }
        return best;
    }
    int64_t length = smaller(available, dictionary->longest);
    bytes_copy(probe->data, text, length);
    for (; length > 0; length--) {
        if (!byte_set_has(&dictionary->lengths, length)) continue;
        probe->length = length;
        probe->data[length] = 0;
        probe->hash = 0;
        *replacement = value_deref(array_get(dictionary->pairs, string_to_key(probe)));
        if (replacement->tag != TAG_UNDEF) break;
    }
    probe->length = dictionary->longest;
    return length;
}

static void dictionary_release(Dictionary *dictionary) {
    for (int64_t index = 0; index < smaller(dictionary->count, FEW_KEYS); index++)
        string_release(dictionary->keys[index]);
    if (dictionary->probe) string_release(dictionary->probe);
}

// That of a constant array is made once and kept. NULL for any other array, and for one that must warn each time.
static Dictionary *constant_dictionary(Array *pairs) {
    static Array *known; // addresses, by that of the array
    if (pairs->refcount < IMMORTAL_COUNT / 2 || array_get_string(pairs, (String *)&empty_string).tag != TAG_UNDEF)
        return NULL;
    if (!known) known = array_new_hash(0);
    Value *address = array_slot(known, int_value((int64_t)pairs));
    if (address->tag != TAG_INT) {
        Dictionary *dictionary = heap_allocate(sizeof *dictionary);
        *dictionary = (Dictionary){.pairs = pairs};
        dictionary_fill(dictionary, INT64_MAX);
        *address = int_value((int64_t)dictionary);
    }
    return (Dictionary *)address->bits;
}

static String *translate_with(String *string, Dictionary *dictionary) {
    Builder builder = {0};
    const char *copied = string->data, *end = string_end(string);
    for (const char *at = copied; at < end; at++) {
        if (!dictionary->starts[(uint8_t)*at]) continue;
        Value replacement = NULL_VALUE;
        int64_t length = dictionary_match(dictionary, at, end - at, &replacement);
        if (length == 0) continue;
        if (copied == string->data) builder_reserve(&builder, string->length + 16);
        String *text = string_of_value(replacement);
        builder_add_span(&builder, copied, at);
        builder_add_span(&builder, text->data, string_end(text));
        string_release(text);
        copied = at + length;
        at = copied - 1;
    }
    if (copied == string->data) return string_retain(string);
    builder_add_span(&builder, copied, end);
    return builder_finish(&builder);
}

String *php_strtr(String *string, Value from, Value to);

// A lone replacement is converted to text even if its key is not found.
static String *translate_by_converted(String *string, Array *pair) {
    int64_t position = array_seek(pair, 0);
    Array *converted = array_new_hash(1);
    array_set(converted, array_key_at(pair, position), string_value(value_to_string(array_value_at(pair, position))));
    String *translated = pending_exception ? NULL : php_strtr(string, array_value(converted), NULL_VALUE);
    array_release(converted);
    return translated;
}

static String *translate_pairs(String *string, Array *pairs) {
    if (pairs->count == 1 && unlikely(array_value_at(pairs, array_seek(pairs, 0)).tag > TAG_STRING))
        return translate_by_converted(string, pairs);
    Dictionary *constant = constant_dictionary(pairs);
    if (constant) return translate_with(string, constant);
    Dictionary dictionary = {.pairs = pairs};
    dictionary_fill(&dictionary, string->length);
    String *translated = translate_with(string, &dictionary);
    dictionary_release(&dictionary);
    return translated;
}

String *php_strtr(String *string, Value from, Value to) {
    if ((from.tag == TAG_ARRAY) == (to.tag == TAG_STRING)) {
        throw_argument_error(&class_TypeError, 2, "must be of type %s given",
                             from.tag == TAG_ARRAY ? "string, array" : "array, string");
        return NULL;
    }
    if (string->length == 0) return string_retain(string);
    return from.tag == TAG_ARRAY ? translate_pairs(string, as_array(from))
                                 : translate_bytes(string, as_string(from), as_string(to));
}
