// Matching, splitting and filtering, and the arrays that describe a match.
#include "core/array_storage.h"
#include "pattern.h"

enum { PREG_SPLIT_NO_EMPTY = 1, PREG_SPLIT_DELIM_CAPTURE = 2, PREG_SPLIT_OFFSET_CAPTURE = 4, PREG_GREP_INVERT = 1 };

static Value with_offset(OWNED Value text, int64_t offset) {
    Value pair[] = {text, int_value(offset)};
    return array_value(op_array_from_list(pair, 2));
}

static inline __attribute__((always_inline)) Value part_of(String *subject, size_t start, size_t end) {
    if (end - start == (size_t)subject->length) return string_value(string_retain(subject));
    return span_value(subject->data + start, subject->data + end);
}

static inline __attribute__((always_inline)) Value group_value(Search *search, int64_t group, int64_t flags) {
    size_t start = group < search->count ? search->offsets[2 * group] : PCRE2_UNSET;
    Value text = start != PCRE2_UNSET             ? part_of(search->subject, start, search->offsets[2 * group + 1])
                 : flags & PREG_UNMATCHED_AS_NULL ? NULL_VALUE
                                                  : string_value(string_of_bytes("", 0));
    return flags & PREG_OFFSET_CAPTURE ? with_offset(text, start) : text;
}

static COLD ArrayLiteral *shape_new(Pattern *pattern, int64_t listed) {
    ArrayLiteral *shape = heap_allocate(sizeof *shape + 4 * listed * sizeof(Value));
    Value *item = shape->items;
    for (int64_t group = 0; group < listed; group++) {
        if (pattern->names[group]) {
            *item++ = string_value(pattern->names[group]);
            *item++ = NULL_VALUE;
        }
        *item++ = int_value(group);
        *item++ = NULL_VALUE;
    }
    shape->built = NULL;
    shape->count = (item - shape->items) / 2;
    return shape;
}

// Keys the first `listed` groups by name and number. Of groups that share a name, the last that took part wins.
static Array *label_groups(Search *search, OWNED Value *groups, int64_t listed) {
    Pattern *pattern = search->pattern;
    if (!pattern->names) return op_array_from_list(groups, listed);
    if (pattern->has_duplicate_names) {
        Array *labelled = array_new_hash(2 * listed);
        for (int64_t group = 0; group < listed; group++) {
            String *name = pattern->names[group];
            bool took_part = !search->offsets || (group < search->count && search->offsets[2 * group] != PCRE2_UNSET);
            if (name && (took_part || array_get_string(labelled, name).tag == TAG_UNDEF)) {
                array_set_string(labelled, name, value_retain(groups[group]));
            }
            array_set_int(labelled, group, groups[group]);
        }
        return labelled;
    }
    Value values[2 * listed], *next = values;
    for (int64_t group = 0; group < listed; group++) {
        if (pattern->names[group]) *next++ = value_retain(groups[group]);
        *next++ = groups[group];
    }
    if (!pattern->shapes[listed]) pattern->shapes[listed] = shape_new(pattern, listed);
    return op_array_from_shape(pattern->shapes[listed], values);
}

Array *search_groups(Search *search, int64_t flags) {
    int64_t listed = flags & PREG_UNMATCHED_AS_NULL ? search->pattern->group_count : search->count;
    // The groups of a pattern without names are written straight into their list.
    bool has_names = search->pattern->names;
    Array *result = has_names ? NULL : array_allocate(ARRAY_VALUES, listed, listed * sizeof(Value));
    Value unlabelled[has_names ? listed : 1], *groups = has_names ? unlabelled : array_values(result);
    for (int64_t group = 0; group < listed; group++) groups[group] = group_value(search, group, flags);
    if (has_names) result = label_groups(search, groups, listed);
    else array_set_length(result, listed);
    Value mark = search->pattern->has_marks ? search_mark() : UNDEF_VALUE;
    if (mark.tag != TAG_UNDEF) array_set_string(result, LITERAL("MARK"), mark);
    return result;
}

static Value no_matches(void) { return array_value(array_retain(&empty_array)); }

// False if the search cannot begin.
static inline bool begin(Search *search, String *source, String *subject, Ref *matches, int64_t order,
                         int64_t last_order, int64_t offset) {
    Pattern *pattern = pattern_find(source);
    if (!pattern) return false;
    if (offset == INT64_MIN) return REJECT_ARGUMENT(5, "must be greater than %lld", (long long)INT64_MIN);
    if (offset < 0) offset = larger(0, offset + subject->length);
    if (likely(order <= last_order && offset <= subject->length)) {
        *search = search_start(pattern, subject, offset);
        return true;
    }
    ref_assign_if_given(matches, no_matches());
    if (order > last_order) return REJECT_ARGUMENT(4, "must be a PREG_* constant");
    preg_error = PREG_INTERNAL_ERROR;
    return false;
}

