// What each format of time_scanner.php says about a time.
#include "parsed_time.h"
#include "time_formats.h"

#include <string.h>

typedef struct {
    ParsedTime time;
    String *text;
    int64_t at, zone_count;
    Array *warnings, *errors; // NULL while there are none
    Span zone;                // the one that holds, which PHP code looks up
    int64_t zone_at, errors_before_zone;
} Scanner;

typedef struct {
    const char *name;
    int value, field;
} Word;

#define WORD(spelling, number)                                                                                         \
    { .name = spelling, .value = number }

static const Word months[] = {WORD("jan", 1),  WORD("feb", 2),  WORD("mar", 3), WORD("apr", 4),  WORD("may", 5),
                              WORD("jun", 6),  WORD("jul", 7),  WORD("aug", 8), WORD("sep", 9),  WORD("oct", 10),
                              WORD("nov", 11), WORD("dec", 12), WORD("i", 1),   WORD("ii", 2),   WORD("iii", 3),
                              WORD("iv", 4),   WORD("v", 5),    WORD("vi", 6),  WORD("vii", 7),  WORD("viii", 8),
                              WORD("ix", 9),   WORD("x", 10),   WORD("xi", 11), WORD("xii", 12), {0}};
static const Word days[] = {WORD("sun", 0), WORD("mon", 1), WORD("tue", 2), WORD("wed", 3),
                            WORD("thu", 4), WORD("fri", 5), WORD("sat", 6), {0}};
static const Word ordinals[] = {WORD("last", -1),     WORD("previous", -1), WORD("this", 0),
                                WORD("next", 1),      WORD("first", 1),     WORD("second", 2),
                                WORD("third", 3),     WORD("fourth", 4),    WORD("fifth", 5),
                                WORD("sixth", 6),     WORD("seventh", 7),   WORD("eight", 8),
                                WORD("eighth", 8),    WORD("ninth", 9),     WORD("tenth", 10),
                                WORD("eleventh", 11), WORD("twelfth", 12),  {0}};
// Without a final "s": how much each adds, and to which field.
static const Word units[] = {{"year", 1, YEAR},
                             {"month", 1, MONTH},
                             {"week", 7, DAY},
                             {"day", 1, DAY},
                             {"hour", 1, HOUR},
                             {"minute", 1, MINUTE},
                             {"min", 1, MINUTE},
                             {"second", 1, SECOND},
                             {"sec", 1, SECOND},
                             {"fortnight", 14, DAY},
                             {"forthnight", 14, DAY},
                             {"millisecond", 1000, MICROSECOND},
                             {"msec", 1000, MICROSECOND},
                             {"m", 1000, MICROSECOND},
                             {"microsecond", 1, MICROSECOND},
                             {"usec", 1, MICROSECOND},
                             {"µsec", 1, MICROSECOND},
                             {"µ", 1, MICROSECOND},
                             {0}};

static Span span_of(String *text) { return (Span){text->data, text->length}; }
static Span first_three(Span text) { return (Span){text.start, text.length < 3 ? text.length : 3}; }
static char lower(char byte) { return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte; }

static bool is_word(Span text, const char *name) {
    for (int64_t index = 0; index < text.length; index++) {
        if (!name[index] || lower(text.start[index]) != name[index]) return false;
    }
    return !name[text.length];
}

static const Word *find_word(const Word *word, Span text) {
    for (; word->name; word++) {
        if (is_word(text, word->name)) return word;
    }
    return NULL;
}

static Value value_of(const Word *word) { return word ? int_value(word->value) : NULL_VALUE; }
Value php___month_named(String *name) { return value_of(find_word(months, span_of(name))); }
Value php___weekday_named(String *name) { return value_of(find_word(days, span_of(name))); }

// Gives the nearest int, and false, for a number that is too large.
static bool read_digits(Span digits, int sign, int64_t *number) {
    *number = 0;
    for (int64_t index = 0; index < digits.length; index++) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, sign * (digits.start[index] - '0'), number)) {
            *number = sign < 0 ? INT64_MIN : INT64_MAX;
            return false;
        }
    }
    return true;
}

