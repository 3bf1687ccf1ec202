// Multi handles, which run transfers side by side, and share handles, through which those share caches.
#include "transfer.h"

static CURLM **multi_of(Object *multi) { return NATIVE_STATE(CURLM *, multi); }

static void start_multi(Object *multi) { curl_prepare_library(), *multi_of(multi) = curl_multi_init(); }
static void free_multi(Object *multi) { curl_multi_cleanup(*multi_of(multi)); }
static void start_share(Object *share) { curl_prepare_library(), *NATIVE_STATE(CURLSH *, share) = curl_share_init(); }
static void free_share(Object *share) { curl_share_cleanup(share_of(share)); }

const NativeClass curl_multi_native = {.size = sizeof(CURLM *),
                                       .initialize = start_multi,
                                       .free = free_multi,
                                       .compare = never_equal,
                                       .overloads = &curl_overloads,
                                       .refusal =
                                           "Cannot directly construct CurlMultiHandle, use curl_multi_init() instead"};
const NativeClass curl_share_native = {.size = sizeof(CURLSH *),
                                       .initialize = start_share,
                                       .free = free_share,
                                       .compare = never_equal,
                                       .refusal =
                                           "Cannot directly construct CurlShareHandle, use curl_share_init() instead"};
const NativeClass curl_persistent_share_native = {
    .size = sizeof(CURLSH *),
    .initialize = start_share,
    .free = free_share,
    .compare = never_equal,
    .refusal = "Cannot directly construct CurlSharePersistentHandle, use curl_share_init_persistent() instead"};

int64_t php___curl_multi_change(Object *multi, Object *handle, bool adds) {
    output_flush();
    return (adds ? curl_multi_add_handle : curl_multi_remove_handle)(*multi_of(multi), transfer_of(handle)->easy);
}

int64_t php___curl_multi_perform(Object *multi, Ref *running) {
    int count = 0;
    output_flush();
    file_changes++;
    CURLMcode code = curl_multi_perform(*multi_of(multi), &count);
    if (!pending_exception) ref_assign(running, int_value(count));
    return code;
}

// How many descriptors are ready, or an error's code, negated.
int64_t php___curl_multi_wait(Object *multi, int64_t milliseconds) {
    int ready = 0;
    output_flush();
    CURLMcode code = curl_multi_wait(*multi_of(multi), NULL, 0, milliseconds, &ready);
    if (signal_hook) signal_hook();
    return code ? -(int)code : ready;
}

// The handle of a finished transfer, its result, and how many more have finished. Null if none has.
Value php___curl_multi_finished(Object *multi) {
    int left;
    const CURLMsg *message = curl_multi_info_read(*multi_of(multi), &left);
    if (!message) return NULL_VALUE;
    Object *handle;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &handle);
    Value facts[] = {object_value(object_retain(handle)), int_value(message->data.result), int_value(left)};
    return array_value(op_array_from_list(facts, 3));
}

int64_t php___curl_multi_set(Object *multi, int64_t option, int64_t value) {
    return curl_multi_setopt(*multi_of(multi), option, (long)value);
}

int64_t php___curl_share_set(Object *share, int64_t option, int64_t data) {
    return curl_share_setopt(share_of(share), option, (int)data);
}

Value php_curl_multi_strerror(int64_t code) { return text_or_null(curl_multi_strerror(code)); }
Value php_curl_share_strerror(int64_t code) { return text_or_null(curl_share_strerror(code)); }
