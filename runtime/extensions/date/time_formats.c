// Splits a text into the formats of time_scanner.php: at each position the longest, and of equals the first.
//
// The patterns become one graph of steps. An automaton, whose states are sets of steps and are made when first reached,
// finds the winner with one lookup a byte. Only the winner's steps are then walked, to place its groups.
//
// A pattern ignores case outside (?-i:...). It may have (?:...), (?<name>...), |, classes that are not negated, greedy
// repeats and the escapes of `read_byte`. A named group is never repeated, nor is anything that can be empty.
#include "time_formats.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FORMATS = 64, MOST_MARKS = 32, MOST_STEPS = 8192, STATE_CHAINS = 1024, NO_FORMAT = MOST_FORMATS };

typedef struct {
    uint64_t words[4];
} ByteSet;

typedef struct Step {
    enum { READ, FORK, MARK, ACCEPT } kind;
    int format;
    ByteSet first;             // the bytes that can be read next from here
    struct Step *next, *other; // a fork prefers `next`
    size_t group;              // of a mark that opens one, as an offset in Groups
    uint64_t visit;
} Step;

typedef struct State {
    struct State *after[256], *chain;
    int format, count;
    Step *steps[];
} State;

typedef struct {
    Step *step;
    const char *at;
    int64_t mark_count;
} Place;

static struct {
    int action;
    Step *start;
} formats[MOST_FORMATS];
static Step steps[MOST_STEPS];
static int format_count, step_count;

static bool has_byte(const ByteSet *set, uint8_t byte) { return set->words[byte >> 6] >> (byte & 63) & 1; }
static void add_byte(ByteSet *set, uint8_t byte) { set->words[byte >> 6] |= 1ull << (byte & 63); }

static Step *new_step(int kind, Step *next) {
    if (step_count == MOST_STEPS) abort();
    Step *step = &steps[step_count++];
    *step = (Step){.kind = kind, .next = next};
    if (kind == MARK) step->first = next->first;
    return step;
}

static Step *join(Step *fork, Step *preferred, Step *other) {
    fork->next = preferred;
    fork->other = other;
    for (int word = 0; word < 4; word++)
        fork->first.words[word] = preferred->first.words[word] | other->first.words[word];
    return fork;
}

static uint8_t read_byte(const char **cursor) {
    char byte = *(*cursor)++;
    if (byte != '\\') return byte;
    switch (byte = *(*cursor)++) {
    case '0': return 0;
    case 'n': return '\n';
    case 't': return '\t';
    case 'x': *cursor += 2; return strtol((char[]){(*cursor)[-2], (*cursor)[-1], 0}, NULL, 16);
    default: return byte;
    }
}

static const char *atom_end(const char *cursor) {
    char closer = *cursor == '(' ? ')' : *cursor == '[' ? ']' : 0;
    read_byte(&cursor);
    if (!closer) return cursor;
    while (*cursor != closer) cursor = closer == ')' ? atom_end(cursor) : cursor + 1;
    return cursor + 1;
}

