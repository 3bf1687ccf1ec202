// Password hashes, on the system's libxcrypt.
#include "text.h"

#include <crypt.h>

// Null if the setting is not valid.
Value crypt_with_setting(String *password, String *setting) {
    struct crypt_data *scratch = memset(heap_allocate(sizeof *scratch), 0, sizeof *scratch);
    const char *hash = crypt_rn(password->data, setting->data, scratch, sizeof *scratch);
    Value result = hash ? string_value(string_from_c(hash)) : NULL_VALUE;
    heap_free(scratch);
    return result;
}
