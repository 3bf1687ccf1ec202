// Setting up an easy handle, running it, and asking how that went.
#include "transfer.h"

void curl_prepare_library(void) {
    static bool is_prepared;
    if (!is_prepared) curl_global_init(CURL_GLOBAL_DEFAULT);
    is_prepared = true;
}

static void forget_body(Transfer *transfer) {
    builder_discard(&transfer->body);
    string_discard(transfer->content);
    transfer->content = NULL;
}

static void release_options(Transfer *transfer) {
    for (KeptList *kept; (kept = transfer->lists); heap_free(kept)) {
        transfer->lists = kept->next;
        curl_slist_free_all(kept->list);
    }
    curl_mime_free(transfer->form);
    transfer->form = NULL;
    transfer->collects_body = false;
    forget_body(transfer);
}

static void start_handle(Object *handle) {
    curl_prepare_library();
    if (!(transfer_of(handle)->easy = curl_easy_init())) raise_fatal("Could not initialize a new cURL handle");
    curl_install_callbacks(handle);
}

static void start_copy(Object *copy, Object *original) { (void)original, start_handle(copy); }

static void free_handle(Object *handle) {
    Transfer *transfer = transfer_of(handle);
    transfer->is_closing = true;
    curl_easy_cleanup(transfer->easy);
    release_options(transfer);
    object_discard(transfer->share);
}

static Value cast_to_id(Object *object, Cast cast) {
    return cast == CAST_INT ? int_value(object->handle) : UNDEF_VALUE;
}

const Overloads curl_overloads = {.cast = cast_to_id};

const NativeClass curl_handle_native = {.size = sizeof(Transfer),
                                        .initialize = start_handle,
                                        .clone = start_copy,
                                        .free = free_handle,
                                        .compare = never_equal,
                                        .overloads = &curl_overloads,
                                        .refusal = "Cannot directly construct CurlHandle, use curl_init() instead"};

// False during one of its callbacks.
bool php___curl_reset(Object *handle) {
    Transfer *transfer = transfer_of(handle);
    if (transfer->running_callbacks) return false;
    curl_easy_reset(transfer->easy);
    release_options(transfer);
    curl_install_callbacks(handle);
    return true;
}

String *php___curl_option_type(int64_t option) {
    const struct curl_easyoption *known = option == (int)option ? curl_easy_option_by_id(option) : NULL;
    switch (known ? known->type : CURLOT_OBJECT) {
    case CURLOT_LONG:
    case CURLOT_VALUES:
    case CURLOT_OFF_T: return string_from_c("int");
    case CURLOT_STRING: return string_from_c("string");
    case CURLOT_BLOB: return string_from_c("bytes");
    case CURLOT_SLIST: return string_printf("CURLOPT_%s", known->name);
    default: return string_from_c("");
    }
}

static CURLcode set_list(Transfer *transfer, CURLoption option, Array *lines) {
    struct curl_slist *list = NULL;
    ARRAY_EACH(lines, position) { list = curl_slist_append(list, as_string(array_value_at(lines, position))->data); }
    KeptList *kept = transfer->lists;
    // A transfer that is under way may be reading the earlier list.
    while (kept && (kept->option != option || transfer->running_callbacks)) kept = kept->next;
    if (kept) curl_slist_free_all(kept->list);
    else *(kept = heap_allocate(sizeof *kept)) = (KeptList){option, NULL, transfer->lists}, transfer->lists = kept;
    return curl_easy_setopt(transfer->easy, option, kept->list = list);
}

static CURLcode set_share(Transfer *transfer, Object *share) {
    CURLcode code = curl_easy_setopt(transfer->easy, CURLOPT_SHARE, share_of(share));
    object_discard(transfer->share);
    transfer->share = object_retain(share);
    return code;
}

// The value has the type that the option takes.
int64_t php___curl_set(Object *handle, int64_t option, Value value) {
    Transfer *transfer = transfer_of(handle);
    CURL *easy = transfer->easy;
    if (value.tag == TAG_ARRAY) return set_list(transfer, option, as_array(value));
    if (value.tag == TAG_OBJECT) return set_share(transfer, as_object(value));
    if (value.tag == TAG_INT) return curl_easy_setopt(easy, option, (curl_off_t)value.bits);
    if (value.tag == TAG_NULL) return curl_easy_setopt(easy, option, NULL);
    String *text = as_string(value);
    if (option == CURLOPT_POSTFIELDS) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)text->length);
        return curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, text->data);
    }
    if (option < CURLOPTTYPE_BLOB) return curl_easy_setopt(easy, option, text->data);
    struct curl_blob bytes = {text->data, text->length, CURL_BLOB_COPY};
    return curl_easy_setopt(easy, option, &bytes);
}