Value php_preg_match(String *source, String *subject, Ref *matches, int64_t flags, int64_t offset) {
    Search search;
    if (!begin(&search, source, subject, matches, flags & 255, 0, offset)) return FALSE_VALUE;
    bool found = search_next(&search);
    if (matches) ref_assign(matches, found ? array_value(search_groups(&search, flags)) : no_matches());
    return search.failed ? FALSE_VALUE : int_value(found);
}

static Array *gather_by_group(Search *search, int64_t flags, int64_t *count) {
    int64_t listed = search->pattern->group_count;
    Value lists[listed];
    Array *marks = NULL;
    bool found = search_next(search);
    for (int64_t group = 0; group < listed; group++)
        lists[group] = found ? array_value(array_new_of_kind(ARRAY_VALUES, 4)) : no_matches();
    for (; found; found = search_next(search), ++*count) {
        for (int64_t group = 0; group < listed; group++) {
            array_push(as_array(lists[group]), group_value(search, group, flags));
        }
        Value mark = search_mark();
        if (mark.tag != TAG_UNDEF) array_set_int(marks ? marks : (marks = array_new(0)), *count, mark);
    }
    search->offsets = NULL;
    Array *result = label_groups(search, lists, listed);
    if (marks) array_set_string(result, LITERAL("MARK"), array_value(marks));
    return result;
}

Value php_preg_match_all(String *source, String *subject, Ref *matches, int64_t flags, int64_t offset) {
    Search search;
    if (!begin(&search, source, subject, matches, flags & 255, PREG_SET_ORDER, offset)) return FALSE_VALUE;
    int64_t count = 0;
    if (!matches) {
        while (search_next(&search)) count++;
    } else if (flags & PREG_SET_ORDER) {
        Array *sets = array_new_of_kind(ARRAY_VALUES, 4);
        for (; search_next(&search); count++) array_push(sets, array_value(search_groups(&search, flags)));
        ref_assign(matches, array_value(sets));
    } else {
        ref_assign(matches, array_value(gather_by_group(&search, flags, &count)));
    }
    return search.failed ? FALSE_VALUE : int_value(count);
}

static inline bool add_piece(Array *pieces, String *subject, size_t start, size_t end, int64_t flags) {
    if (start == end && flags & PREG_SPLIT_NO_EMPTY) return false;
    Value text = part_of(subject, start, end);
    array_push(pieces, flags & PREG_SPLIT_OFFSET_CAPTURE ? with_offset(text, start) : text);
    return true;
}

Value php_preg_split(String *source, String *subject, int64_t limit, int64_t flags) {
    Pattern *pattern = pattern_find(source);
    if (!pattern) return FALSE_VALUE;
    Search search = search_start(pattern, subject, 0);
    Array *pieces = array_new_of_kind(ARRAY_VALUES, 8);
    size_t start = 0;
    if (limit == 0 || limit == -1) limit = INT64_MAX;
    while (limit > 1 && search_next(&search)) {
        const size_t *offsets = search.offsets;
        limit -= add_piece(pieces, subject, smaller(start, offsets[0]), offsets[0], flags);
        for (int64_t group = 1; flags & PREG_SPLIT_DELIM_CAPTURE && group < search.count; group++) {
            add_piece(pieces, subject, offsets[2 * group], offsets[2 * group + 1], flags);
        }
        start = offsets[1];
    }
    if (search.failed) {
        array_release(pieces);
        return FALSE_VALUE;
    }
    add_piece(pieces, subject, start, subject->length, flags);
    return array_value(pieces);
}

Value php_preg_grep(String *source, Array *subjects, int64_t flags) {
    Pattern *pattern = pattern_find(source);
    if (!pattern) return FALSE_VALUE;
    pattern->users++;
    preg_error = PREG_NO_ERROR;
    Array *kept = array_new(0);
    ARRAY_EACH(subjects, position) {
        String *subject = string_of_value(array_value_at(subjects, position));
        Search search = search_start(pattern, subject, 0);
        bool found = search_next(&search);
        string_release(subject);
        if (search.failed) break;
        if (found == (flags & PREG_GREP_INVERT)) continue;
        array_set(kept, array_key_at(subjects, position), value_retain(array_stored_at(subjects, position)));
    }
    pattern_release(pattern);
    return array_value(kept);
}
