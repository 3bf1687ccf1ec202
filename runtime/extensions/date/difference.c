// The difference between two dates. In one zone it goes by the clock on the wall. What is left after the whole days
// is then corrected for a change of the clocks, but only in the cases in which PHP does so.
#include "zones.h"

typedef struct {
    int64_t time, offset;
} Instant;

// Whether the hours that are left after the whole days count the time that has passed.
static bool rest_is_elapsed(Array *zone, Instant early, Instant late) {
    bool starts_in_summer = zone_is_in_summer(zone, early.time);
    if (starts_in_summer == zone_is_in_summer(zone, late.time)) return false;
    int64_t on_clock = late.time + late.offset - early.time - early.offset;
    if (starts_in_summer) return on_clock < DAY_SECONDS;
    bool is_change_in_rest = php___zone_offset(zone, late.time - on_clock % DAY_SECONDS) != late.offset;
    bool is_first_day_short = php___zone_offset(zone, early.time + DAY_SECONDS - 1) != early.offset;
    return is_change_in_rest && !(on_clock / DAY_SECONDS == 1 && is_first_day_short);
}

// West of Greenwich, a last day that ends at a time which is about to be repeated is not over, and shows as 24 hours.
static bool is_last_day_open(Array *zone, Instant early, Instant late) {
    if (late.offset >= 0 || late.time - early.time < DAY_SECONDS) return false;
    int64_t repeated = early.offset - php___zone_offset(zone, late.time - late.offset);
    return repeated > 0 && php___zone_offset(zone, late.time + repeated) != late.offset &&
           zone_is_in_summer(zone, early.time) == zone_is_in_summer(zone, late.time);
}

static int64_t days_in_month(int64_t year, int64_t month) {
    return php___day_number(year, month + 1, 1) - php___day_number(year, month, 1);
}

Array *php___amounts_between(int64_t early, Array *early_zone, int64_t late, Array *late_zone, int64_t microseconds,
                             bool is_inverted) {
    int64_t offset = php___zone_offset(early_zone, early), late_offset = php___zone_offset(late_zone, late);
    bool is_one_zone = early_zone == late_zone || value_identical(array_value(early_zone), array_value(late_zone));
    int64_t change = is_one_zone ? late_offset - offset : 0, elapsed = late - early - (microseconds < 0);
    // Within a repeated hour, the clock may put the two in the other order.
    if (elapsed + change < is_inverted) change = 0;
    int64_t whole_days = (elapsed + change) / DAY_SECONDS, rest = (elapsed + change) % DAY_SECONDS;
    // Counting backwards, a last day that is not complete is borrowed before its month is looked at.
    int64_t first_day = floor_divide(early + offset, DAY_SECONDS), last_day = first_day + whole_days;
    int64_t partial = is_inverted ? floor_divide(late + late_offset, DAY_SECONDS) - last_day : 0;
    Date start = date_of_day(first_day), end = date_of_day(last_day + partial);
    int64_t months = (end.year - start.year) * 12 + end.month - start.month, days = end.day - start.day - partial;
    for (int64_t borrowed = 0; days < 0; borrowed++, months--)
        days += is_inverted ? days_in_month(start.year, start.month + borrowed)
                            : days_in_month(end.year, end.month - 1 - borrowed);
    int64_t years = floor_divide(months, 12), hours = rest / 3600, minutes = rest / 60 % 60;
    Instant from = {early, offset}, to = {late, late_offset};
    if (change && rest_is_elapsed(early_zone, from, to)) {
        hours -= change / 3600;
        minutes -= change / 60 % 60;
    } else if (is_one_zone && is_last_day_open(early_zone, from, to)) {
        days--;
        hours = 24;
    }
    Value amounts[] = {int_value(years),
                       int_value(months - years * 12),
                       int_value(days),
                       int_value(hours),
                       int_value(minutes),
                       int_value(rest % 60),
                       int_value((microseconds + 1000000) % 1000000),
                       int_value(is_one_zone ? whole_days : (late - early) / DAY_SECONDS)};
    return op_array_from_list(amounts, FIELD_COUNT + 1);
}

// The properties of a DateInterval.
Array *php___interval_fields(Array *amounts, int64_t invert, Value days) {
    static ArrayLiteral shape;
    if (unlikely(!shape.built)) {
        String *names[] = {string_of_byte('y'), string_of_byte('m'), string_of_byte('d'),
                           string_of_byte('h'), string_of_byte('i'), string_of_byte('s'),
                           string_of_byte('f'), LITERAL("invert"),   LITERAL("days")};
        shape.built = array_new_hash(FIELD_COUNT + 2);
        for (int index = 0; index < FIELD_COUNT + 2; index++) array_set_string(shape.built, names[index], NULL_VALUE);
        shape.built->refcount = IMMORTAL_COUNT;
    }
    Value fields[FIELD_COUNT + 2] = {[FIELD_COUNT] = int_value(invert), value_retain(days)};
    for (int index = 0; index < FIELD_COUNT; index++) fields[index] = array_get_int(amounts, index);
    Value *fraction = &fields[FIELD_COUNT - 1];
    *fraction = float_value((fraction->tag == TAG_INT ? fraction->bits : as_float(*fraction)) / 1e6);
    return op_array_from_shape(&shape, fields);
}
