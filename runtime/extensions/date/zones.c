// What holds in a zone at a moment, and the moment that a local time means.
#include "zones.h"

enum { ZONE_NAME = 1, ZONE_OFFSET, ZONE_IS_SUMMER, ZONE_HISTORY };
enum { HISTORY_TIMES, HISTORY_STATES, HISTORY_RULE, HISTORY_RULE_START };
enum { CHANGE_MONTH, CHANGE_WEEK, CHANGE_WEEKDAY, CHANGE_TIME, CHANGE_STATE };

static inline int64_t int_at(Array *list, int64_t index) { return array_get_int(list, index).bits; }

// NULL if there is no list.
static inline Array *list_at(Array *list, int64_t index) {
    Value value = array_get_int(list, index);
    return value.tag == TAG_ARRAY ? as_array(value) : NULL;
}

int64_t php___zone_change_time(Array *change, int64_t year) {
    int64_t month = int_at(change, CHANGE_MONTH), week = int_at(change, CHANGE_WEEK);
    int64_t earliest = week == 5 ? php___day_number(year, month + 1, -6) : php___day_number(year, month, week * 7 - 6);
    int64_t day = earliest + (int_at(change, CHANGE_WEEKDAY) - php___weekday(earliest) + 7) % 7;
    return wrapped(day, DAY_SECONDS, int_at(change, CHANGE_TIME));
}

// A state, and the times between which it is sure to hold.
typedef struct {
    BORROWED Array *state;
    int64_t first, last;
} Span;

static Span span_by_rule(Array *rule, int64_t timestamp) {
    int64_t year = date_of_day(floor_divide(timestamp, DAY_SECONDS)).year;
    int64_t times[] = {php___zone_change_time(list_at(rule, 0), year), php___zone_change_time(list_at(rule, 1), year)};
    int earlier = times[0] >= times[1], later = !earlier;
    bool is_between = timestamp >= times[earlier] && timestamp < times[later];
    Array *state = list_at(list_at(rule, is_between ? earlier : later), CHANGE_STATE);
    if (year < 1970 || year > 9999) return (Span){state, timestamp, timestamp};
    int64_t first = php___day_number(year, 1, 1) * DAY_SECONDS, end = php___day_number(year + 1, 1, 1) * DAY_SECONDS;
    for (int index = 0; index < 2; index++) {
        if (times[index] <= timestamp && times[index] > first) first = times[index];
        if (times[index] > timestamp && times[index] < end) end = times[index];
    }
    return (Span){state, first, end - 1};
}

static Span span_in(Array *history, int64_t timestamp) {
    Array *rule = list_at(history, HISTORY_RULE), *times = list_at(history, HISTORY_TIMES);
    int64_t last = rule ? int_at(history, HISTORY_RULE_START) : INT64_MAX;
    if (timestamp > last) {
        Span span = span_by_rule(rule, timestamp);
        return (Span){span.state, span.first > last ? span.first : last + 1, span.last};
    }
    int64_t low = 0;
    for (int64_t high = times->count; low < high;) {
        int64_t middle = (low + high) / 2;
        if (int_at(times, middle) <= timestamp) low = middle + 1;
        else high = middle;
    }
    if (low < times->count && int_at(times, low) <= last) last = int_at(times, low) - 1;
    return (Span){list_at(list_at(history, HISTORY_STATES), low), low ? int_at(times, low - 1) : INT64_MIN, last};
}

// The dates of a program lie close together, so the last answer is tried first.
static BORROWED Array *state_in(Array *history, int64_t timestamp) {
    static Array *known;
    static Span span;
    if (history == known && span.first <= timestamp && timestamp <= span.last) return span.state;
    array_retain(history);
    array_discard(known);
    known = history;
    return (span = span_in(history, timestamp)).state;
}

Array *php___zone_state(Array *zone, int64_t timestamp) {
    Array *history = list_at(zone, ZONE_HISTORY);
    if (history) return array_retain(state_in(history, timestamp));
    Value state[] = {array_get_int(zone, ZONE_OFFSET), array_get_int(zone, ZONE_IS_SUMMER),
                     value_retain(array_get_int(zone, ZONE_NAME))};
    return op_array_from_list(state, 3);
}

int64_t php___zone_offset(Array *zone, int64_t timestamp) {
    Array *history = list_at(zone, ZONE_HISTORY);
    return history ? int_at(state_in(history, timestamp), 0) : int_at(zone, ZONE_OFFSET);
}

bool zone_is_in_summer(Array *zone, int64_t timestamp) {
    Array *history = list_at(zone, ZONE_HISTORY);
    return value_to_bool(history ? array_get_int(state_in(history, timestamp), 1)
                                 : array_get_int(zone, ZONE_IS_SUMMER));
}

// Of a time that occurs twice, PHP takes the first if the text names the zone.
int64_t php___zone_earlier_offset(Array *zone, int64_t local) {
    return php___zone_offset(zone, wrapped(local, 1, -DAY_SECONDS));
}

int64_t php___zone_local_time(Array *zone, int64_t timestamp) { return timestamp + php___zone_offset(zone, timestamp); }

int64_t zone_timestamp(Array *zone, int64_t local, int64_t preferred) {
    int64_t first = preferred == UNSET ? php___zone_offset(zone, local) : preferred;
    int64_t second = php___zone_offset(zone, local - first);
    int64_t third = second == first ? second : php___zone_offset(zone, local - second);
    return local - (third < second ? third : second);
}

int64_t php___zone_timestamp(Array *zone, int64_t local, Value preferred) {
    return zone_timestamp(zone, local, preferred.tag == TAG_INT ? preferred.bits : UNSET);
}
