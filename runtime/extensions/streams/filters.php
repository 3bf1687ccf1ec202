<?php
// Filters on streams. Each is a resource whose state has its name, stream and direction, and either the program's
// filter object or what one of ours is holding back.

class php_user_filter
{
    public string $filtername = '';
    public mixed $params = '';
    public $stream = null;

    #[Tentative]
    public function filter($in, $out, &$consumed, bool $closing): int
    {
        return PSFS_ERR_FATAL;
    }

    #[Tentative]
    public function onCreate(): bool
    {
        return true;
    }

    #[Tentative]
    public function onClose(): void {}
}

final class StreamBucket
{
    public $bucket = null;
    public string $data;
    public int $datalen;
    public int $dataLength;
}

/** One of ours that has a state of its own. `flush` is a PSFS_FLAG_, and false is a failure. */
#[Internal]
interface __Filter
{
    public function apply(string $data, int $flush): string|false;
}

#[Internal, Frequent]
final class __Filters
{
    public const array BUILT_IN = [
        'zlib.*',
        'convert.iconv.*',
        'string.rot13',
        'string.toupper',
        'string.tolower',
        'convert.*',
        'dechunk',
    ];
    private const int FLUSH_INCREMENTAL = 1;
    private const int FLUSH_CLOSE = 2;

    public static array $classes = [];

    /** What follows "php://filter". Gives a stream, or the reason why there is none. */
    public static function open(string $description, string $mode, string $uri, mixed $context): mixed
    {
        $parts = explode('/resource=', $description, 2);
        $stream = __open($parts[1] ?? throw new Error('No URL resource specified'), $mode, false, $context);
        if ($stream === false) {
            return 'operation failed';
        }
        foreach (array_filter(explode('/', $parts[0])) as $part) {
            $part = urldecode($part);
            $direction =
                ['read=' => STREAM_FILTER_READ, 'write' => STREAM_FILTER_WRITE][strtolower(substr($part, 0, 5))] ?? 0;
            foreach (array_filter(explode('|', substr($part, [0, 5, 6][$direction]))) as $name) {
                if (!self::attach($stream, $name, $direction, null, false)) {
                    __warn("Unable to create filter ($name)");
                }
            }
        }
        __stream_set($stream, 'wrapper_type', 'PHP');
        __stream_set($stream, 'uri', $uri);
        return $stream;
    }

    public static function attach(mixed $stream, string $name, int $directions, mixed $params, bool $isFirst): mixed
    {
        $mode = __stream_get($stream, 'mode');
        if (($directions & STREAM_FILTER_ALL) === 0) {
            $directions =
                (strpbrk($mode, 'r+') ? STREAM_FILTER_READ : 0) | (strpbrk($mode, 'waxc+') ? STREAM_FILTER_WRITE : 0);
        }
        __enable_filters();
        $filter = false;
        foreach ([STREAM_FILTER_READ, STREAM_FILTER_WRITE] as $direction) {
            if (!($directions & $direction)) {
                continue;
            }
            $state = self::create($name, $params);
            if ($state === null) {
                return __warn("Unable to create or locate filter \"$name\"");
            }
            $filter = __resource_new('stream filter', $state + ['stream' => (int) $stream, 'direction' => $direction]);
            $unread = $direction === STREAM_FILTER_READ && !$isFirst ? __stream_take_buffer($stream) : '';
            $consumed = 0;
            $filtered = $unread === '' ? '' : self::pass($stream, [$filter], $unread, 0, $consumed);
            if ($filtered === false) {
                self::install($stream, self::chains($stream), $unread, '');
                return __warn('Filter failed to process pre-buffered data');
            }
            $chains = self::chains($stream);
            $chains[$direction] = $isFirst ? [$filter, ...$chains[$direction]] : [...$chains[$direction], $filter];
            self::install($stream, $chains, $filtered, '');
        }
        return $filter;
    }

