// TLS as a layer over a socket's stream. The PHP half reads the context's options and checks the peer's name.
#include "../streams/layer.h"
#include "objects.h"

#include <fcntl.h>
#include <openssl/ssl.h>
#include <os_traits.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>

enum { LARGEST_RECORD = 16384, LARGEST_WRITE = 1 << 30 };

typedef struct {
    Layer layer;
    SSL *session;
    bool allows_self_signed;
    int verify_depth;
    String *protocols; // that a server offers, as ALPN encodes them
} Tls;

static int64_t read_tls(Stream *stream, char *into, int64_t size);

static Tls *tls_of(Stream *stream) { return stream && stream->kind->read == read_tls ? (Tls *)stream->kind : NULL; }

static int64_t now_in_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void report(int problem) {
    Builder reasons = {0};
    for (unsigned long code; (code = ERR_get_error());) {
        char text[256];
        ERR_error_string_n(code, text, sizeof text);
        builder_printf(&reasons, "\n%s", text);
    }
    String *text = builder_finish(&reasons);
    if (problem == SSL_ERROR_SYSCALL && !text->length) raise_builtin_error(E_WARNING, "SSL: %s", strerror(last_errno));
    else
        raise_builtin_error(E_WARNING, "SSL operation failed with code %d. %s%s", problem,
                            text->length ? "OpenSSL Error messages:" : "", text->data);
    string_release(text);
}

typedef enum { SHAKE_HANDS, READ, WRITE } Step;
enum { WOULD_BLOCK = 0, FAILED = -1, CLOSED = -2, TIMED_OUT = -3 };

// A count, or one of the outcomes above. The descriptor never blocks, or half a record could outlast the time-out.
static int attempt(Stream *stream, Step step, void *bytes, int size, int64_t timeout) {
    SSL *session = tls_of(stream)->session;
    int64_t deadline = now_in_milliseconds() + timeout;
    int flags = fcntl(stream->descriptor, F_GETFL), result, problem;
    output_flush();
    fcntl(stream->descriptor, F_SETFL, flags | O_NONBLOCK);
    for (;;) {
        ERR_clear_error();
        errno = 0;
        result = step == READ    ? SSL_read(session, bytes, size)
                 : step == WRITE ? SSL_write(session, bytes, size)
                                 : SSL_do_handshake(session);
        last_errno = errno;
        problem = SSL_get_error(session, result);
        if (problem != SSL_ERROR_WANT_READ && problem != SSL_ERROR_WANT_WRITE) break;
        int64_t left = deadline - now_in_milliseconds();
        result = !stream->is_blocking ? WOULD_BLOCK : TIMED_OUT;
        if (!stream->is_blocking || (timeout >= 0 && left <= 0)) break;
        struct pollfd awaited = {stream->descriptor, problem == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT, 0};
        poll(&awaited, 1, timeout < 0 || left > INT32_MAX ? -1 : left);
    }
    fcntl(stream->descriptor, F_SETFL, flags);
    if (problem == SSL_ERROR_ZERO_RETURN || (problem == SSL_ERROR_SYSCALL && !last_errno)) return CLOSED;
    if (problem != SSL_ERROR_SSL && problem != SSL_ERROR_SYSCALL) return result;
    report(problem);
    return FAILED;
}

static int64_t transfer(Stream *stream, Step step, void *bytes, int64_t size) {
    bool was_busy = stream->is_busy;
    stream->is_busy = true; // an error handler must not close it
    int count = attempt(stream, step, bytes, size < LARGEST_WRITE ? size : LARGEST_WRITE, stream->timeout);
    stream->is_busy = was_busy;
    stream->has_timed_out = count == TIMED_OUT;
    if (step == READ && (count == CLOSED || count == FAILED)) stream->is_at_end = true;
    if (signal_hook) signal_hook();
    return count == TIMED_OUT ? -1 : count < 0 ? 0 : count;
}

static int64_t read_tls(Stream *stream, char *into, int64_t size) { return transfer(stream, READ, into, size); }