#define GROUP(name)                                                                                                    \
    { #name, offsetof(Groups, name) }

static size_t group_named(const char *name, size_t length) {
    static const struct {
        const char *name;
        size_t offset;
    } groups[] = {GROUP(year),     GROUP(month),    GROUP(day),  GROUP(hour), GROUP(minute),  GROUP(second),
                  GROUP(fraction), GROUP(meridian), GROUP(zone), GROUP(week), GROUP(weekday), GROUP(sign),
                  GROUP(amount),   GROUP(ordinal),  GROUP(unit), GROUP(word), GROUP(side)};
    for (size_t index = 0; index < sizeof groups / sizeof *groups; index++) {
        if (!strncmp(groups[index].name, name, length) && !groups[index].name[length]) return groups[index].offset;
    }
    abort();
}

// Each of these gives the first step of a part of a pattern, which leads on to `next`.
static Step *compile_choice(const char *cursor, bool ignores_case, Step *next);

static Step *compile_atom(const char *cursor, bool ignores_case, Step *next) {
    if (!strncmp(cursor, "(?<", 3)) {
        const char *name = cursor + 3, *name_end = strchr(name, '>');
        Step *opening = new_step(MARK, compile_choice(name_end + 1, ignores_case, new_step(MARK, next)));
        opening->group = group_named(name, name_end - name);
        return opening;
    }
    if (*cursor == '(') return compile_choice(strchr(cursor, ':') + 1, ignores_case && cursor[2] != '-', next);
    Step *step = new_step(READ, next);
    bool is_class = *cursor == '[';
    cursor += is_class;
    do {
        bool is_digit = !strncmp(cursor, "\\d", 2);
        int low = read_byte(&cursor), high = low;
        if (is_digit) low = '0', high = '9';
        else if (is_class && cursor[0] == '-' && cursor[1] != ']') cursor++, high = read_byte(&cursor);
        for (int byte = low; byte <= high; byte++) {
            add_byte(&step->first, byte);
            if (ignores_case && (byte | 32) >= 'a' && (byte | 32) <= 'z') add_byte(&step->first, byte ^ 32);
        }
    } while (is_class && *cursor != ']');
    return step;
}

static bool ends_sequence(char byte) { return !byte || byte == '|' || byte == ')'; }

static Step *compile_sequence(const char *atom, bool ignores_case, Step *next) {
    if (ends_sequence(*atom)) return next;
    char *rest = (char *)atom_end(atom), repeat = *rest;
    int least = repeat != '?' && repeat != '*', most = 1;
    if (repeat == '{') {
        least = most = strtol(rest + 1, &rest, 10);
        if (*rest == ',') most = strtol(rest + 1, &rest, 10);
    }
    Step *after = compile_sequence(rest + (repeat && strchr("?*+{", repeat)), ignores_case, next), *step = after;
    if (repeat == '*' || repeat == '+') {
        Step *loop = new_step(FORK, NULL);
        // The body's forks are made before the loop knows its bytes, so they must rule none out.
        memset(&loop->first, 0xff, sizeof loop->first);
        join(loop, compile_atom(atom, ignores_case, loop), after);
        return least ? loop->next : loop;
    }
    for (int count = most; count > 0; count--) {
        step = compile_atom(atom, ignores_case, step);
        if (count > least) step = join(new_step(FORK, NULL), step, after);
    }
    return step;
}

static Step *compile_choice(const char *cursor, bool ignores_case, Step *next) {
    Step *step = compile_sequence(cursor, ignores_case, next);
    while (!ends_sequence(*cursor)) cursor = atom_end(cursor);
    return *cursor == '|' ? join(new_step(FORK, NULL), step, compile_choice(cursor + 1, ignores_case, next)) : step;
}

void time_format_add(int action, const char *pattern) {
    if (format_count == MOST_FORMATS) abort();
    Step *accept = new_step(ACCEPT, NULL);
    accept->format = format_count;
    memset(&accept->first, 0xff, sizeof accept->first);
    formats[format_count].action = action;
    formats[format_count++].start = compile_choice(pattern, true, accept);
}

// The steps of the state that is being made.
static Step *reached[MOST_STEPS];
static int reached_count;
static uint64_t visit = 1;

static void reach(Step *step) {
    if (step->visit == visit) return;
    step->visit = visit;
    if (step->kind == READ || step->kind == ACCEPT) reached[reached_count++] = step;
    else reach(step->next);
    if (step->kind == FORK) reach(step->other);
}

static State *finish_state(void) {
    static State *chains[STATE_CHAINS];
    size_t hash = 0, size = reached_count * sizeof *reached;
    int format = NO_FORMAT;
    for (int index = 0; index < reached_count; index++) {
        hash = hash * 31 + (reached[index] - steps);
        if (reached[index]->kind == ACCEPT && reached[index]->format < format) format = reached[index]->format;
    }
    State **chain = &chains[hash % STATE_CHAINS], *state = *chain;
    while (state && (state->count != reached_count || memcmp(state->steps, reached, size))) state = state->chain;
    if (!state) {
        if (!(state = malloc(sizeof *state + size))) abort();
        *state = (State){.chain = *chain, .format = format, .count = reached_count};
        memcpy(state->steps, reached, size);
        *chain = state;
    }
    reached_count = 0;
    visit++;
    return state;
}

static State *state_after(State *state, uint8_t byte) {
    if (state->after[byte]) return state->after[byte];
    for (int index = 0; index < state->count; index++) {
        Step *step = state->steps[index];
        if (step->kind == READ && has_byte(&step->first, byte)) reach(step->next);
    }
    return state->after[byte] = finish_state();
}

static int longest_format(const char **cursor, const char *limit) {
    static State *start;
    if (!start) {
        for (int format = 0; format < format_count; format++) reach(formats[format].start);
        start = finish_state();
    }
    int format = NO_FORMAT;
    const char *at = (*cursor)++;
    for (State *state = start; state->count && at < limit;) {
        state = state_after(state, *at++);
        if (state->format != NO_FORMAT) format = state->format, *cursor = at;
    }
    return format;
}

// Fills in the marks on the preferred path from `at` to `end`, which the automaton has shown to exist, and counts them.
static int64_t find_marks(Step *step, const char *at, const char *end, Place *marks) {
    static Place *untried;
    static size_t capacity;
    size_t depth = 0;
    for (int64_t count = 0;;) {
        if (step->kind == FORK) {
            if (at < end && !has_byte(&step->next->first, *at)) {
                step = step->other;
                continue;
            }
            if (at == end || has_byte(&step->other->first, *at)) {
                if (depth == capacity && !(untried = realloc(untried, (capacity = 2 * depth + 64) * sizeof *untried)))
                    abort();
                untried[depth++] = (Place){step->other, at, count};
            }
            step = step->next;
        } else if (step->kind == READ && at < end && has_byte(&step->first, *at)) {
            at++;
            step = step->next;
        } else if (step->kind == MARK) {
            marks[count++] = (Place){.step = step, .at = at};
            step = step->next;
        } else if (step->kind == ACCEPT && at == end) {
            return count;
        } else {
            Place place = untried[--depth];
            step = place.step, at = place.at, count = place.mark_count;
        }
    }
}

int time_format_read(const char **cursor, const char *limit, Groups *groups) {
    const char *start = *cursor;
    int format = longest_format(cursor, limit);
    static const Groups none;
    *groups = none;
    if (format == NO_FORMAT) return NO_ACTION;
    Place marks[MOST_MARKS];
    int64_t count = find_marks(formats[format].start, start, *cursor, marks);
    for (Place *mark = marks; mark < marks + count; mark += 2)
        *(Span *)((char *)groups + mark->step->group) = (Span){mark->at, mark[1].at - mark->at};
    return formats[format].action;
}