static int64_t number_of(Span text) {
    int64_t number;
    if (!text.length || *text.start >= '0') read_digits(text, 1, &number);
    else read_digits((Span){text.start + 1, text.length - 1}, *text.start == '-' ? -1 : 1, &number);
    return number == UNSET ? number + 1 : number;
}

static int sign_of(Span signs) {
    int sign = 1;
    for (int64_t index = 0; index < signs.length; index++) sign *= signs.start[index] == '-' ? -1 : 1;
    return sign;
}

static int64_t microseconds_of(Span fraction) {
    int64_t number = 0;
    for (int index = 0; index < 6; index++)
        number = number * 10 + (index < fraction.length ? fraction.start[index] - '0' : 0);
    return number;
}

int64_t php___full_year(int64_t year) { return year >= 100 ? year : year + (year < 70 ? 2000 : 1900); }

static void note(Scanner *scanner, Array **problems, const char *message) {
    String *byte = string_new(scanner->text->data + scanner->at, scanner->at < scanner->text->length);
    Value problem[] = {int_value(scanner->at), string_value(string_from_c(message)), string_value(byte)};
    if (!*problems) *problems = array_new(0);
    array_push(*problems, array_value(op_array_from_list(problem, 3)));
}

static bool fail(Scanner *scanner, const char *message) {
    note(scanner, &scanner->errors, message);
    return false;
}

static void keep_zone(Scanner *scanner, Span zone) {
    scanner->zone = zone;
    scanner->zone_at = scanner->at;
    scanner->errors_before_zone = scanner->errors ? scanner->errors->count : 0;
}

static void set_zone(Scanner *scanner, Span zone) {
    if (++scanner->zone_count == 1) keep_zone(scanner, zone);
    else
        note(scanner, scanner->zone_count == 2 ? &scanner->warnings : &scanner->errors,
             "Double timezone specification");
}

static int64_t month_of(Span text) {
    if (*text.start <= '9') return number_of(text);
    return find_word(months, lower(*text.start) == 'v' ? text : first_three(text))->value;
}

static bool set_fields(Scanner *scanner, const Groups *groups) {
    ParsedTime *time = &scanner->time;
    if (groups->month.start) {
        if (time->has_date) return fail(scanner, "Double date specification");
        time->has_date = true;
        time->fields[MONTH] = month_of(groups->month);
        if (groups->day.start) time->fields[DAY] = number_of(groups->day);
        int64_t year = number_of(groups->year);
        if (groups->year.start) time->fields[YEAR] = groups->year.length < 4 ? php___full_year(year) : year;
    }
    if (groups->hour.start) {
        if (time->time_count) return fail(scanner, "Double time specification");
        time->time_count = 1;
        int64_t hour = number_of(groups->hour);
        time->fields[HOUR] = groups->meridian.start ? hour % 12 + 12 * is_word(groups->meridian, "p") : hour;
        time->fields[MINUTE] = number_of(groups->minute);
        time->fields[SECOND] = number_of(groups->second);
        time->fields[MICROSECOND] = microseconds_of(groups->fraction);
    }
    if (groups->zone.start) set_zone(scanner, groups->zone);
    return true;
}

static const Word *unit_of(Span word) {
    return find_word(units, (Span){word.start, word.length - (lower(word.start[word.length - 1]) == 's')});
}

Value php___unit_size(String *name) { return value_of(name->length > 1 ? unit_of(span_of(name)) : NULL); }

static void move(ParsedTime *time, int64_t amount, Span word, int weekday_rule) {
    time->has_relative = true;
    const Word *unit = unit_of(word), *day = unit ? NULL : find_word(days, first_three(word));
    if (unit) {
        time->relative[unit->field] = wrapped(amount, unit->value, time->relative[unit->field]);
    } else if (day) {
        time->relative[DAY] = wrapped(amount - (amount > 0), 7, time->relative[DAY]);
        time->weekday = day->value;
        time->weekday_rule = weekday_rule;
    } else {
        time->business_days = amount;
    }
}

