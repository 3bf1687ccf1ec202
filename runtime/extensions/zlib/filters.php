<?php
// The stream filters zlib.deflate and zlib.inflate.

#[Internal, NoticesLifetimes, OnMention('(?<![\w-])zlib\.(?:deflate|inflate|["\'$%{*])'), Frequent]
final class __ZlibFilter implements __Filter
{
    private bool $isFlushed = true;

    private function __construct(private DeflateContext|InflateContext $context) {}

    public static function create(string $name, mixed $params): ?self
    {
        $options = is_array($params) || is_object($params) ? (array) $params : [];
        if ($name === 'zlib.inflate') {
            $window = self::option($options['window'] ?? null, -15, -15, 47, 'parameter given for window size');
            $context = new InflateContext();
            return __zlib_start_inflating($context, $window, '') ? new self($context) : null;
        }
        if ($name !== 'zlib.deflate') {
            return null;
        }
        if (is_bool($params) || is_resource($params)) {
            __warn('Invalid filter parameter, ignored');
        } elseif (is_scalar($params)) {
            $options['level'] = $params;
        }
        $memory = self::option($options['memory'] ?? null, 9, 1, 9, 'parameter given for memory level');
        $window = self::option($options['window'] ?? null, -15, -15, 31, 'parameter given for window size');
        $level = self::option($options['level'] ?? null, -1, -1, 9, 'compression level specified.');
        $context = new DeflateContext();
        return __zlib_start_deflating($context, $level, $window, $memory, ZLIB_DEFAULT_STRATEGY, '')
            ? new self($context)
            : null;
    }

    public function apply(string $data, int $flush): string|false
    {
        return $this->context instanceof InflateContext
            ? self::inflate($this->context, $data)
            : $this->deflate($data, $flush);
    }

    private static function inflate(InflateContext $context, string $data): string|false
    {
        if ($data === '' || inflate_get_status($context) === ZLIB_STREAM_END) {
            return '';
        }
        $output = __zlib_process($context, $data, ZLIB_SYNC_FLUSH, 0, '');
        return match ($status = inflate_get_status($context)) {
            ZLIB_OK, ZLIB_STREAM_END, ZLIB_BUF_ERROR => $output,
            default => __warn('zlib: ' . __zlib_error($status), E_NOTICE),
        };
    }

    private function deflate(string $data, int $flush): string
    {
        $output = '';
        if ($data !== '') {
            $mode = [ZLIB_NO_FLUSH, ZLIB_SYNC_FLUSH, ZLIB_FULL_FLUSH][$flush];
            $output = __zlib_process($this->context, $data, $mode, 0, '');
            $this->isFlushed = $flush !== PSFS_FLAG_NORMAL;
        }
        if ($flush === PSFS_FLAG_FLUSH_CLOSE || ($flush === PSFS_FLAG_FLUSH_INC && !$this->isFlushed)) {
            $this->isFlushed = true;
            $mode = $flush === PSFS_FLAG_FLUSH_CLOSE ? ZLIB_FINISH : ZLIB_SYNC_FLUSH;
            $output .= __zlib_process($this->context, '', $mode, 0, '');
        }
        return $output;
    }

    private static function option(mixed $given, int $default, int $lowest, int $highest, string $title): int
    {
        $value = (int) ($given ?? $default);
        if ($value >= $lowest && $value <= $highest) {
            return $value;
        }
        __warn("Invalid $title ($value)");
        return $default;
    }
}
