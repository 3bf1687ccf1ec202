// Runs transliteration rules, which UTS 35 defines and rule_parser.php compiles.
//
// All rules are nodes in one pool of numbers: a kind, a count, and that many operands. A node is known by its offset.
// An item of a pattern is a code point, doubled, or a node, doubled, plus one.
#include "normalization.h"

#include <stdlib.h>

// The same as in __RuleNode.
enum { PACKED_SET, SET, SEQUENCE, CHOICE, REPEAT, SEGMENT, TEXT_START, TEXT_END, BACK_REFERENCE, CALL, CURSOR };
enum { RULES = CURSOR + 1, STEPS, FILTER, NORMALIZE, BY_SCRIPT, UNSUPPORTED };
enum { RULE_KEY, RULE_OUTPUT, RULE_BEFORE, RULE_AFTER, RULE_SIZE };
enum { OUTSIDE_TEXT = 0xffff, NO_MATCH = -2, MOST_SEGMENTS = 10 };

static int32_t *pool, pool_size;

static void load_pool(void) {
    if (pool) return;
    const char *cursor = packed_rules;
    pool = malloc(packed_read(&cursor) * sizeof *pool);
    while (*cursor) pool[pool_size++] = packed_read(&cursor);
}

static inline int32_t count_of(int32_t node) { return pool[node + 1]; }
static inline int32_t *operands(int32_t node) { return pool + node + 2; }

// The code points at which the set turns on, then off, in turns. They are packed as distances.
static inline const int32_t *boundaries(int32_t set) {
    if (unlikely(pool[set] == PACKED_SET)) {
        for (int32_t index = 1; index < count_of(set); index++) operands(set)[index] += operands(set)[index - 1];
        pool[set] = SET;
    }
    return operands(set);
}

static bool set_has(int32_t set, int32_t code) {
    const int32_t *bounds = boundaries(set);
    int32_t low = 0;
    for (int32_t high = count_of(set); low < high;) {
        int32_t middle = (low + high) / 2;
        if (bounds[middle] <= code) low = middle + 1;
        else high = middle;
    }
    return low % 2;
}

// A gap buffer, since edits follow one another from left to right.
typedef struct {
    int32_t *codes;
    int64_t length, gap, gap_size;
    int64_t segments[MOST_SEGMENTS][2];
    bool is_refused;
} Text;

static inline int32_t text_at(const Text *text, int64_t at) {
    return text->codes[at < text->gap ? at : at + text->gap_size];
}

static void move_gap(Text *text, int64_t to) {
    int32_t *low = text->codes + smaller(to, text->gap), *high = low + text->gap_size;
    if (to < text->gap) memmove(high, low, (text->gap - to) * sizeof *low);
    else if (to > text->gap) memmove(low, high, (to - text->gap) * sizeof *low);
    text->gap = to;
}

// Gives the change in length.
static int64_t text_replace(Text *text, int64_t start, int64_t end, Codes *codes) {
    int64_t count = codes_count(codes), growth = count - (end - start);
    if (!text->codes || growth > text->gap_size) {
        move_gap(text, text->length);
        text->gap_size = growth + text->length / 2 + 16;
        int32_t *grown = heap_allocate((text->length + text->gap_size) * sizeof *grown);
        if (text->codes) {
            memcpy(grown, text->codes, text->length * sizeof *grown);
            heap_free(text->codes);
        }
        text->codes = grown;
    }
    move_gap(text, end);
    if (count > 0) memcpy(text->codes + start, codes_data(codes), count * sizeof(int32_t));
    text->gap += growth;
    text->gap_size -= growth;
    text->length += growth;
    return growth;
}

// Matches from `at` towards `limit`, which is not read, and gives where the match stops. It never backtracks.
static int64_t match(Text *text, int32_t item, int64_t at, int64_t limit, int step) {
    if (item % 2 == 0) return at != limit && text_at(text, at) == item / 2 ? at + step : NO_MATCH;
    int32_t node = item / 2, count = count_of(node), *items = operands(node);
    int64_t next = NO_MATCH;
    switch (pool[node]) {
    case SEQUENCE:
        for (int32_t index = 0; index < count && at != NO_MATCH; index++)
            at = match(text, items[step > 0 ? index : count - 1 - index], at, limit, step);
        return at;
    case CHOICE:
        for (int32_t index = 0; index < count && next == NO_MATCH; index++)
            next = match(text, items[index], at, limit, step);
        return next;
    case REPEAT: // the item, whether it is required, and whether it may repeat
        if ((next = match(text, items[0], at, limit, step)) == NO_MATCH) return items[1] ? NO_MATCH : at;
        while (items[2] && next != at && next != NO_MATCH) next = match(text, items[0], at = next, limit, step);
        return next == NO_MATCH ? at : next;
    case SEGMENT: // the item and its number
        next = match(text, items[0], at, limit, step);
        if (next != NO_MATCH && (step > 0 || text->segments[items[1]][1] == 0)) {
            text->segments[items[1]][0] = step > 0 ? at : next + 1;
            text->segments[items[1]][1] = step > 0 ? next : at + 1;
        }
        return next;
    case TEXT_START: return at == (step > 0 ? 0 : -1) ? at : NO_MATCH;
    case TEXT_END: return at == text->length ? at : NO_MATCH;
    default:
        return !set_has(node, at == limit ? OUTSIDE_TEXT : text_at(text, at)) ? NO_MATCH : at == limit ? at : at + step;
    }
}

