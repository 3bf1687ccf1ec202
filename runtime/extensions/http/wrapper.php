<?php
// The http:// and https:// wrappers. A response's stream is the socket, positioned after the headers.

#[Internal, Native, Uses(__Http::class)]
function __begin_body(mixed $stream, int $expected): void {}

/** Only a `keep` name matches. Most URLs in a source are never opened, so src/program/network.ts looks closer. */
#[Internal, OnMention('^https?://$'), Frequent]
final class __Http
{
    /** A stream, or the reason why there is none. */
    public static function open(string $url, string $mode, mixed $context, bool $wantsOnlyHeaders = false): mixed
    {
        if (strpbrk($mode, 'awx+') !== false) {
            return 'HTTP wrapper does not support writeable connections';
        }
        $options = __socket_options($context, 'http');
        $ignoresErrors = $wantsOnlyHeaders || ($options['ignore_errors'] ?? false);
        [$headers, $place, $sendsBody] = [[], $url, true];
        __HttpHeaders::$last = null;
        for ($left = (int) ($options['max_redirects'] ?? 20), $isFirst = true; $isFirst || $left > 0; $left--) {
            $parts = self::parse($place);
            $stream = $parts === null ? 'operation failed' : self::connect($parts, $options, $context);
            if (is_string($stream)) {
                return $isFirst || $parts !== null ? $stream : "Invalid redirect URL! $place";
            }
            $isFirst = false;
            self::notify($context, STREAM_NOTIFY_CONNECT);
            if (isset($parts['user'])) {
                self::notify($context, STREAM_NOTIFY_AUTH_REQUIRED);
            }
            fwrite($stream, __HttpRequest::text($place, $parts, $options, $sendsBody));
            $decodes = !$wantsOnlyHeaders && ($options['auto_decode'] ?? true);
            $response = self::receive($stream, $context, $decodes, $headers);
            __HttpHeaders::$last = __HttpHeaders::$unseen = $headers;
            if (is_string($response)) {
                return $response;
            }
            ['code' => $code, 'location' => $location] = $response;
            $isRedirect = in_array($code, [300, 301, 302, 303, 307, 308], true);
            $follows = $location !== '' && ($options['follow_location'] ?? $isRedirect);
            if (!$follows && !$response['is_ok'] && !$ignoresErrors) {
                return "HTTP request failed! $response[status]";
            }
            if (!$follows || ($ignoresErrors && $left === 1)) {
                return self::body($stream, $url, $mode, $context, $headers, $response);
            }
            self::notify($context, STREAM_NOTIFY_REDIRECTED, $location);
            $place = self::resolve($location, $parts);
            $sendsBody = $sendsBody && ($code === 307 || $code === 308);
        }
        return 'Redirection limit reached, aborting';
    }

    public static function progress(mixed $context, bool $hasEnded, int $received, int $expected): void
    {
        $event = $hasEnded ? STREAM_NOTIFY_COMPLETED : STREAM_NOTIFY_PROGRESS;
        self::notify($context, $event, null, 0, $received, $expected);
    }

    private static function notify(
        mixed $context,
        int $event,
        ?string $message = null,
        int $code = 0,
        int $received = 0,
        int $expected = 0,
    ): void {
        $listener = self::listener($context);
        if ($listener !== null) {
            $isError = $event === STREAM_NOTIFY_FAILURE || $event === STREAM_NOTIFY_AUTH_RESULT;
            $severity = $isError ? STREAM_NOTIFY_SEVERITY_ERR : STREAM_NOTIFY_SEVERITY_INFO;
            $listener($event, $severity, $message, $code, $received, $expected);
        }
    }

    private static function listener(mixed $context): mixed
    {
        return $context === null ? null : stream_context_get_params($context)['notification'] ?? null;
    }

    /** Null unless it is a URL that can be asked for. parse_url() takes the control characters out of its parts. */
    private static function parse(string $url): ?array
    {
        $parts = parse_url($url) ?: [];
        $parts['scheme'] = strtolower($parts['scheme'] ?? '');
        $port = ['http' => 80, 'https' => 443][$parts['scheme']] ?? null;
        return $port === null || !isset($parts['host']) ? null : ['port' => ($parts['port'] ?? 0) ?: $port] + $parts;
    }

    private static function resolve(string $location, array $from): string
    {
        if (in_array(strtolower((string) strstr($location, '://', true)), ['http', 'https', 'ftp', 'ftps'], true)) {
            return $location;
        }
        $path = $from['path'] ?? '/';
        $folder = $location[0] === '/' ? '' : substr($path, 0, (int) strrpos($path, '/')) . '/';
        $folder .= strlen($folder) > 1 ? '/' : ''; // PHP doubles this slash
        $isUsualPort = $from['port'] === ($from['scheme'] === 'https' ? 443 : 80);
        return "$from[scheme]://$from[host]" . ($isUsualPort ? '' : ":$from[port]") . $folder . $location;
    }

