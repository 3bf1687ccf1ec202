// Compiles, caches and runs patterns.
//
// A pattern is looked up by the address of its source before its text is hashed. The cache holds a count on that
// string, so the address cannot come to mean another text.
#include "pattern.h"

enum { RECENT_COUNT = 1024, MOST_PATTERNS = 4096, CHECKED_COUNT = 4, SHORTEST_REMEMBERED_SUBJECT = 128 };
enum { SMALLEST_JIT_STACK = 32 * 1024, LARGEST_JIT_STACK = 192 * 1024 };

PregError preg_error;

static struct {
    String *source;
    Pattern *pattern;
} recent[RECENT_COUNT];

static Array *patterns; // source => address
static pcre2_match_context *context;
static pcre2_match_data *match_data;
static const size_t *match_offsets;
static int64_t match_capacity;

void pattern_release(Pattern *pattern) {
    if (--pattern->users > 0) return;
    if (pattern->names) {
        for (int64_t group = 0; group < pattern->group_count; group++) {
            if (pattern->names[group]) string_release(pattern->names[group]);
            ArrayLiteral *shape = pattern->shapes[group + 1];
            if (shape && shape->built) array_destroy(shape->built); // a built literal is not counted
            if (shape) heap_free(shape);
        }
        heap_free(pattern->names);
        heap_free(pattern->shapes);
    }
    pcre2_code_free(pattern->code);
    heap_free(pattern);
}

static void forget_patterns(void) {
    for (int index = 0; index < RECENT_COUNT; index++) {
        if (recent[index].source) string_release(recent[index].source);
        recent[index].source = NULL;
    }
    ARRAY_EACH(patterns, position) pattern_release((Pattern *)array_value_at(patterns, position).bits);
    array_release(patterns);
    patterns = array_new_hash(0);
}

#define REFUSE(...) (raise_builtin_error(E_WARNING, __VA_ARGS__), NULL)

// Returns the closing delimiter.
static const char *find_closer(const char *opener, const char *end) {
    static const char brackets[] = "([{<)]}>";
    const char *bracket = memchr(brackets, *opener, 4);
    char closer = bracket ? bracket[4] : *opener;
    int64_t depth = 1;
    for (const char *at = opener + 1; at < end; at++) {
        if (*at == '\\') at++;
        else if (*at == closer && --depth == 0) return at;
        else if (*at == *opener) depth++;
    }
    return REFUSE("No ending %sdelimiter '%c' found", bracket ? "matching " : "", closer);
}

static bool read_modifiers(const char *at, const char *end, uint32_t *options, uint32_t *extra_options) {
    static const uint32_t meanings[256] = {
        ['i'] = PCRE2_CASELESS,        ['m'] = PCRE2_MULTILINE, ['s'] = PCRE2_DOTALL,         ['x'] = PCRE2_EXTENDED,
        ['n'] = PCRE2_NO_AUTO_CAPTURE, ['A'] = PCRE2_ANCHORED,  ['D'] = PCRE2_DOLLAR_ENDONLY, ['U'] = PCRE2_UNGREEDY,
        ['u'] = PCRE2_UTF | PCRE2_UCP, ['J'] = PCRE2_DUPNAMES,
    };
    *options = *extra_options = 0;
    for (; at < end; at++) {
        if (*at == 0) return REFUSE("NUL byte is not a valid modifier");
#ifdef PCRE2_EXTRA_CASELESS_RESTRICT
        if (*at == 'r') {
            *extra_options |= PCRE2_EXTRA_CASELESS_RESTRICT;
            continue;
        }
#endif
        if (!meanings[(uint8_t)*at] && !strchr("SX \n\r", *at)) return REFUSE("Unknown modifier '%c'", *at);
        *options |= meanings[(uint8_t)*at];
    }
    // Half a character would make later searches read beyond the subject.
    if (*options & PCRE2_UTF) *options |= PCRE2_NEVER_BACKSLASH_C;
    return true;
}