static int64_t run(Text *text, int32_t step, int64_t start, int64_t limit);

// Runs a step on a text of its own, and leaves the result in `codes`. False if the step is refused.
static bool run_on_codes(int32_t step, Codes *codes) {
    Text text = {0};
    text_replace(&text, 0, 0, codes);
    run(&text, step, 0, text.length);
    move_gap(&text, text.length);
    codes_truncate(codes, 0);
    builder_add(&codes->bytes, (const char *)text.codes, text.length * sizeof(int32_t));
    heap_free(text.codes);
    return !text.is_refused;
}

// `cursor` is set if the output says where to go on, relative to its start.
static void add_output(Text *text, int32_t item, Codes *output, int64_t *cursor) {
    if (item % 2 == 0) return codes_add(output, item / 2);
    int32_t node = item / 2, *items = operands(node);
    if (pool[node] == SEQUENCE) {
        for (int32_t index = 0; index < count_of(node); index++) add_output(text, items[index], output, cursor);
    } else if (pool[node] == BACK_REFERENCE) {
        const int64_t *segment = text->segments[items[0]];
        for (int64_t at = segment[0]; at < segment[1]; at++) codes_add(output, text_at(text, at));
    } else if (pool[node] == CURSOR) { // how far ahead, and how far behind
        *cursor = codes_count(output) + items[0] - items[1];
    } else { // a call: the step and its argument
        Codes argument = {0};
        add_output(text, items[1], &argument, cursor);
        text->is_refused |= !run_on_codes(items[0], &argument);
        codes_add_all(output, codes_data(&argument), codes_count(&argument));
        codes_discard(&argument);
    }
}

static bool may_start_with(int32_t item, int32_t code) {
    int32_t node = item / 2;
    if (item % 2 == 0) return node == code;
    if (pool[node] <= SET) return set_has(node, code);
    bool has_first = (pool[node] == SEQUENCE && count_of(node) > 0) || pool[node] == SEGMENT;
    return !has_first || may_start_with(operands(node)[0], code);
}

// The rules that may match at a character, up to a zero. They are listed when a text first has that character.
// The first operand of RULES numbers its index.
static const int32_t *candidates(int32_t node, int32_t code) {
    static int32_t ****indexes, index_count;
    if (operands(node)[0] == 0) {
        indexes = realloc(indexes, ++index_count * sizeof *indexes);
        indexes[index_count - 1] = calloc(PAGE_COUNT, sizeof **indexes);
        operands(node)[0] = index_count;
    }
    int32_t ***page = &indexes[operands(node)[0] - 1][code >> PAGE_BITS];
    if (!*page) *page = calloc(PAGE_CODES, sizeof **page);
    int32_t **list = &(*page)[code % PAGE_CODES], count = 0;
    if (*list) return *list;
    for (int32_t rule = node + 3; rule < node + 2 + count_of(node); rule += RULE_SIZE) {
        if (!may_start_with(pool[rule + RULE_KEY], code)) continue;
        *list = realloc(*list, (count + 2) * sizeof **list);
        (*list)[count++] = rule;
        (*list)[count] = 0;
    }
    static int32_t none;
    return *list = count > 0 ? *list : &none;
}

// Gives where to go on, or NO_MATCH.
static int64_t apply_rule(Text *text, const int32_t *rule, int64_t at, int64_t *limit, Codes *output) {
    memset(text->segments, 0, sizeof text->segments);
    int64_t key_end = match(text, rule[RULE_KEY], at, *limit, 1);
    int64_t after = key_end == NO_MATCH ? NO_MATCH : match(text, rule[RULE_AFTER], key_end, text->length, 1);
    int64_t before = after == NO_MATCH ? NO_MATCH : match(text, rule[RULE_BEFORE], at - 1, -1, -1);
    if (before == NO_MATCH) return NO_MATCH;
    int64_t cursor = INT64_MIN;
    codes_truncate(output, 0);
    add_output(text, rule[RULE_OUTPUT], output, &cursor);
    int64_t growth = text_replace(text, at, key_end, output);
    *limit += growth;
    if (cursor == INT64_MIN) return key_end + growth;
    return larger(before + 1, smaller(at + cursor, smaller(after + growth, *limit)));
}

// Rules may loop, so like ICU this gives up after sixteen steps for each character.
static int64_t run_rules(Text *text, int32_t node, int64_t at, int64_t limit) {
    Codes output = {0};
    for (int64_t steps = 16 * (limit - at); at < limit && steps >= 0; steps--) {
        int64_t next = NO_MATCH;
        for (const int32_t *rule = candidates(node, text_at(text, at)); *rule && next == NO_MATCH; rule++)
            next = apply_rule(text, pool + *rule, at, &limit, &output);
        at = next == NO_MATCH ? at + 1 : next;
    }
    codes_discard(&output);
    return limit;
}

