// ZipArchive, on libzip. Changes are only noted until the archive is closed, at the latest when its object goes.
#pragma once

#include "../standard/text.h"
#include "../streams/stream.h"

#include <zip.h>

// The declared properties, which show the state after each call.
enum { LAST_ID_SLOT, STATUS_SLOT, SYSTEM_STATUS_SLOT, COUNT_SLOT, FILENAME_SLOT, COMMENT_SLOT };

typedef struct {
    zip_t *zip;  // NULL unless it is open
    Array *kept; // the strings and closures that libzip points to, or NULL
} Archive;

static inline Archive *archive_of(Object *object) { return NATIVE_STATE(Archive, object); }

zip_t *archive_require(Object *object); // NULL if it throws
void archive_show(Object *const *object);
void archive_keep(Object *object, Value value);

// Declares `zip`, or returns `failure`. The properties are brought up to date on leaving the function.
#define USE_ARCHIVE(failure)                                                                                           \
    zip_t *zip = archive_require(this);                                                                                \
    if (!zip) return failure;                                                                                          \
    __attribute__((cleanup(archive_show))) Object *const shown = this
