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

static BORROWED Array *state_by_rule(Array *rule, int64_t timestamp) {
    int64_t year = date_of_day(floor_divide(timestamp, DAY_SECONDS)).year;
    int64_t times[] = {php___zone_change_time(list_at(rule, 0), year), php___zone_change_time(list_at(rule, 1), year)};
    int earlier = times[0] >= times[1], later = !earlier;
    return list_at(list_at(rule, timestamp >= times[earlier] && timestamp < times[later] ? earlier : later),
                   CHANGE_STATE);
}

static BORROWED Array *state_in(Array *history, int64_t timestamp) {
    Array *rule = list_at(history, HISTORY_RULE), *times = list_at(history, HISTORY_TIMES);
    if (rule && timestamp > int_at(history, HISTORY_RULE_START)) return state_by_rule(rule, timestamp);
    int64_t low = 0;
    for (int64_t high = times->count; low < high;) {
        int64_t middle = (low + high) / 2;
        if (int_at(times, middle) <= timestamp) low = middle + 1;
        else high = middle;
    }
    return list_at(list_at(history, HISTORY_STATES), low);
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