static int64_t write_tls(Stream *stream, const char *bytes, int64_t length) {
    return transfer(stream, WRITE, (char *)bytes, length);
}

static bool has_peer_left(Stream *stream) {
    SSL *session = tls_of(stream)->session;
    int flags = fcntl(stream->descriptor, F_GETFL);
    fcntl(stream->descriptor, F_SETFL, flags | O_NONBLOCK);
    int problem = SSL_get_error(session, SSL_peek(session, &(char){0}, 1));
    fcntl(stream->descriptor, F_SETFL, flags);
    ERR_clear_error();
    // What this has decrypted is no longer in the socket, where stream_select() would look for it.
    if (problem == SSL_ERROR_NONE) stream_fill(stream);
    return problem != SSL_ERROR_NONE && problem != SSL_ERROR_WANT_READ && problem != SSL_ERROR_WANT_WRITE;
}

static void remove_layer(Stream *stream) {
    Tls *tls = tls_of(stream);
    output_flush();
    if (SSL_is_init_finished(tls->session)) SSL_shutdown(tls->session);
    ERR_clear_error();
    SSL_free(tls->session);
    string_release(tls->protocols);
    stream->kind = tls->layer.below;
    heap_free(tls);
}

static void close_tls(Stream *stream) {
    remove_layer(stream);
    stream->kind->close(stream);
}

static int judge_certificate(int is_ok, X509_STORE_CTX *chain) {
    Tls *tls = SSL_get_app_data(X509_STORE_CTX_get_ex_data(chain, SSL_get_ex_data_X509_STORE_CTX_idx()));
    if (X509_STORE_CTX_get_error_depth(chain) > tls->verify_depth)
        return X509_STORE_CTX_set_error(chain, X509_V_ERR_CERT_CHAIN_TOO_LONG), 0;
    return is_ok ||
           (tls->allows_self_signed && X509_STORE_CTX_get_error(chain) == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT);
}

static int choose_protocol(SSL *session, const unsigned char **chosen, unsigned char *length,
                           const unsigned char *offered, unsigned offered_length, void *unused) {
    (void)unused;
    String *ours = ((Tls *)SSL_get_app_data(session))->protocols;
    return SSL_select_next_proto((unsigned char **)chosen, length, bytes_of(ours), ours->length, offered,
                                 offered_length) == OPENSSL_NPN_NEGOTIATED
               ? SSL_TLSEXT_ERR_OK
               : SSL_TLSEXT_ERR_NOACK;
}

#define SETTING(name) array_get_string(settings, LITERAL(name))

static bool configure(SSL_CTX *context, Array *settings) {
    // Many servers close without a last alert, and PHP takes that for the end.
    SSL_CTX_set_options(context, SSL_OP_ALL | SSL_OP_NO_COMPRESSION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    if (SETTING("no_ticket").tag == TAG_TRUE) SSL_CTX_set_options(context, SSL_OP_NO_TICKET);
    if (SETTING("honor_cipher_order").tag == TAG_TRUE) SSL_CTX_set_options(context, SSL_OP_CIPHER_SERVER_PREFERENCE);
    if (SETTING("security_level").tag == TAG_INT) SSL_CTX_set_security_level(context, SETTING("security_level").bits);
    SSL_CTX_set_min_proto_version(context, SETTING("oldest").bits);
    SSL_CTX_set_max_proto_version(context, SETTING("newest").bits);
    if (SETTING("verify_peer").tag == TAG_TRUE) {
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, judge_certificate);
        SSL_CTX_set_cert_store(context, trust_store_of(as_string(SETTING("trusted")), as_array(SETTING("folders"))));
    }
    Array *chain = as_array(SETTING("chain"));
    ARRAY_EACH(chain, position) {
        X509 *certificate = certificate_of(as_object(array_value_at(chain, position)));
        if (!(position ? SSL_CTX_add1_chain_cert(context, certificate) : SSL_CTX_use_certificate(context, certificate)))
            return false;
    }
    return SSL_CTX_set_cipher_list(context, as_string(SETTING("ciphers"))->data) &&
           (!chain->count || SSL_CTX_use_PrivateKey(context, key_of(as_object(SETTING("key"))))) &&
           (SETTING("curves").tag != TAG_STRING ||
            SSL_CTX_set1_groups_list(context, as_string(SETTING("curves"))->data));
}

