// What libcurl calls during a transfer. Most of it goes to CurlHandle::answer(), under the option that asked for it.
#include "transfer.h"

// `refusal` is the answer that ends the transfer, which is given once something has thrown.
static Value ask(Object *handle, CURLoption option, int64_t refusal, int64_t count, OWNED Value *values) {
    Transfer *transfer = transfer_of(handle);
    Value args[] = {int_value(option), array_value(op_array_from_list(values, count))}, answer = NULL_VALUE;
    if (!pending_exception && !transfer->is_closing) {
        transfer->running_callbacks++;
        answer = method_call(handle, LITERAL("answer"), 2, args);
        transfer->running_callbacks--;
        output_flush();
    }
    value_release(args[1]);
    return pending_exception || transfer->is_closing ? int_value(refusal) : answer;
}

static Value bytes_value(const char *bytes, size_t length) { return string_value(string_new(bytes, length)); }

static size_t take_body(char *bytes, size_t size, size_t count, void *handle) {
    Transfer *transfer = transfer_of(handle);
    if (transfer->collects_body) return builder_add(&transfer->body, bytes, size * count), size * count;
    return ask(handle, CURLOPT_WRITEFUNCTION, -1, 1, (Value[]){bytes_value(bytes, size * count)}).bits;
}

static size_t take_header(char *bytes, size_t size, size_t count, void *handle) {
    return ask(handle, CURLOPT_HEADERFUNCTION, -1, 1, (Value[]){bytes_value(bytes, size * count)}).bits;
}

static size_t give_body(char *into, size_t size, size_t count, void *handle) {
    Value data = ask(handle, CURLOPT_READFUNCTION, CURL_READFUNC_ABORT, 1, (Value[]){int_value(size * count)});
    if (data.tag != TAG_STRING) return data.bits;
    size_t length = (size_t)as_string(data)->length < size * count ? (size_t)as_string(data)->length : size * count;
    memcpy(into, as_string(data)->data, length);
    value_release(data);
    return length;
}

static int take_trace(CURL *easy, curl_infotype type, char *bytes, size_t length, void *handle) {
    (void)easy;
    ask(handle, CURLOPT_DEBUGFUNCTION, 0, 2, (Value[]){int_value(type), bytes_value(bytes, length)});
    return 0;
}

static int take_progress(void *handle, curl_off_t expected, curl_off_t received, curl_off_t to_send, curl_off_t sent) {
    Value counts[] = {int_value(expected), int_value(received), int_value(to_send), int_value(sent)};
    return ask(handle, CURLOPT_XFERINFOFUNCTION, 1, 4, counts).bits != 0;
}

static int match_name(void *handle, const char *pattern, const char *name) {
    Value texts[] = {text_or_null(pattern), text_or_null(name)};
    return ask(handle, CURLOPT_FNMATCH_FUNCTION, CURL_FNMATCHFUNC_FAIL, 2, texts).bits;
}

static int approve_request(void *handle, char *remote, char *local, int remote_port, int local_port) {
    Value ends[] = {text_or_null(remote), text_or_null(local), int_value(remote_port), int_value(local_port)};
    return ask(handle, CURLOPT_PREREQFUNCTION, CURL_PREREQFUNC_ABORT, 4, ends).bits;
}

void curl_install_callbacks(Object *handle) {
    static const CURLoption takers_of_handle[] = {CURLOPT_PRIVATE,     CURLOPT_WRITEDATA,  CURLOPT_READDATA,
                                                  CURLOPT_DEBUGDATA,   CURLOPT_PREREQDATA, CURLOPT_XFERINFODATA,
                                                  CURLOPT_FNMATCH_DATA};
    CURL *easy = transfer_of(handle)->easy;
    for (size_t index = 0; index < sizeof takers_of_handle / sizeof *takers_of_handle; index++)
        curl_easy_setopt(easy, takers_of_handle[index], handle);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer_of(handle)->message);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(easy, CURLOPT_READFUNCTION, give_body);
    curl_easy_setopt(easy, CURLOPT_DEBUGFUNCTION, take_trace);
    curl_easy_setopt(easy, CURLOPT_MAXREDIRS, 20L);
    curl_easy_setopt(easy, CURLOPT_DNS_CACHE_TIMEOUT, 120L);
}

// The other callbacks are installed only while the program wants them.
void php___curl_listen(Object *handle, int64_t option, bool listens) {
    CURL *easy = transfer_of(handle)->easy;
    if (option == CURLOPT_HEADERFUNCTION) {
        curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, listens ? take_header : NULL);
        curl_easy_setopt(easy, CURLOPT_HEADERDATA, listens ? handle : NULL);
    }
    if (option == CURLOPT_XFERINFOFUNCTION) curl_easy_setopt(easy, option, listens ? take_progress : NULL);
    if (option == CURLOPT_FNMATCH_FUNCTION) curl_easy_setopt(easy, option, listens ? match_name : NULL);
    if (option == CURLOPT_PREREQFUNCTION) curl_easy_setopt(easy, option, listens ? approve_request : NULL);
}

// A file that could not be opened has no resource.
static size_t read_file(char *into, size_t size, size_t count, void *resource) {
    Stream *stream = resource && !pending_exception ? ((Resource *)resource)->pointer : NULL;
    int64_t length = stream ? stream_read(stream, into, size * count) : -1;
    return length < 0 ? CURL_READFUNC_ABORT : (size_t)length;
}

static int seek_file(void *resource, curl_off_t offset, int whence) {
    Stream *stream = resource ? ((Resource *)resource)->pointer : NULL;
    if (!stream || !stream->is_seekable) return CURL_SEEKFUNC_CANTSEEK;
    return stream_seek(stream, offset, whence) ? CURL_SEEKFUNC_FAIL : CURL_SEEKFUNC_OK;
}

static void release_file(void *resource) {
    if (resource) value_release(resource_value(resource));
}

// Each part is a name, its text or stream, and for a file its size, type and name.
int64_t php___curl_set_form(Object *handle, Array *parts) {
    Transfer *transfer = transfer_of(handle);
    if (transfer->running_callbacks) return CURLE_RECURSIVE_API_CALL;
    curl_mime *form = curl_mime_init(transfer->easy);
    ARRAY_EACH(parts, position) {
        Array *fields = as_array(array_value_at(parts, position));
        Value content = array_get_int(fields, 1);
        curl_mimepart *part = curl_mime_addpart(form);
        curl_mime_name(part, as_string(array_get_int(fields, 0))->data);
        if (content.tag == TAG_STRING) curl_mime_data(part, as_string(content)->data, as_string(content)->length);
        else
            curl_mime_data_cb(part, array_get_int(fields, 2).bits, read_file, seek_file, release_file,
                              content.tag == TAG_RESOURCE ? as_resource(value_retain(content)) : NULL);
        if (fields->count == 2) continue;
        curl_mime_type(part, as_string(array_get_int(fields, 3))->data);
        curl_mime_filename(part, as_string(array_get_int(fields, 4))->data);
    }
    CURLcode code = curl_easy_setopt(transfer->easy, CURLOPT_MIMEPOST, form);
    curl_mime_free(transfer->form);
    transfer->form = form;
    return code;
}
