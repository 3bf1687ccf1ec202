<?php
// Setting a handle's options. libcurl tells the type of those that PHP only passes on.

/** "int", "string", "bytes", the name of an option that takes a list, or nothing. */
#[Internal, Native]
function __curl_option_type(int $option): string {}

#[Internal, Native]
function __curl_set(CurlHandle $handle, int $option, mixed $value): int {}

#[Internal, Native]
function __curl_set_form(CurlHandle $handle, array $parts): int {}

#[Internal, Native]
function __curl_listen(CurlHandle $handle, int $option, bool $listens): void {}

#[Internal, Native]
function __curl_collect_body(CurlHandle $handle, bool $collects): void {}

#[Internal]
final class __CurlOptions
{
    public const array CALLBACKS = [
        CURLOPT_WRITEFUNCTION => 'CURLOPT_WRITEFUNCTION',
        CURLOPT_HEADERFUNCTION => 'CURLOPT_HEADERFUNCTION',
        CURLOPT_READFUNCTION => 'CURLOPT_READFUNCTION',
        CURLOPT_PROGRESSFUNCTION => 'CURLOPT_PROGRESSFUNCTION',
        CURLOPT_XFERINFOFUNCTION => 'CURLOPT_XFERINFOFUNCTION',
        CURLOPT_FNMATCH_FUNCTION => 'CURLOPT_FNMATCH_FUNCTION',
        CURLOPT_PREREQFUNCTION => 'CURLOPT_PREREQFUNCTION',
        CURLOPT_DEBUGFUNCTION => 'CURLOPT_DEBUGFUNCTION',
    ];

    /** Null unsets these, and is the empty string to the rest. */
    private const array NULLABLE = [
        CURLOPT_CUSTOMREQUEST, CURLOPT_FTPPORT, CURLOPT_RANGE, CURLOPT_FTP_ACCOUNT, CURLOPT_RTSP_SESSION_ID,
        CURLOPT_KRBLEVEL, CURLOPT_ACCEPT_ENCODING, CURLOPT_XOAUTH2_BEARER, CURLOPT_UNIX_SOCKET_PATH, CURLOPT_DOH_URL,
        CURLOPT_USERPWD, CURLOPT_USERNAME, CURLOPT_PASSWORD,
    ];

    public static function passOn(CurlHandle $handle, int $option, mixed $value, bool $isInArray): int
    {
        $type = __curl_option_type($option);
        if ($type === '') {
            $problem = $isInArray ? 'must contain only valid cURL options' : 'is not a valid cURL option';
            throw new ValueError(__argument(2, $problem));
        }
        $converted = match ($type) {
            'int' => (int) $value,
            'bytes' => (string) $value,
            'string' => $value === null && in_array($option, self::NULLABLE, true) ? null : (string) $value,
            default => is_array($value)
                ? array_map(static fn(mixed $line): string => (string) $line, $value)
                : throw new TypeError(__builtin_name() . "(): The $type option must have an array value"),
        };
        if ($type === 'string' && str_contains($converted ?? '', "\0")) {
            throw new ValueError(__builtin_name() . '(): cURL option must not contain any null bytes');
        }
        if ($option === CURLOPT_SSL_VERIFYHOST && $converted === 1) {
            __warn('CURLOPT_SSL_VERIFYHOST no longer accepts the value 1, value 2 will be used instead', E_NOTICE);
            $converted = 2;
        }
        return __curl_set($handle, $option, $converted);
    }

    /** Gives the data of a callback's option to a callback, to a stream, or to its default. */
    public static function direct(CurlHandle $handle, int $option, mixed $receiver): int
    {
        $handle->receivers[$option] = $receiver;
        __curl_listen($handle, $option, $receiver !== null);
        if ($option === CURLOPT_WRITEFUNCTION) {
            __curl_collect_body($handle, false);
        }
        return CURLE_OK;
    }

    public static function setCallback(CurlHandle $handle, int $option, mixed $value, bool $isInArray): int
    {
        $problem = $value === null ? null : __why_not_callable($value);
        if ($problem !== null) {
            $name = self::CALLBACKS[$option];
            throw new TypeError(__argument($isInArray ? 2 : 3, "must be a valid callback for option $name, $problem"));
        }
        $option = $option === CURLOPT_PROGRESSFUNCTION ? CURLOPT_XFERINFOFUNCTION : $option;
        return self::direct($handle, $option, $value === null ? null : self::bound($value));
    }

    /** A private method stays callable after the scope that named it has been left. */
    private static function bound(callable $callback): mixed
    {
        return is_array($callback) ? Closure::fromCallable($callback) : $callback;
    }