bool php___tls_begin(Value handle, Array *settings) {
    Stream *stream = stream_of(handle, 1);
    if (!stream) return false;
    bool is_client = SETTING("is_client").tag == TAG_TRUE;
    String *protocols = as_string(SETTING("protocols"));
    SSL_CTX *context = SSL_CTX_new(is_client ? TLS_client_method() : TLS_server_method());
    if (context && protocols->length && !is_client) SSL_CTX_set_alpn_select_cb(context, choose_protocol, NULL);
    SSL *session = context && configure(context, settings) ? SSL_new(context) : NULL;
    SSL_CTX_free(context);
    if (!session) return report(SSL_ERROR_SSL), false;
    Tls *tls = heap_allocate(sizeof *tls);
    *tls = (Tls){{{read_tls, write_tls, NULL, close_tls, .has_ended = has_peer_left}, stream->kind},
                 session,
                 SETTING("allow_self_signed").tag == TAG_TRUE,
                 SETTING("verify_depth").bits,
                 string_retain(protocols)};
    stream->kind = &tls->layer.kind;
    // A record is read whole, so that none of it waits where stream_select() cannot see it.
    if (stream->chunk_size < LARGEST_RECORD) stream->chunk_size = LARGEST_RECORD;
    SSL_set_app_data(session, tls);
    SSL_set_fd(session, os_socket_of(stream->descriptor));
    (is_client ? SSL_set_connect_state : SSL_set_accept_state)(session);
    if (is_client && protocols->length) SSL_set_alpn_protos(session, bytes_of(protocols), protocols->length);
    if (SETTING("server_name").tag == TAG_STRING)
        SSL_set_tlsext_host_name(session, as_string(SETTING("server_name"))->data);
    return true;
}

bool php___tls_has_begun(Value handle) { return tls_of(stream_of(handle, 1)); }

// 1 when it is done, 0 if it would block, and less after a warning.
int64_t php___tls_shake_hands(Value handle, int64_t milliseconds) {
    Stream *stream = stream_of(handle, 1);
    if (!tls_of(stream)) return FAILED;
    int result = attempt(stream, SHAKE_HANDS, NULL, 0, milliseconds);
    if (result == TIMED_OUT) raise_builtin_error(E_WARNING, "SSL: Handshake timed out");
    return result;
}

void php___tls_end(Value handle) {
    Stream *stream = stream_of(handle, 1);
    if (tls_of(stream)) remove_layer(stream);
}

// The peer's certificate or null, the chain that it sent, and what stream_get_meta_data() says of the connection.
Array *php___tls_outcome(Value handle) {
    SSL *session = tls_of(stream_of(handle, 1))->session;
    const SSL_CIPHER *cipher = SSL_get_current_cipher(session);
    const unsigned char *protocol;
    unsigned length;
    Array *facts = array_new(0);
    add_entry(facts, "protocol", text_value(SSL_get_version(session)));
    add_entry(facts, "cipher_name", text_value(SSL_CIPHER_get_name(cipher)));
    add_entry(facts, "cipher_bits", int_value(SSL_CIPHER_get_bits(cipher, NULL)));
    add_entry(facts, "cipher_version", text_value(SSL_CIPHER_get_version(cipher)));
    SSL_get0_alpn_selected(session, &protocol, &length);
    if (length) add_entry(facts, "alpn_protocol", bytes_value(protocol, length));
    Value parts[] = {certificate_value(SSL_get1_peer_certificate(session)),
                     array_value(certificate_list(SSL_get_peer_cert_chain(session))), array_value(facts)};
    return op_array_from_list(parts, 3);
}