static void turn_around(ParsedTime *time) {
    for (int field = 0; field < FIELD_COUNT; field++) time->relative[field] = wrapped(time->relative[field], -1, 0);
    if (time->weekday != UNSET) time->weekday = -time->weekday ?: -7;
    if (time->business_days != UNSET) time->business_days *= -1;
}

static void apply_word(Scanner *scanner, Span word) {
    ParsedTime *time = &scanner->time;
    if (is_word(word, "now")) return;
    if (is_word(word, "ago")) return turn_around(time);
    int day_of_month = is_word(word, "first day of") ? FIRST : is_word(word, "last day of") ? LAST : 0;
    int day_step = is_word(word, "tomorrow") - is_word(word, "yesterday");
    time->has_relative |= day_of_month || day_step;
    if (day_of_month) time->day_of_month = day_of_month;
    else clear_time(time);
    if (day_step) time->relative[DAY] = day_step;
    if (is_word(word, "noon")) set_fields(scanner, &(Groups){.hour = {"12", 2}});
}

static void apply_timestamp(Scanner *scanner, const Groups *groups) {
    ParsedTime *time = &scanner->time;
    clear_time(time);
    time->has_relative = true;
    time->has_date = false;
    time->fields[YEAR] = 1970;
    time->fields[MONTH] = time->fields[DAY] = 1;
    int64_t seconds, sign = sign_of(groups->sign);
    if (!read_digits(groups->amount, sign, &seconds)) fail(scanner, "Number out of range");
    if (groups->fraction.start && !groups->fraction.length) fail(scanner, "Found unexpected data");
    time->relative[SECOND] = wrapped(seconds, 1, time->relative[SECOND]);
    time->relative[MICROSECOND] = sign * microseconds_of(groups->fraction);
    set_zone(scanner, (Span){"+0", 2});
}

#define ACTIONS(each)                                                                                                  \
    each(nothing) each(fields) each(wholeMonth) each(dayOfYear) each(year) each(word) each(timeOrYear) each(quarter)   \
        each(timestamp) each(isoWeek) each(weekdayOf) each(weekday) each(week) each(ordinal) each(amount)              \
            each(preciseTime)
#define ACTION_CONSTANT(name) ACTION_##name,
#define ACTION_NAME(name) #name,

enum { ACTIONS(ACTION_CONSTANT) };

void php___add_time_format(String *action_name, String *pattern) {
    static const char *const names[] = {ACTIONS(ACTION_NAME)};
    for (size_t action = 0; action < sizeof names / sizeof *names; action++) {
        if (!strcmp(names[action], action_name->data)) time_format_add(action, pattern->data);
    }
}

