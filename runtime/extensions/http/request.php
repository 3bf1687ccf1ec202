<?php
// The text of an HTTP request, as the "http" options of a stream's context describe it.

#[Internal, Frequent]
final class __HttpRequest
{
    /** The caller's header lines. */
    public static function lines(array $options): array
    {
        $given = $options['header'] ?? '';
        $text = is_array($given) ? implode("\r\n", array_filter($given, is_string(...))) : $given;
        $text = is_string($text) ? trim($text) : '';
        return $text === '' ? [] : explode("\r\n", $text);
    }

    public static function named(array $lines, string ...$names): array
    {
        return array_filter(
            $lines,
            static fn(string $line): bool => in_array(strtolower((string) strstr($line, ':', true)), $names, true),
        );
    }

    /** With `$sendsBody` off, it follows a redirect that turns a POST into a GET. */
    public static function text(string $url, array $parts, array $options, bool $sendsBody): string
    {
        $method = is_string($options['method'] ?? null) && $options['method'] !== '' ? $options['method'] : 'GET';
        $method = $sendsBody || $method === 'HEAD' ? $method : 'GET';
        $content = $sendsBody && is_string($options['content'] ?? null) ? $options['content'] : '';
        $own = self::lines($options);
        $dropped = [
            ...($sendsBody ? [] : ['content-length', 'content-type']),
            ...(isset($options['proxy']) && $parts['scheme'] === 'https' ? ['proxy-authorization'] : []),
        ];
        $own = array_diff_key($own, self::named($own, ...$dropped));
        $present = "\n" . strtolower(implode("\n", $own));
        $lacks = static fn(string $name): bool => !str_contains($present, "\n$name:");

        $path = (($parts['path'] ?? '') ?: '/') . (isset($parts['query']) ? "?$parts[query]" : '');
        $target = $options['request_fulluri'] ?? false ? $url : $path;
        $lines = ["$method $target HTTP/" . sprintf('%.1F', $options['protocol_version'] ?? 1.1)];
        foreach (self::usualHeaders($parts, $options) as $name => $value) {
            if ($value !== '' && $lacks(strtolower($name))) {
                $lines[] = "$name: $value";
            }
        }
        if ($content !== '' && $lacks('content-length')) {
            $lines[] = 'Content-Length: ' . strlen($content);
        }
        $lines = [...$lines, ...$own];
        if ($content !== '' && $lacks('content-type')) {
            $lines[] = 'Content-Type: application/x-www-form-urlencoded';
            __warn('Content-type not specified assuming application/x-www-form-urlencoded', E_NOTICE);
        }
        return implode("\r\n", $lines) . "\r\n\r\n$content";
    }

    private static function usualHeaders(array $parts, array $options): array
    {
        $credentials = urldecode($parts['user'] ?? '') . ':' . urldecode($parts['pass'] ?? '');
        $isUsualPort = $parts['port'] === ($parts['scheme'] === 'https' ? 443 : 80);
        return [
            'Authorization' => isset($parts['user']) ? 'Basic ' . base64_encode($credentials) : '',
            'From' => __setting('from') ?? '',
            'Host' => $parts['host'] . ($isUsualPort ? '' : ":$parts[port]"),
            'Connection' => 'close',
            'User-Agent' => is_string($options['user_agent'] ?? null)
                ? $options['user_agent']
                : __setting('user_agent') ?? '',
        ];
    }
}
