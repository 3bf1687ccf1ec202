<?php
// Transfers on libcurl's easy handles.

#[Internal, Native]
function __curl_reset(CurlHandle $handle): bool {}

#[Internal, Native]
function __curl_prepare(CurlHandle $handle): void {}

#[Internal, Native]
function __curl_perform(CurlHandle $handle): int {}

#[Internal, Native]
function __curl_upkeep(CurlHandle $handle): int {}

#[Internal, Native]
function __curl_message(CurlHandle $handle): string {}

#[Native]
function curl_pause(CurlHandle $handle, int $flags): int {}

#[Native]
function curl_strerror(int $error_code): ?string {}

#[Native('curl_handle_native'), Overloads('casts'), NotSerializable]
final class CurlHandle
{
    /** What the program has set, in the order in which it last did. */
    #[Internal]
    public array $options = [];
    /** By the option for a callback: that callback, or the stream that stands in for it. */
    #[Internal]
    public array $receivers = [];
    #[Internal]
    public int $error = 0;
    #[Internal]
    public ?string $sentHeaders = null;

    /** libcurl's own copy would share lists and callbacks with the original. */
    #[Internal]
    public function __cloned(self $original): void
    {
        [$this->options, $this->receivers, $this->error] = [[], [], 0];
        __curl_trust_machine($this);
        foreach ($original->options as $option => $value) {
            __curl_set_option($this, $option, $value);
        }
    }

    /** Called by libcurl during a transfer. */
    #[Internal]
    public function answer(int $option, array $values): int|string
    {
        $receiver = $this->receivers[$option] ?? null;
        if ($option === CURLOPT_READFUNCTION) {
            $file = is_resource($this->options[CURLOPT_INFILE] ?? null) ? $this->options[CURLOPT_INFILE] : null;
            $data = $receiver ? $receiver($this, $file, $values[0]) : ($file ? fread($file, $values[0]) : '');
            return is_string($data) || is_int($data) ? $data : '';
        }
        if ($option === CURLOPT_DEBUGFUNCTION && $receiver === null) {
            $this->trace(...$values);
            return 0;
        }
        if (is_resource($receiver)) {
            return (int) fwrite($receiver, $values[0]);
        }
        if ($receiver === null || gettype($receiver) === 'resource (closed)') {
            echo $option === CURLOPT_WRITEFUNCTION ? $values[0] : '';
            return strlen((string) $values[0]);
        }
        $answer = $receiver($this, ...$values);
        if ($option === CURLOPT_PREREQFUNCTION && $answer !== CURL_PREREQFUNC_OK && $answer !== CURL_PREREQFUNC_ABORT) {
            $message = 'The CURLOPT_PREREQFUNCTION callback must return ' .
                'either CURL_PREREQFUNC_OK or CURL_PREREQFUNC_ABORT';
            throw is_int($answer) ? new ValueError($message) : new TypeError($message);
        }
        return is_object($answer) ? 1 : (int) $answer;
    }

    #[Internal]
    private function trace(int $type, string $text): void
    {
        if ($this->options[CURLINFO_HEADER_OUT] ?? false) {
            $this->sentHeaders = $type === CURLINFO_HEADER_OUT ? $text : $this->sentHeaders;
        } elseif ($type <= CURLINFO_HEADER_OUT) {
            $log = $this->options[CURLOPT_STDERR] ?? null;
            fwrite(is_resource($log) ? $log : STDERR, ['* ', '< ', '> '][$type] . $text);
        }
    }
}

/** libcurl's own choice would be that of the machine that built it. */
#[Internal]
function __curl_trust_machine(CurlHandle $handle): void
{
    [$file, $folders] = __TrustStore::places();
    __curl_set($handle, CURLOPT_CAINFO, $file);
    __curl_set($handle, CURLOPT_CAPATH, $folders);
    __curl_set($handle, CURLOPT_PROXY_CAINFO, $file);
    __curl_set($handle, CURLOPT_PROXY_CAPATH, $folders);
}

/** Before each transfer. */
#[Internal]
function __curl_begin(CurlHandle $handle): void
{
    $names = [CURLOPT_FILE => 'FILE', CURLOPT_INFILE => 'INFILE', CURLOPT_WRITEHEADER => 'WRITEHEADER'];
    foreach ($names + [CURLOPT_STDERR => 'STDERR'] as $option => $name) {
        if (gettype($handle->options[$option] ?? null) === 'resource (closed)') {
            __warn("CURLOPT_$name resource has gone away, resetting to " . ($name === 'STDERR' ? 'stderr' : 'default'));
            unset($handle->options[$option]);
        }
    }
    [$handle->error, $handle->sentHeaders] = [0, null];
    __curl_prepare($handle);
}

function curl_init(?string $url = null): CurlHandle|false
{
    $handle = new CurlHandle();
    __curl_trust_machine($handle);
    return $url === null || __curl_set_option($handle, CURLOPT_URL, $url) ? $handle : false;
}

function curl_copy_handle(CurlHandle $handle): CurlHandle|false
{
    return clone $handle;
}

#[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.0')]
function curl_close(CurlHandle $handle): void {}

function curl_reset(CurlHandle $handle): void
{
    if (!__curl_reset($handle)) {
        throw new Error('curl_reset(): Attempt to reset cURL handle from a callback');
    }
    $handle->options = array_intersect_key($handle->options, [CURLOPT_SHARE => 0, CURLOPT_PRIVATE => 0]);
    $handle->receivers = [];
    __curl_trust_machine($handle);
}

function curl_exec(CurlHandle $handle): string|bool
{
    __curl_begin($handle);
    $handle->error = __curl_perform($handle);
    return $handle->error === CURLE_OK ? curl_multi_getcontent($handle) ?? true : false;
}

function curl_errno(CurlHandle $handle): int
{
    return $handle->error;
}

function curl_error(CurlHandle $handle): string
{
    $message = $handle->error === CURLE_OK ? '' : (__curl_message($handle) ?: curl_strerror($handle->error));
    $ownTrust = array_intersect([CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_CAINFO_BLOB], array_keys($handle->options));
    return $handle->error === CURLE_SSL_CACERT && $ownTrust === [] && __TrustStore::places() === [null, null]
        ? "$message. " . __TrustStore::ABSENT
        : $message;
}

function curl_upkeep(CurlHandle $handle): bool
{
    return ($handle->error = __curl_upkeep($handle)) === CURLE_OK;
}

function curl_escape(CurlHandle $handle, string $string): string|false
{
    return rawurlencode($string);
}

function curl_unescape(CurlHandle $handle, string $string): string|false
{
    return rawurldecode($string);
}
