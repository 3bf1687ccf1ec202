// Password hashes, on the system's libxcrypt, or on musl's own.
#include "text.h"

#include <crypt.h>

// Null if the setting is not valid.
Value crypt_with_setting(String *password, String *setting) {
    struct crypt_data *scratch = memset(heap_allocate(sizeof *scratch), 0, sizeof *scratch);
#ifdef XCRYPT_VERSION_NUM // AddressSanitizer would take crypt_r for itself, and then not find the library's
    const char *hash = crypt_rn(password->data, setting->data, scratch, sizeof *scratch);
#else
    const char *hash = crypt_r(password->data, setting->data, scratch);
#endif
    Value result = hash && *hash != '*' ? string_value(string_from_c(hash)) : NULL_VALUE;
    heap_free(scratch);
    return result;
}