    public static function remove(mixed $filter): bool
    {
        ['stream' => $id, 'direction' => $direction] = __resource_state($filter, 'stream filter');
        $stream = __open_streams()[$id];
        $chains = self::chains($stream);
        $index = array_search($filter, $chains[$direction], true);
        $rest = self::pass($stream, [$filter], '', self::FLUSH_CLOSE);
        if ($rest) {
            $rest = self::pass($stream, array_slice($chains[$direction], $index + 1), $rest, 0);
        }
        if ($rest === false) {
            return __warn('Unable to flush filter, not removing');
        }
        array_splice($chains[$direction], $index, 1);
        self::install(
            $stream,
            $chains,
            $direction === STREAM_FILTER_READ ? $rest : '',
            $direction === STREAM_FILTER_WRITE ? $rest : '',
        );
        self::dispose($filter);
        return true;
    }

    public static function read(mixed $stream, string $data, int $flush): string|false
    {
        return self::pass($stream, self::chains($stream)[STREAM_FILTER_READ], $data, $flush);
    }

    /** What comes out, and how many bytes the first filter says it has taken. */
    public static function write(mixed $stream, string $data, int $flush): array|false
    {
        $consumed = 0;
        $output = self::pass($stream, self::chains($stream)[STREAM_FILTER_WRITE], $data, $flush, $consumed);
        return $output === false ? false : [$output, $consumed];
    }

    public static function close(mixed $stream): void
    {
        foreach (self::chains($stream) as $chain) {
            foreach ($chain as $filter) {
                self::dispose($filter);
            }
        }
    }

    private static function chains(mixed $stream): array
    {
        return __stream_get($stream, 'filters') ?? [STREAM_FILTER_READ => [], STREAM_FILTER_WRITE => []];
    }

    private static function install(mixed $stream, array $chains, string $read, string $written): void
    {
        __stream_set($stream, 'filters', $chains);
        $reads = $chains[STREAM_FILTER_READ] ? STREAM_FILTER_READ : 0;
        __stream_filtered($stream, $reads | ($chains[STREAM_FILTER_WRITE] ? STREAM_FILTER_WRITE : 0), $read, $written);
    }

    private static function dispose(mixed $filter): void
    {
        $object = __resource_state($filter, 'stream filter')['object'] ?? null;
        __resource_close($filter);
        if ($object !== null && is_callable([$object, 'onClose'])) {
            $object->onClose();
        }
    }

    private static function create(string $name, mixed $params): ?array
    {
        $class = self::$classes[$name] ?? null;
        for ($prefix = $name; $class === null && self::$classes && str_contains($prefix, '.'); ) {
            $prefix = substr($prefix, 0, strrpos($prefix, '.'));
            $class = self::$classes["$prefix.*"] ?? null;
        }
        if ($class === null && str_starts_with($name, 'zlib.')) {
            $own = __optional_class('__ZlibFilter', 'zlib.inflate')::create(strtolower($name), $params);
            return $own === null ? null : ['own' => $own];
        }
        if ($class === null) {
            return __is_builtin_filter(strtolower($name), $params)
                ? ['name' => strtolower($name), 'params' => $params, 'held' => '', 'column' => 0]
                : null;
        }
        if (!class_exists($class)) {
            __warn("User-filter \"$name\" requires class \"$class\", but that class is not defined");
            return null;
        }
        $object = __new_unconstructed($class);
        __restore_properties(
            $object,
            ['filtername' => $name] +
                ($params !== null || !($object instanceof php_user_filter) ? ['params' => $params] : []),
        );
        return is_callable([$object, 'onCreate']) && $object->onCreate() === false ? null : ['object' => $object];
    }

    /** Only the first filter is given `consumed`. */
    private static function pass(
        mixed $stream,
        array $filters,
        string $data,
        int $flush,
        ?int &$consumed = null,
    ): string|false {
        $buckets = $data === '' ? [] : [$data];
        foreach ($filters as $index => $filter) {
            $taken = $index === 0 ? $consumed : null;
            $state = __resource_state($filter, 'stream filter');
            if (isset($state['object'])) {
                $buckets = self::call($state['object'], $stream, $buckets, $flush === self::FLUSH_CLOSE, $taken);
            } else {
                $taken = strlen($data);
                if (isset($state['own'])) {
                    $data = $state['own']->apply(implode('', $buckets), $flush);
                } else {
                    $data = __apply_builtin_filter($state, implode('', $buckets), $flush === self::FLUSH_CLOSE);
                    __resource_update($filter, $state);
                }
                $buckets = $data === false ? false : ($data === '' ? [] : [$data]);
            }
            if ($index === 0 && $consumed !== null) {
                $consumed = (int) $taken;
            }
            if ($buckets === false) {
                return false;
            }
            if ($buckets === null && $flush === 0) {
                return '';
            }
            $buckets ??= [];
        }
        return implode('', $buckets);
    }

