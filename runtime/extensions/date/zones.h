// The offsets of time zones. zones.php describes the lists that stand for a zone, its history and a state.
#pragma once
#include "parsed_time.h"

int64_t php___zone_offset(Array *zone, int64_t timestamp);
bool zone_is_in_summer(Array *zone, int64_t timestamp);
int64_t php___zone_earlier_offset(Array *zone, int64_t local);
// A time that was skipped moves forwards. One that came twice has the `preferred` offset if it can; that may be UNSET.
int64_t zone_timestamp(Array *zone, int64_t local, int64_t preferred);