static pcre2_code *compile_source(String *source) {
    const char *opener = source->data, *end = string_end(source);
    while (byte_is(*opener, BYTE_SPACE)) opener++;
    if (opener == end) return REFUSE("Empty regular expression");
    if (byte_is(*opener, BYTE_ALNUM) || *opener == '\\' || *opener == 0) {
        return REFUSE("Delimiter must not be alphanumeric, backslash, or NUL byte");
    }
    const char *closer = find_closer(opener, end);
    uint32_t options, extra_options;
    if (!closer || !read_modifiers(closer + 1, end, &options, &extra_options)) return NULL;
    pcre2_compile_context *settings = pcre2_compile_context_create(NULL);
    pcre2_set_compile_extra_options(settings, extra_options);
    int error;
    size_t offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)opener + 1, closer - opener - 1, options, &error, &offset, settings);
    pcre2_compile_context_free(settings);
    if (code) return code;
    char message[256] = "using \\C is incompatible with the 'u' modifier";
    if (error != PCRE2_ERROR_BACKSLASH_C_CALLER_DISABLED) {
        pcre2_get_error_message(error, (PCRE2_UCHAR *)message, sizeof message);
    }
    return REFUSE("Compilation failed: %s at offset %zu", message, offset);
}

static uint32_t pattern_number(pcre2_code *code, uint32_t what) {
    uint32_t number;
    pcre2_pattern_info(code, what, &number);
    return number;
}

static void *allocate_zeroed(size_t size) { return memset(heap_allocate(size), 0, size); }

static void read_names(Pattern *pattern) {
    uint32_t count = pattern_number(pattern->code, PCRE2_INFO_NAMECOUNT);
    if (count == 0) return;
    uint32_t size = pattern_number(pattern->code, PCRE2_INFO_NAMEENTRYSIZE);
    const char *entry;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &entry);
    pattern->names = allocate_zeroed(pattern->group_count * sizeof(String *));
    pattern->shapes = allocate_zeroed((pattern->group_count + 1) * sizeof(ArrayLiteral *));
    for (uint32_t index = 0; index < count; index++, entry += size) {
        pattern->names[(uint8_t)entry[0] << 8 | (uint8_t)entry[1]] = string_from_c(entry + 2);
        pattern->has_duplicate_names |= index > 0 && strcmp(entry + 2, entry + 2 - size) == 0;
    }
}

static void reserve_groups(int64_t count) {
    if (count <= match_capacity) return;
    pcre2_match_data_free(match_data);
    match_capacity = larger(count, 32);
    match_data = pcre2_match_data_create(match_capacity, NULL);
    match_offsets = pcre2_get_ovector_pointer(match_data);
}

static COLD Pattern *compile(String *source) {
    pcre2_code *code = compile_source(source);
    if (!code) {
        preg_error = PREG_INTERNAL_ERROR;
        return NULL;
    }
    Pattern *pattern = heap_allocate(sizeof *pattern);
    *pattern = (Pattern){
        .code = code,
        .users = 1,
        .has_marks = bytes_find(source->data, string_end(source), "(*", 2),
        .group_count = pattern_number(code, PCRE2_INFO_CAPTURECOUNT) + 1,
        .is_utf = pattern_number(code, PCRE2_INFO_ALLOPTIONS) & PCRE2_UTF,
    };
    size_t machine_code_size = 0;
    if (ini_integer("pcre.jit", 1) && pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0) {
        pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &machine_code_size);
    }
    pattern->is_jitted = machine_code_size > 0;
    read_names(pattern);
    reserve_groups(pattern->group_count);
    if (patterns->count == MOST_PATTERNS) forget_patterns();
    array_set_string(patterns, source, int_value((int64_t)pattern));
    return pattern;
}

static COLD void apply_settings(void) {
    if (!context) {
        patterns = array_new_hash(0);
        context = pcre2_match_context_create(NULL);
        pcre2_jit_stack_assign(context, NULL, pcre2_jit_stack_create(SMALLEST_JIT_STACK, LARGEST_JIT_STACK, NULL));
    }
    pcre2_set_match_limit(context, ini_integer("pcre.backtrack_limit", 1000000));
    pcre2_set_depth_limit(context, ini_integer("pcre.recursion_limit", 100000));
}

Pattern *pattern_find(String *source) {
    static int64_t applied_revision = -1;
    if (unlikely(applied_revision != ini_revision)) {
        applied_revision = ini_revision;
        apply_settings();
    }
    size_t slot = ((uintptr_t)source * 0x9e3779b97f4a7c15 >> 40) % RECENT_COUNT;
    if (likely(recent[slot].source == source)) return recent[slot].pattern;
    Value known = array_get_string(patterns, source);
    Pattern *pattern = known.tag == TAG_INT ? (Pattern *)known.bits : compile(source);
    if (!pattern) return NULL;
    if (recent[slot].source) string_release(recent[slot].source);
    recent[slot].source = string_retain(source);
    recent[slot].pattern = pattern;
    return pattern;
}