    private static function connect(array $parts, array $options, mixed $context): mixed
    {
        $timeout = isset($options['timeout']) ? (float) $options['timeout'] : null;
        $proxy = is_string($options['proxy'] ?? null) ? $options['proxy'] : '';
        $origin = "$parts[host]:$parts[port]";
        $isSecure = $parts['scheme'] === 'https';
        $stream = __connect($proxy ?: ($isSecure ? "ssl://$origin" : "tcp://$origin"), 0, $timeout, $context, $code);
        if (is_string($stream)) {
            return $stream ?: 'operation failed';
        }
        __set_timeout($stream, __milliseconds($timeout));
        if ($proxy === '' || !$isSecure) {
            return $stream;
        }
        $credentials = __HttpRequest::named(__HttpRequest::lines($options), 'proxy-authorization');
        fwrite($stream, implode("\r\n", ["CONNECT $origin HTTP/1.0", ...$credentials, '', '']));
        do {
            $line = (string) fgets($stream);
        } while (rtrim($line, "\r\n") !== '');
        __stream_set($stream, 'host', $parts['host']);
        return __Tls::enable($stream, STREAM_CRYPTO_METHOD_TLS_CLIENT, __milliseconds($timeout))
            ? $stream
            : 'Cannot connect to HTTPS server through proxy';
    }

    /** Reads a response up to its body, and adds its lines to `$headers`. Gives what they say, or what is wrong. */
    private static function receive(mixed $stream, mixed $context, bool $decodes, array &$headers): array|string
    {
        do {
            $status = fgets($stream);
            if ($status === false) {
                return 'HTTP request failed!';
            }
            $code = (int) substr($status, 9, 4);
            $isInterim = $code >= 100 && $code < 200 && $code !== 101;
        } while ($isInterim && is_array(self::headerLines($stream)));
        $response = ['code' => $code, 'status' => $status, 'location' => '', 'length' => 0, 'is_chunked' => false];
        $response['is_ok'] = ($code >= 200 && $code < 400) || $code === 101;
        if (!$response['is_ok']) {
            self::notify($context, $code === 403 ? STREAM_NOTIFY_AUTH_RESULT : STREAM_NOTIFY_FAILURE, $status, $code);
        }
        $headers[] = rtrim($status, " \r\n");
        $lines = self::headerLines($stream);
        if (is_string($lines)) {
            return "HTTP invalid response format ($lines)!";
        }
        foreach ($lines as $line) {
            [$name, $value] = explode(':', $line, 2);
            [$name, $value] = [strtolower($name), ltrim($value, " \t")];
            if ($name === 'transfer-encoding' && $decodes && strncasecmp($value, 'chunked', 7) === 0) {
                $response['is_chunked'] = true;
                continue;
            }
            $headers[] = $line;
            if ($name === 'location') {
                $response['location'] = $value;
            } elseif ($name === 'content-type') {
                self::notify($context, STREAM_NOTIFY_MIME_TYPE_IS, $value);
            } elseif ($name === 'content-length') {
                $response['length'] = max(0, (int) $value);
                self::notify($context, STREAM_NOTIFY_FILE_SIZE_IS, $line, 0, 0, $response['length']);
            }
        }
        return $response;
    }

    /** With folded lines joined, or what is wrong with them. */
    private static function headerLines(mixed $stream): array|string
    {
        for ($lines = []; ($line = rtrim((string) fgets($stream), "\r\n")) !== ''; ) {
            $colon = strpos($line, ':');
            if ($line[0] === ' ' || $line[0] === "\t") {
                if ($lines === []) {
                    return 'folding header at the start';
                }
                $lines[count($lines) - 1] .= rtrim(' ' . ltrim($line, " \t"), " \t");
            } elseif ($colon === false || strcspn($line, " \t") < $colon) {
                return $colon === false ? 'no colon in header line' : 'space in header name';
            } else {
                $lines[] = rtrim($line, " \t");
            }
        }
        return $lines;
    }

    private static function body(
        mixed $stream,
        string $url,
        string $mode,
        mixed $context,
        array $headers,
        array $response,
    ): mixed {
        $properties = ['wrapper_data' => $headers, 'wrapper_type' => 'http', 'mode' => $mode, 'uri' => $url];
        foreach ($properties as $name => $value) {
            __stream_set($stream, $name, $value);
        }
        self::progress($context, false, 0, $response['length']);
        $buffered = __stream_state($stream)['unread_bytes'];
        if ($buffered > 0) {
            self::progress($context, false, $buffered, $response['length']);
        }
        __begin_body($stream, self::listener($context) === null ? -1 : $response['length']);
        if ($response['is_chunked']) {
            stream_filter_append($stream, 'dechunk', STREAM_FILTER_READ);
        }
        return $stream;
    }
}

function get_headers(string $url, bool $associative = false, $context = null): array|false
{
    __check_path(1, $url);
    if (!in_array(__protocol($url), ['http', 'https'], true)) {
        return __warn('This function may only be used against URLs');
    }
    $stream = __Http::open($url, 'r', __context(3, $context), true);
    if (is_string($stream)) {
        return __warn_about($url, "Failed to open stream: $stream");
    }
    $lines = __stream_get($stream, 'wrapper_data');
    $headers = [];
    foreach ($lines as $line) {
        [$name, $value] = explode(':', $line, 2) + [1 => null];
        if (!$associative || $value === null) {
            $headers[] = $line;
        } else {
            $headers[$name] = isset($headers[$name]) ? [...(array) $headers[$name], ltrim($value)] : ltrim($value);
        }
    }
    return $headers;
}
