// Replacing matches, by a template or a callback. A subject without matches is returned itself.
#include "pattern.h"

typedef struct {
    Value patterns;     // a string, or an array of them
    Value replacements; // the same; UNDEF for a callback
    Callee callback;
    int64_t limit, flags, count;
    bool only_changed; // for preg_filter()
} Replacing;

// Reads `\1`, `$1` or `${1}`, of one or two digits. Returns what follows it, or NULL.
static const char *read_reference(const char *at, int64_t *group) {
    bool braced = *at++ == '$' && *at == '{';
    at += braced;
    if (!byte_is(*at, BYTE_DIGIT)) return NULL;
    *group = *at++ - '0';
    if (byte_is(*at, BYTE_DIGIT)) *group = *group * 10 + *at++ - '0';
    return !braced ? at : *at == '}' ? at + 1 : NULL;
}

static void add_template(Builder *builder, String *template, Search *search) {
    const char *copied = template->data, *end = string_end(template);
    for (const char *at = copied, *after; at < end; at++) {
        if (*at != '\\' && *at != '$') continue;
        int64_t group;
        if (*at == '\\' && (at[1] == '\\' || at[1] == '$')) {
            builder_add_span(builder, copied, at);
            copied = ++at;
        } else if ((after = read_reference(at, &group))) {
            builder_add_span(builder, copied, at);
            if (group < search->count && search->offsets[2 * group] != PCRE2_UNSET) {
                const char *text = search->subject->data;
                builder_add_span(builder, text + search->offsets[2 * group], text + search->offsets[2 * group + 1]);
            }
            copied = after;
            at = after - 1;
        }
    }
    builder_add_span(builder, copied, end);
}

static bool add_callback_result(Builder *builder, Replacing *replacing, Search *search) {
    Value groups = array_value(search_groups(search, replacing->flags));
    Value result = callee_call(replacing->callback, 1, &groups);
    value_release(groups);
    String *text = string_of_value(result);
    value_release(result);
    builder_add_span(builder, text->data, string_end(text));
    string_release(text);
    return !pending_exception;
}

// NULL on failure. A NULL template stands for the callback.
static String *replace_matches(Replacing *replacing, String *source, String *template, String *subject) {
    Pattern *pattern = pending_exception ? NULL : pattern_find(source);
    if (!pattern) return NULL;
    Search search = search_start(pattern, subject, 0);
    uint64_t remaining = replacing->limit;
    if (remaining == 0 || !search_next(&search)) return search.failed ? NULL : string_retain(subject);
    pattern->users++;
    Builder builder = {0};
    builder_reserve(&builder, subject->length + 16);
    const char *copied = subject->data;
    do {
        replacing->count++;
        if (subject->data + search.offsets[0] > copied) {
            builder_add_span(&builder, copied, subject->data + search.offsets[0]);
        }
        copied = subject->data + search.offsets[1];
        if (template) add_template(&builder, template, &search);
        else search.failed = !add_callback_result(&builder, replacing, &search);
    } while (!search.failed && --remaining && search_next(&search));
    pattern_release(pattern);
    if (search.failed) {
        builder_discard(&builder);
        return NULL;
    }
    builder_add_span(&builder, copied, string_end(subject));
    return builder_finish(&builder);
}

static String *replace_each_pattern(Replacing *replacing, String *subject) {
    Value replacements = replacing->replacements;
    Array *sources = as_array(replacing->patterns);
    int64_t template_position = 0;
    string_retain(subject);
    ARRAY_EACH(sources, position) {
        String *source = string_of_value(array_value_at(sources, position)), *template = NULL;
        if (replacements.tag == TAG_STRING) template = string_retain(as_string(replacements));
        if (replacements.tag == TAG_ARRAY) {
            int64_t found = array_seek(as_array(replacements), template_position);
            template =
                found < 0 ? string_of_bytes("", 0) : string_of_value(array_value_at(as_array(replacements), found));
            if (found >= 0) template_position = found + 1;
        }
        String *replaced = replace_matches(replacing, source, template, subject);
        string_release(source);
        if (template) string_release(template);
        string_release(subject);
        subject = replaced;
        if (!subject) break;
    }
    return subject;
}

