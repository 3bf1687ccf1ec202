// One of libcurl's easy handles, as the state of a CurlHandle.
#pragma once

#include "../streams/stream.h"
#include "core/overloads.h"

#define CURL_DISABLE_TYPECHECK
#define CURL_DISABLE_DEPRECATION
#include <curl/curl.h>

// A list that an option points to. libcurl does not copy it.
typedef struct KeptList {
    CURLoption option;
    struct curl_slist *list;
    struct KeptList *next;
} KeptList;

typedef struct {
    CURL *easy;
    KeptList *lists;
    curl_mime *form;
    Object *share; // which must outlive `easy`
    Builder body;
    String *content; // `body`, once it has been asked for
    bool collects_body, is_closing;
    int running_callbacks;
    char message[CURL_ERROR_SIZE];
} Transfer;

static inline Transfer *transfer_of(Object *handle) { return NATIVE_STATE(Transfer, handle); }
static inline CURLSH *share_of(Object *share) { return *NATIVE_STATE(CURLSH *, share); }
static inline Value text_or_null(const char *text) { return text ? string_value(string_from_c(text)) : NULL_VALUE; }

static inline int64_t never_equal(Object *left, Object *right) { return left != right; }

extern const Overloads curl_overloads; // programs key their arrays by `(int) $handle`

void curl_prepare_library(void);
void curl_install_callbacks(Object *handle);