    public static function setStream(CurlHandle $handle, int $option, mixed $stream): int
    {
        if ($stream !== null && !__is_resource_of($stream, 'stream')) {
            $kind = str_starts_with(gettype($stream), 'resource') ? 'resource' : 'argument';
            throw new TypeError(__builtin_name() . "(): supplied $kind is not a valid File-Handle resource");
        }
        $mode = $stream === null || $option === CURLOPT_INFILE ? 'w' : __stream_get($stream, 'mode');
        if ($mode[0] === 'r' && !str_contains($mode, '+')) {
            throw new ValueError(__builtin_name() . '(): The provided file handle must be writable');
        }
        return match ($option) {
            CURLOPT_FILE => self::direct($handle, CURLOPT_WRITEFUNCTION, $stream),
            CURLOPT_WRITEHEADER => self::direct($handle, CURLOPT_HEADERFUNCTION, $stream),
            default => CURLE_OK,
        };
    }

    public static function setBody(CurlHandle $handle, mixed $body): int
    {
        if ((!is_array($body) && !is_object($body)) || (array) $body === []) {
            return __curl_set($handle, CURLOPT_POSTFIELDS, is_scalar($body) ? (string) $body : '');
        }
        $parts = [];
        foreach ((array) $body as $name => $field) {
            foreach (is_array($field) ? $field : [$field] as $value) {
                $parts[] = [(string) $name, ...self::formPart($value)];
            }
        }
        return __curl_set_form($handle, $parts);
    }

    private static function formPart(mixed $value): array
    {
        if ($value instanceof CURLStringFile) {
            return [$value->data, -1, $value->mime, $value->postname];
        }
        if (!$value instanceof CURLFile) {
            return [(string) $value];
        }
        $stream = $value->name === '' ? false : @__open($value->name, 'rb');
        $status = $stream === false ? false : @fstat($stream);
        $size = $status && $status['size'] > 0 && ($status['mode'] & 0170000) === 0100000 ? $status['size'] : -1;
        return [$stream, $size, $value->mime ?: 'application/octet-stream', $value->postname ?: $value->name];
    }

    public static function set(CurlHandle $handle, int $option, mixed $value, bool $isInArray): int
    {
        switch ($option) {
            case CURLOPT_RETURNTRANSFER:
                self::direct($handle, CURLOPT_WRITEFUNCTION, null);
                __curl_collect_body($handle, (int) $value !== 0);
                return CURLE_OK;
            case CURLOPT_FILE:
            case CURLOPT_INFILE:
            case CURLOPT_WRITEHEADER:
            case CURLOPT_STDERR:
                return self::setStream($handle, $option, $value);
            case CURLOPT_POSTFIELDS:
                return self::setBody($handle, $value);
            case CURLOPT_SHARE:
                $isShare = $value instanceof CurlShareHandle || $value instanceof CurlSharePersistentHandle;
                return $isShare ? __curl_set($handle, $option, $value) : CURLE_OK;
            case CURLINFO_HEADER_OUT:
                if (isset($handle->receivers[CURLOPT_DEBUGFUNCTION])) {
                    throw new ValueError(
                        'CURLINFO_HEADER_OUT option must not be set when the CURLOPT_DEBUGFUNCTION option is set',
                    );
                }
                return __curl_set($handle, CURLOPT_VERBOSE, (int) ((int) $value === 1));
            case CURLOPT_SAFE_UPLOAD:
                return $value
                    ? CURLE_OK
                    : throw new ValueError(__builtin_name() . '(): Disabling safe uploads is no longer supported');
            case CURLOPT_PRIVATE:
            case CURLOPT_DNS_USE_GLOBAL_CACHE:
            case 19914: // CURLOPT_BINARYTRANSFER, which is deprecated
                return CURLE_OK;
            case CURLOPT_SSH_HOSTKEYFUNCTION:
                throw new Error(__builtin_name() . '(): CURLOPT_SSH_HOSTKEYFUNCTION is not supported by php-native');
            default:
                return isset(self::CALLBACKS[$option])
                    ? self::setCallback($handle, $option, $value, $isInArray)
                    : self::passOn($handle, $option, $value, $isInArray);
        }
    }
}

#[Internal]
function __curl_set_option(CurlHandle $handle, int $option, mixed $value, bool $isInArray = false): bool
{
    $handle->error = __CurlOptions::set($handle, $option, $value, $isInArray);
    unset($handle->options[$option]);
    $isCallback = isset(__CurlOptions::CALLBACKS[$option]);
    $handle->options[$option] = $isCallback ? $handle->receivers[$option] ?? $value : $value;
    return $handle->error === CURLE_OK;
}

function curl_setopt(CurlHandle $handle, int $option, mixed $value): bool
{
    return __curl_set_option($handle, $option, $value);
}

function curl_setopt_array(CurlHandle $handle, array $options): bool
{
    foreach ($options as $option => $value) {
        if (is_string($option)) {
            throw new ValueError(__argument(2, 'contains an invalid cURL option'));
        }
        if (!__curl_set_option($handle, $option, $value, true)) {
            return false;
        }
    }
    return true;
}