void php___curl_collect_body(Object *handle, bool collects) { transfer_of(handle)->collects_body = collects; }

void php___curl_prepare(Object *handle) {
    if (transfer_of(handle)->running_callbacks) return;
    forget_body(transfer_of(handle));
    transfer_of(handle)->message[0] = 0;
}

int64_t php___curl_perform(Object *handle) {
    output_flush();
    file_changes++;
    CURLcode code = curl_easy_perform(transfer_of(handle)->easy);
    if (signal_hook) signal_hook();
    return code;
}

// Null unless the body is being collected.
Value php_curl_multi_getcontent(Object *handle) {
    Transfer *transfer = transfer_of(handle);
    if (!transfer->collects_body) return NULL_VALUE;
    String *arrived = builder_finish(&transfer->body);
    if (transfer->content) transfer->content = op_append(transfer->content, string_value(arrived));
    else transfer->content = string_retain(arrived);
    string_release(arrived);
    return string_value(string_retain(transfer->content));
}

String *php___curl_message(Object *handle) { return string_from_c(transfer_of(handle)->message); }
int64_t php___curl_upkeep(Object *handle) { return output_flush(), curl_easy_upkeep(transfer_of(handle)->easy); }
int64_t php_curl_pause(Object *handle, int64_t flags) { return curl_easy_pause(transfer_of(handle)->easy, flags); }
Value php_curl_strerror(int64_t code) { return text_or_null(curl_easy_strerror(code)); }

static Value lines_of(const struct curl_slist *list) {
    Array *lines = array_new(0);
    for (; list; list = list->next) array_push(lines, text_or_null(list->data));
    return array_value(lines);
}

// False if libcurl does not know the fact, and null for a text that is absent.
Value php___curl_fact(Object *handle, int64_t fact) {
    union {
        char *text;
        long number;
        double real;
        struct curl_slist *list;
        struct curl_certinfo *chain;
    } answer = {0};
    int64_t type = fact & CURLINFO_TYPEMASK;
    bool is_list = fact == CURLINFO_SSL_ENGINES || fact == CURLINFO_COOKIELIST;
    bool is_pointer = type == CURLINFO_SOCKET || (type == CURLINFO_PTR && !is_list && fact != CURLINFO_CERTINFO);
    if (is_pointer || fact != (int)fact || curl_easy_getinfo(transfer_of(handle)->easy, fact, &answer))
        return FALSE_VALUE;
    if (type == CURLINFO_STRING) return text_or_null(answer.text);
    if (type == CURLINFO_DOUBLE) return float_value(answer.real);
    if (type != CURLINFO_PTR) return int_value(answer.number);
    if (is_list) {
        Value lines = lines_of(answer.list);
        curl_slist_free_all(answer.list);
        return lines;
    }
    Array *chain = array_new(0);
    for (int index = 0; index < answer.chain->num_of_certs; index++)
        array_push(chain, lines_of(answer.chain->certinfo[index]));
    return array_value(chain);
}

Array *php___curl_build_facts(void) {
    curl_prepare_library();
    const curl_version_info_data *build = curl_version_info(CURLVERSION_NOW);
    Array *protocols = array_new(0);
    for (const char *const *name = build->protocols; *name; name++) array_push(protocols, text_or_null(*name));
    Value facts[] = {int_value(build->version_num),    int_value(build->age),
                     int_value(build->features),       int_value(build->ssl_version_num),
                     text_or_null(build->version),     text_or_null(build->host),
                     text_or_null(build->ssl_version), text_or_null(build->libz_version),
                     array_value(protocols),           text_or_null(build->ares),
                     int_value(build->ares_num),       text_or_null(build->libidn),
                     int_value(build->iconv_ver_num),  text_or_null(build->libssh_version),
                     int_value(build->brotli_ver_num), text_or_null(build->brotli_version)};
    return op_array_from_list(facts, sizeof facts / sizeof *facts);
}