static Value replace_in_string(Replacing *replacing, String *subject) {
    int64_t count_before = replacing->count;
    String *template = replacing->replacements.tag == TAG_STRING ? as_string(replacing->replacements) : NULL;
    String *result = replacing->patterns.tag == TAG_ARRAY
                         ? replace_each_pattern(replacing, subject)
                         : replace_matches(replacing, as_string(replacing->patterns), template, subject);
    if (!result) return NULL_VALUE;
    if (!replacing->only_changed || replacing->count > count_before) return string_value(result);
    string_release(result);
    return NULL_VALUE;
}

static Value replace_in(Replacing *replacing, Value subject) {
    if (subject.tag == TAG_STRING) return replace_in_string(replacing, as_string(subject));
    Array *subjects = as_array(subject), *results = array_new(subjects->count);
    ARRAY_EACH(subjects, position) {
        String *text = string_of_value(array_value_at(subjects, position));
        Value result = replace_in_string(replacing, text);
        string_release(text);
        if (result.tag == TAG_STRING) array_set(results, array_key_at(subjects, position), result);
    }
    return array_value(results);
}

static Value replace_and_count(Replacing *replacing, Value subject, Ref *count) {
    if (replacing->replacements.tag == TAG_ARRAY && replacing->patterns.tag != TAG_ARRAY) {
        throw_argument_error(&class_TypeError, 1,
                             "must be of type array when argument #2 ($replacement) is an array, string given");
        return NULL_VALUE;
    }
    Value result = replace_in(replacing, subject);
    ref_assign_if_given(count, int_value(replacing->count));
    return result;
}

Value php_preg_replace(Value patterns, Value replacements, Value subject, int64_t limit, Ref *count) {
    Replacing replacing = {.patterns = patterns, .replacements = replacements, .limit = limit};
    return replace_and_count(&replacing, subject, count);
}

Value php_preg_filter(Value patterns, Value replacements, Value subject, int64_t limit, Ref *count) {
    Replacing replacing = {.patterns = patterns, .replacements = replacements, .limit = limit, .only_changed = true};
    return replace_and_count(&replacing, subject, count);
}

static bool resolve_callback(Value callback, Callee *callee) {
    String *why_not = NULL;
    if (callable_resolve(callback, callee, &why_not)) return true;
    if (why_not) string_release(why_not);
    if (!pending_exception) throw_argument_error(&class_TypeError, 1, "must contain only valid callbacks");
    return false;
}

Value php_preg_replace_callback(Value patterns, Value callback, Value subject, int64_t limit, Ref *count,
                                int64_t flags) {
    Replacing replacing = {.patterns = patterns, .limit = limit, .flags = flags};
    return resolve_callback(callback, &replacing.callback) ? replace_and_count(&replacing, subject, count) : NULL_VALUE;
}

Value php_preg_replace_callback_array(Array *callbacks, Value subject, int64_t limit, Ref *count, int64_t flags) {
    Replacing replacing = {.limit = limit, .flags = flags};
    value_retain(subject);
    ARRAY_EACH(callbacks, position) {
        replacing.patterns = array_key_at(callbacks, position);
        Value replaced = NULL_VALUE;
        if (replacing.patterns.tag != TAG_STRING) {
            throw_argument_error(&class_TypeError, 1, "must contain only string patterns as keys");
        } else if (resolve_callback(array_value_at(callbacks, position), &replacing.callback)) {
            replaced = replace_in(&replacing, subject);
        }
        value_release(subject);
        subject = replaced;
        if (subject.tag == TAG_NULL || pending_exception) return subject;
    }
    ref_assign_if_given(count, int_value(replacing.count));
    return subject;
}
