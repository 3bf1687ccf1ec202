<?php
// Multi handles, which run transfers side by side, and share handles, through which those share caches.

#[Native('curl_multi_native'), Overloads('casts'), NotSerializable, NotCloneable]
final class CurlMultiHandle
{
    /** By object ID. */
    #[Internal]
    public array $handles = [];
    #[Internal]
    public int $error = 0;
}

#[Native('curl_share_native'), NotSerializable, NotCloneable]
final class CurlShareHandle
{
    #[Internal]
    public int $error = 0;
}

#[Native('curl_persistent_share_native'), NotSerializable, NotCloneable]
final class CurlSharePersistentHandle
{
    public readonly array $options;

    #[Internal]
    public static function of(array $options): self
    {
        static $made = [];
        $share = $made[implode(',', $options)] ??= new self();
        if (!isset($share->options)) {
            $share->options = $options;
            foreach ($options as $data) {
                __curl_share_set($share, CURLSHOPT_SHARE, $data);
            }
        }
        return $share;
    }
}

#[Internal, Native]
function __curl_multi_change(CurlMultiHandle $multi, CurlHandle $handle, bool $adds): int {}

#[Internal, Native]
function __curl_multi_perform(CurlMultiHandle $multi, mixed &$running): int {}

#[Internal, Native]
function __curl_multi_wait(CurlMultiHandle $multi, int $milliseconds): int {}

#[Internal, Native]
function __curl_multi_finished(CurlMultiHandle $multi): ?array {}

#[Internal, Native]
function __curl_multi_set(CurlMultiHandle $multi, int $option, int $value): int {}

#[Internal, Native]
function __curl_share_set(object $share, int $option, int $data): int {}

#[Native]
function curl_multi_getcontent(CurlHandle $handle): ?string {}

#[Native]
function curl_multi_strerror(int $error_code): ?string {}

#[Native]
function curl_share_strerror(int $error_code): ?string {}

function curl_multi_init(): CurlMultiHandle
{
    return new CurlMultiHandle();
}

function curl_multi_add_handle(CurlMultiHandle $multi_handle, CurlHandle $handle): int
{
    $multi_handle->error = __curl_multi_change($multi_handle, $handle, true);
    if ($multi_handle->error === CURLM_OK) {
        $multi_handle->handles[spl_object_id($handle)] = $handle;
        __curl_begin($handle);
    }
    return $multi_handle->error;
}

function curl_multi_remove_handle(CurlMultiHandle $multi_handle, CurlHandle $handle): int
{
    $multi_handle->error = __curl_multi_change($multi_handle, $handle, false);
    if ($multi_handle->error === CURLM_OK) {
        unset($multi_handle->handles[spl_object_id($handle)]);
    }
    return $multi_handle->error;
}

function curl_multi_get_handles(CurlMultiHandle $multi_handle): array
{
    return array_values($multi_handle->handles);
}

function curl_multi_close(CurlMultiHandle $multi_handle): void
{
    foreach ($multi_handle->handles as $handle) {
        curl_multi_remove_handle($multi_handle, $handle);
    }
}

function curl_multi_exec(CurlMultiHandle $multi_handle, &$still_running): int
{
    return $multi_handle->error = __curl_multi_perform($multi_handle, $still_running);
}

function curl_multi_select(CurlMultiHandle $multi_handle, float $timeout = 1.0): int
{
    if (!($timeout >= 0 && $timeout <= 2147483.647)) {
        throw new ValueError(__argument(2, 'must be between 0 and 2147483.647000'));
    }
    $ready = __curl_multi_wait($multi_handle, (int) ($timeout * 1000));
    $multi_handle->error = $ready < 0 ? -$ready : $multi_handle->error;
    return max($ready, -1);
}

function curl_multi_info_read(CurlMultiHandle $multi_handle, &$queued_messages = null): array|false
{
    $finished = __curl_multi_finished($multi_handle);
    if ($finished === null) {
        return false;
    }
    [$handle, $handle->error, $queued_messages] = $finished;
    return ['msg' => CURLMSG_DONE, 'result' => $handle->error, 'handle' => $handle];
}

function curl_multi_errno(CurlMultiHandle $multi_handle): int
{
    return $multi_handle->error;
}

function curl_multi_setopt(CurlMultiHandle $multi_handle, int $option, mixed $value): bool
{
    $numbers = [
        CURLMOPT_PIPELINING, CURLMOPT_MAXCONNECTS, CURLMOPT_MAX_HOST_CONNECTIONS, CURLMOPT_MAX_PIPELINE_LENGTH,
        CURLMOPT_MAX_TOTAL_CONNECTIONS, CURLMOPT_MAX_CONCURRENT_STREAMS, CURLMOPT_CHUNK_LENGTH_PENALTY_SIZE,
        CURLMOPT_CONTENT_LENGTH_PENALTY_SIZE,
    ];
    // Without a callback libcurl declines what a server pushes, and the program asks for it as usual.
    if ($option === CURLMOPT_PUSHFUNCTION) {
        return true;
    }
    if (!in_array($option, $numbers, true)) {
        $multi_handle->error = 6; // CURLM_UNKNOWN_OPTION
        throw new ValueError(__argument(2, 'is not a valid cURL multi option'));
    }
    if ($option === CURLMOPT_PIPELINING && (int) $value === 1) {
        __warn('CURLPIPE_HTTP1 is no longer supported');
    }
    return ($multi_handle->error = __curl_multi_set($multi_handle, $option, (int) $value)) === CURLM_OK;
}

function curl_share_init(): CurlShareHandle
{
    return new CurlShareHandle();
}

#[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.0')]
function curl_share_close(CurlShareHandle $share_handle): void {}

function curl_share_errno(CurlShareHandle $share_handle): int
{
    return $share_handle->error;
}

function curl_share_setopt(CurlShareHandle $share_handle, int $option, mixed $value): bool
{
    if ($option !== CURLSHOPT_SHARE && $option !== CURLSHOPT_UNSHARE) {
        $share_handle->error = 1; // CURLSHE_BAD_OPTION
        throw new ValueError(__argument(2, 'is not a valid cURL share option'));
    }
    return ($share_handle->error = __curl_share_set($share_handle, $option, (int) $value)) === 0;
}

function curl_share_init_persistent(array $share_options): CurlSharePersistentHandle
{
    $allowed = [CURL_LOCK_DATA_DNS, CURL_LOCK_DATA_SSL_SESSION, CURL_LOCK_DATA_CONNECT, CURL_LOCK_DATA_PSL];
    if ($share_options === []) {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    foreach ($share_options as $data) {
        if (!is_numeric($data) && !is_bool($data)) {
            throw new TypeError(__argument(1, 'must contain only int values, ' . get_debug_type($data) . ' given'));
        }
        if (!in_array((int) $data, $allowed, true)) {
            $problem = (int) $data === CURL_LOCK_DATA_COOKIE
                ? 'must not contain CURL_LOCK_DATA_COOKIE because sharing cookies across PHP requests is unsafe'
                : 'must contain only CURL_LOCK_DATA_* constants';
            throw new ValueError(__argument(1, $problem));
        }
    }
    $chosen = array_intersect($allowed, array_map(intval(...), $share_options));
    return CurlSharePersistentHandle::of(array_values($chosen));
}