// A lexer searches one long subject at many offsets, which must not validate it each time.
static bool is_valid_subject(String *subject) {
    static String *checked[CHECKED_COUNT];
    static unsigned oldest;
    if (subject->length < SHORTEST_REMEMBERED_SUBJECT) return utf8_is_valid(subject->data, string_end(subject));
    for (int index = 0; index < CHECKED_COUNT; index++) {
        if (checked[index] == subject) return true;
    }
    if (!utf8_is_valid(subject->data, string_end(subject))) return false;
    int slot = 0;
    while (slot < CHECKED_COUNT && checked[slot] && checked[slot]->refcount > 1) slot++;
    if (slot == CHECKED_COUNT) slot = oldest++ % CHECKED_COUNT;
    if (checked[slot]) string_release(checked[slot]);
    checked[slot] = string_retain(subject);
    return true;
}

Search search_start(Pattern *pattern, String *subject, size_t position) {
    preg_error = PREG_NO_ERROR;
    bool is_checked = !pattern->is_utf || (!is_continuation(subject->data[position]) && is_valid_subject(subject));
    return (Search){.pattern = pattern, .subject = subject, .position = position, .is_checked = is_checked};
}

static COLD bool fail(Search *search, int code) {
    search->failed = true;
    switch (code) {
    case PCRE2_ERROR_MATCHLIMIT: preg_error = PREG_BACKTRACK_LIMIT_ERROR; break;
    case PCRE2_ERROR_DEPTHLIMIT: preg_error = PREG_RECURSION_LIMIT_ERROR; break;
    case PCRE2_ERROR_BADUTFOFFSET: preg_error = PREG_BAD_UTF8_OFFSET_ERROR; break;
    case PCRE2_ERROR_JIT_STACKLIMIT: preg_error = PREG_JIT_STACKLIMIT_ERROR; break;
    case PCRE2_ERROR_UTF8_ERR21 ... PCRE2_ERROR_UTF8_ERR1: preg_error = PREG_BAD_UTF8_ERROR; break;
    default: preg_error = PREG_INTERNAL_ERROR;
    }
    return false;
}

static inline int run(Search *search, uint32_t options) {
    Pattern *pattern = search->pattern;
    PCRE2_SPTR text = (PCRE2_SPTR)search->subject->data;
    size_t length = search->subject->length;
    if (likely(pattern->is_jitted && search->is_checked && !options)) {
        return pcre2_jit_match(pattern->code, text, length, search->position, PCRE2_NO_UTF_CHECK, match_data, context);
    }
    if (search->is_checked) options |= PCRE2_NO_UTF_CHECK;
    search->is_checked = true;
    return pcre2_match(pattern->code, text, length, search->position, options, match_data, context);
}

// As in Perl, an empty match is followed by a longer one at the same place, or else by any at the next character.
static int run_after_empty(Search *search) {
    int count = run(search, PCRE2_NOTEMPTY_ATSTART | PCRE2_ANCHORED);
    if (count != PCRE2_ERROR_NOMATCH || search->position >= (size_t)search->subject->length) return count;
    do search->position++;
    while (search->pattern->is_utf && is_continuation(search->subject->data[search->position]));
    return run(search, 0);
}

bool search_next(Search *search) {
    int count = unlikely(search->after_empty) ? run_after_empty(search) : run(search, 0);
    if (count < 0) return count != PCRE2_ERROR_NOMATCH && fail(search, count);
    const size_t *offsets = match_offsets;
    if (unlikely(offsets[1] < offsets[0])) return fail(search, PCRE2_ERROR_INTERNAL);
    search->offsets = offsets;
    search->count = count;
    search->position = offsets[1];
    search->after_empty = offsets[0] == offsets[1];
    return true;
}

Value search_mark(void) {
    PCRE2_SPTR mark = pcre2_get_mark(match_data);
    return mark ? string_value(string_from_c((const char *)mark)) : UNDEF_VALUE;
}

String *pcre_version_text(void) {
    char text[64];
    pcre2_config(PCRE2_CONFIG_VERSION, text);
    return string_from_c(text);
}

bool pcre_has_jit(void) {
    uint32_t has_jit;
    pcre2_config(PCRE2_CONFIG_JIT, &has_jit);
    return has_jit;
}

int64_t php_preg_last_error(void) { return preg_error; }

String *php_preg_last_error_msg(void) {
    static const char *const messages[] = {
        "No error",
        "Internal error",
        "Backtrack limit exhausted",
        "Recursion limit exhausted",
        "Malformed UTF-8 characters, possibly incorrectly encoded",
        "The offset did not correspond to the beginning of a valid UTF-8 code point",
        "JIT stack limit exhausted",
    };
    return string_from_c(messages[preg_error]);
}
