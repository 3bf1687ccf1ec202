// Integers of any size, on GMP. An instance of the class GMP has one as its state.
#pragma once

#include "../standard/text.h"

#include <gmp.h>

extern Class class_GMP;

static inline mpz_ptr number_of(Object *object) { return NATIVE_STATE(__mpz_struct, object); }
static inline Object *number_new(void) { return object_new(class_ready(&class_GMP)); }

// The argument at `position`, from 1 to 3, which is an instance, an int or a string. NULL if this or an earlier one
// threw. It lasts until the next is read for that position.
mpz_srcptr number_argument(Value value, int64_t position);
bool number_parse(mpz_ptr number, String *text, int base);
String *number_text(mpz_srcptr number, int base);
bool number_has_room(double bits); // throws where GMP would abort