    /** The buckets that it passes on, null if it wants more first, or false if it failed. */
    private static function call(
        object $object,
        mixed $stream,
        array $buckets,
        bool $isClosing,
        mixed &$consumed,
    ): array|false|null {
        $in = __resource_new('userfilter.bucket brigade', $buckets);
        $out = __resource_new('userfilter.bucket brigade', []);
        $hasStream = array_key_exists('stream', get_object_vars($object));
        if ($hasStream) {
            $object->stream = $stream;
        }
        try {
            $status = (int) $object->filter($in, $out, $consumed, $isClosing);
        } finally {
            if ($hasStream) {
                $object->stream = null;
            }
        }
        if (__resource_state($in, 'userfilter.bucket brigade') !== []) {
            __warn('Unprocessed filter buckets remaining on input brigade');
        }
        return match ($status) {
            PSFS_PASS_ON => __resource_state($out, 'userfilter.bucket brigade'),
            PSFS_FEED_ME => null,
            default => false,
        };
    }
}

function stream_filter_append($stream, string $filter_name, int $mode = 0, mixed $params = null)
{
    return __Filters::attach($stream, $filter_name, $mode, $params, false);
}

function stream_filter_prepend($stream, string $filter_name, int $mode = 0, mixed $params = null)
{
    return __Filters::attach($stream, $filter_name, $mode, $params, true);
}

function stream_filter_remove($stream_filter): bool
{
    return __Filters::remove($stream_filter);
}

function stream_get_filters(): array
{
    return [...__Filters::BUILT_IN, ...array_map(strval(...), array_keys(__Filters::$classes))];
}

function stream_filter_register(string $filter_name, string $class): bool
{
    if ($filter_name === '' || $class === '') {
        throw new ValueError(__argument($filter_name === '' ? 1 : 2, 'must be a non-empty string'));
    }
    if (in_array($filter_name, stream_get_filters(), true)) {
        return false;
    }
    __Filters::$classes[$filter_name] = $class;
    return true;
}

#[Internal]
function __bucket(string $data): StreamBucket
{
    $bucket = new StreamBucket();
    $bucket->bucket = __resource_new('userfilter.bucket', null);
    $bucket->data = $data;
    $bucket->datalen = $bucket->dataLength = strlen($data);
    return $bucket;
}

function stream_bucket_new($stream, string $buffer): StreamBucket
{
    __stream_get($stream, 'uri');
    return __bucket($buffer);
}

function stream_bucket_make_writeable($brigade): ?StreamBucket
{
    $buckets = __resource_state($brigade, 'userfilter.bucket brigade');
    __resource_update($brigade, array_slice($buckets, 1));
    return $buckets === [] ? null : __bucket(array_first($buckets));
}

/** A bucket is in a brigade only once, however often it is added. */
#[Internal]
function __add_bucket(mixed $brigade, StreamBucket $bucket, bool $isFirst): void
{
    $added = [
        '#' .
        (int) ($bucket->bucket ??
            throw new ValueError(__argument(2, 'must have a "bucket" property'))) => $bucket->data,
    ];
    $others = array_diff_key(__resource_state($brigade, 'userfilter.bucket brigade'), $added);
    __resource_update($brigade, $isFirst ? $added + $others : $others + $added);
}

function stream_bucket_append($brigade, StreamBucket $bucket): void
{
    __add_bucket($brigade, $bucket, false);
}

function stream_bucket_prepend($brigade, StreamBucket $bucket): void
{
    __add_bucket($brigade, $bucket, true);
}