static int64_t run_filtered(Text *text, int32_t set, int32_t step, int64_t at, int64_t limit) {
    for (; at < limit; at++) {
        int64_t end = at;
        while (end < limit && set_has(set, text_at(text, end))) end++;
        if (end == at) continue;
        at = run(text, step, at, end);
        limit += at - end;
    }
    return limit;
}

static int64_t run_normalization(Text *text, int form, int64_t start, int64_t limit) {
    int64_t at = start;
    while (at < limit && !(property_of(&normalization_properties, text_at(text, at)) & (form_flag(form) | 0xff))) at++;
    if (at == limit) return limit;
    start = larger(start, at - 1);
    Codes codes = {0};
    for (at = start; at < limit; at++) codes_add_decomposed(&codes, text_at(text, at), form);
    codes_normalize(&codes, form);
    limit += text_replace(text, start, limit, &codes);
    codes_discard(&codes);
    return limit;
}

// The operands of BY_SCRIPT are the characters that belong to no script, then the set and the step of each script.
// This gives the operand of a character's set, or the count for other scripts.
static int32_t script_of(int32_t node, int32_t code) {
    if (set_has(operands(node)[0], code)) return 0;
    int32_t index = code < 0x370 ? count_of(node) : 1;
    while (index < count_of(node) && !set_has(operands(node)[index], code)) index += 2;
    return index;
}

// Characters of no script go to the runs on both sides of them.
static int64_t run_by_script(Text *text, int32_t node, int64_t start, int64_t limit) {
    int64_t end = start;
    while (end > 0 && script_of(node, text_at(text, end)) == 0) end--;
    while (end < limit) {
        int64_t first = end;
        int32_t script = 0;
        while (first > start && script_of(node, text_at(text, first - 1)) == 0) first--;
        for (; end < text->length && (end < limit || script == 0); end++) {
            int32_t next = script_of(node, text_at(text, end));
            if (next != 0 && script != 0 && next != script) break;
            if (next != 0) script = next;
        }
        if (script == 0 || script == count_of(node) || end <= start) continue;
        int64_t stop = smaller(end, limit);
        int64_t growth = run(text, operands(node)[script + 1], larger(first, start), stop) - stop;
        end += growth;
        limit += growth;
    }
    return limit;
}

// Changes the text between `start` and `limit`, and gives the new limit. Rules see the whole text as their context.
static int64_t run(Text *text, int32_t step, int64_t start, int64_t limit) {
    const int32_t *items = operands(step);
    if (start == limit) return limit;
    switch (pool[step]) {
    case RULES: return run_rules(text, step, start, limit);
    case FILTER: return run_filtered(text, items[0], items[1], start, limit);
    case NORMALIZE: return run_normalization(text, items[0], start, limit);
    case BY_SCRIPT: return run_by_script(text, step, start, limit);
    case UNSUPPORTED: text->is_refused = true; return limit;
    }
    for (int32_t index = 0; index < count_of(step); index++) limit = run(text, items[index], start, limit);
    return limit;
}

// Null if the text needs a step that is missing.
Value php___transliterate(int64_t step, String *text) {
    Codes codes = {0};
    for (const char *at = text->data, *end = string_end(text); at < end;) codes_add(&codes, utf8_read(&at, end));
    Builder result = {0};
    bool is_done = run_on_codes(step, &codes);
    if (is_done) builder_add_codes(&result, codes_data(&codes), codes_count(&codes));
    codes_discard(&codes);
    return is_done ? string_value(builder_finish(&result)) : NULL_VALUE;
}

int64_t php___add_rule_node(int64_t kind, Array *items) {
    load_pool();
    int32_t node = pool_size;
    pool = realloc(pool, (pool_size + 2 + items->count) * sizeof *pool);
    pool[pool_size++] = kind;
    pool[pool_size++] = items->count;
    ARRAY_EACH(items, position) pool[pool_size++] = array_value_at(items, position).bits;
    return node;
}

Value php___named_rule_node(String *name) {
    load_pool();
    if (strcspn(name->data, ",=") != (size_t)name->length) return NULL_VALUE;
    String *key = string_printf(",%s=", name->data);
    const char *found = strstr(rule_names, key->data);
    Value node = found ? int_value(atoi(found + key->length)) : NULL_VALUE;
    string_release(key);
    return node;
}

Value php___property_boundaries(String *name) {
    Value set = php___named_rule_node(name);
    if (set.tag != TAG_INT) return set;
    Array *list = array_new(count_of(set.bits));
    for (int32_t index = 0; index < count_of(set.bits); index++)
        array_push(list, int_value(boundaries(set.bits)[index]));
    return array_value(list);
}

String *php___transliterator_ids(void) { return string_from_c(transliterator_ids); }