static void apply(Scanner *scanner, int action, Groups *groups) {
    static const Span one = {"1", 1};
    ParsedTime *time = &scanner->time;
    int64_t *fields = time->fields, ordinal = groups->ordinal.start ? find_word(ordinals, groups->ordinal)->value : 0;
    switch (action) {
    case NO_ACTION: fail(scanner, "Unexpected character"); break;
    case ACTION_fields: set_fields(scanner, groups); break;
    case ACTION_year: fields[YEAR] = number_of(groups->year); break;
    case ACTION_word: apply_word(scanner, groups->word); break;
    case ACTION_timestamp: apply_timestamp(scanner, groups); break;
    case ACTION_amount: move(time, sign_of(groups->sign) * number_of(groups->amount), groups->unit, 1); break;
    case ACTION_wholeMonth:
        groups->day = one;
        set_fields(scanner, groups);
        break;
    case ACTION_dayOfYear:
        groups->month = one;
        set_fields(scanner, groups);
        break;
    case ACTION_preciseTime: {
        // Its offset does not count as a mention of a zone, so one that follows takes its place.
        Span offset = groups->zone;
        groups->zone.start = NULL;
        if (set_fields(scanner, groups) && offset.start) keep_zone(scanner, offset);
        break;
    }
    case ACTION_timeOrYear: {
        int64_t microsecond = fields[MICROSECOND]; // unlike other times, this one leaves it alone
        if (time->time_count != 1) set_fields(scanner, groups);
        else fields[YEAR] = number_of(groups->hour) * 100 + number_of(groups->minute), time->time_count = 2;
        fields[MICROSECOND] = microsecond;
        break;
    }
    case ACTION_quarter:
        clear_time(time);
        set_fields(scanner, groups);
        if (is_word(groups->side, "back")) fields[MINUTE] = 15;
        else fields[HOUR]--, fields[MINUTE] = 45;
        break;
    case ACTION_isoWeek: {
        groups->month = groups->day = one;
        set_fields(scanner, groups);
        time->has_relative = true;
        int64_t weekday = groups->weekday.start ? number_of(groups->weekday) : 1;
        time->relative[DAY] = php___iso_day_of_year(number_of(groups->year), number_of(groups->week), weekday) - 1;
        break;
    }
    case ACTION_weekdayOf:
        clear_time(time);
        time->weekday_of_month = ordinal > 0 ? FIRST : LAST;
        move(time, ordinal, groups->unit, ordinal >= 0);
        break;
    case ACTION_weekday: {
        const Word *day = find_word(days, first_three(groups->unit));
        clear_time(time);
        time->has_relative = true;
        time->weekday = day ? day->value : 1;
        time->weekday_rule = time->weekday_rule ?: 1;
        break;
    }
    case ACTION_week:
        move(time, ordinal, (Span){"week", 4}, 0);
        if (time->weekday == UNSET) time->weekday = 1;
        time->weekday_rule = 2;
        break;
    case ACTION_ordinal:
        if (!unit_of(groups->unit)) clear_time(time);
        move(time, ordinal, groups->unit, ordinal == 0);
        break;
    }
}

static bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

static String *trimmed(String *text) {
    const char *start = text->data, *end = start + text->length;
    while (start < end && is_space(*start)) start++;
    while (start < end && is_space(end[-1])) end--;
    return end - start == text->length ? string_retain(text) : string_new(start, end - start);
}

static void scan(Scanner *scanner, String *text) {
    *scanner = (Scanner){.time = {.weekday = UNSET, .business_days = UNSET}, .text = trimmed(text)};
    for (int field = 0; field < FIELD_COUNT; field++) scanner->time.fields[field] = UNSET;
    if (!text->length) fail(scanner, "Empty string");
    const char *start = scanner->text->data, *end = start + scanner->text->length;
    for (const char *cursor = start; cursor < end;) {
        scanner->at = cursor - start;
        Groups groups;
        // A format may ask for the terminator.
        int action = time_format_read(&cursor, end + 1, &groups);
        if (action != ACTION_nothing) apply(scanner, action, &groups);
    }
}

static Value zone_text(const Scanner *scanner) {
    return scanner->zone.start ? string_value(string_new(scanner->zone.start, scanner->zone.length)) : NULL_VALUE;
}

Array *php___scan_time(String *text, Object *parsed) {
    Scanner scanner;
    scan(&scanner, text);
    parsed_time_store(&scanner.time, parsed);
    if (!scanner.warnings && !scanner.errors && !scanner.zone.start && scanner.text == text) {
        string_release(scanner.text);
        return array_retain(&empty_array);
    }
    Value list[] = {array_value(scanner.warnings ?: array_retain(&empty_array)),
                    array_value(scanner.errors ?: array_retain(&empty_array)),
                    int_value(scanner.zone_count ?: scanner.zone.start != NULL),
                    zone_text(&scanner),
                    int_value(scanner.zone_at),
                    int_value(scanner.errors_before_zone),
                    string_value(scanner.text)};
    return op_array_from_list(list, sizeof list / sizeof *list);
}

Array *php___scan_local_time(String *text, int64_t now) {
    Scanner scanner;
    scan(&scanner, text);
    Value local = scanner.errors ? NULL_VALUE : int_value(parsed_time_resolve_at(&scanner.time, now, 0).local);
    Array *result = op_array_from_list((Value[]){local, zone_text(&scanner)}, 2);
    if (scanner.warnings) array_release(scanner.warnings);
    if (scanner.errors) array_release(scanner.errors);
    string_release(scanner.text);
    return result;
}
