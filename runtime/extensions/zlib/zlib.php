<?php

// Compression, on the system's zlib.

const FORCE_GZIP = 31;
const FORCE_DEFLATE = 15;
const ZLIB_ENCODING_RAW = -15;
const ZLIB_ENCODING_GZIP = 31;
const ZLIB_ENCODING_DEFLATE = 15;
const ZLIB_NO_FLUSH = 0;
const ZLIB_PARTIAL_FLUSH = 1;
const ZLIB_SYNC_FLUSH = 2;
const ZLIB_FULL_FLUSH = 3;
const ZLIB_BLOCK = 5;
const ZLIB_FINISH = 4;
const ZLIB_FILTERED = 1;
const ZLIB_HUFFMAN_ONLY = 2;
const ZLIB_RLE = 3;
const ZLIB_FIXED = 4;
const ZLIB_DEFAULT_STRATEGY = 0;
const ZLIB_OK = 0;
const ZLIB_STREAM_END = 1;
const ZLIB_NEED_DICT = 2;
const ZLIB_ERRNO = -1;
const ZLIB_STREAM_ERROR = -2;
const ZLIB_DATA_ERROR = -3;
const ZLIB_MEM_ERROR = -4;
const ZLIB_BUF_ERROR = -5;
const ZLIB_VERSION_ERROR = -6;

const ZLIB_VERSION = __zlib_version();
const ZLIB_VERNUM = __zlib_version_number();

#[Native('deflate_native'), NotSerializable, NotCloneable, Inert]
final class DeflateContext {}

#[Native('inflate_native'), NotSerializable, NotCloneable, Inert]
final class InflateContext
{
    #[Internal]
    public string $dictionary = '';
}

#[Native('zlib_version_text'), Pure, Internal]
function __zlib_version(): string {}

#[Native('zlib_version_number'), Pure, Internal]
function __zlib_version_number(): int {}

#[Native('zlib_error_text'), Pure, Internal]
function __zlib_error(int $status): string {}

#[Native('zlib_start_deflating'), Internal]
function __zlib_start_deflating(
    object $context,
    int $level,
    int $window,
    int $memory,
    int $strategy,
    string $dictionary,
): bool {}

#[Native('zlib_start_inflating'), Internal]
function __zlib_start_inflating(object $context, int $window, string $dictionary): bool {}

#[Native('zlib_process'), Internal]
function __zlib_process(object $context, string $input, int $flush, int $limit, string $dictionary): string {}

#[Native('zlib_status'), Leaf]
function inflate_get_status(InflateContext $context): int {}

#[Native('zlib_consumed'), Leaf]
function inflate_get_read_len(InflateContext $context): int {}

#[Internal]
function __zlib_is_encoding(int $encoding): bool
{
    return $encoding === ZLIB_ENCODING_RAW || $encoding === ZLIB_ENCODING_GZIP || $encoding === ZLIB_ENCODING_DEFLATE;
}

#[Internal]
function __zlib_compress(string $data, int $level, int $encoding, int $levelPosition, int $encodingPosition): string
{
    if ($level < -1 || $level > 9) {
        throw new ValueError(__argument($levelPosition, 'must be between -1 and 9'));
    }
    if (!__zlib_is_encoding($encoding)) {
        $choices = 'ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP, or ZLIB_ENCODING_DEFLATE';
        throw new ValueError(__argument($encodingPosition, "must be one of $choices"));
    }
    $context = new DeflateContext();
    __zlib_start_deflating($context, $level, $encoding, 9, ZLIB_DEFAULT_STRATEGY, '');
    return __zlib_process($context, $data, ZLIB_FINISH, 0, '');
}

/** @param list<int> $encodings to try in turn */
#[Internal]
function __zlib_expand(string $data, int $limit, array $encodings): string|false
{
    __check_not_negative(2, $limit);
    foreach ($encodings as $encoding) {
        $context = new InflateContext();
        __zlib_start_inflating($context, $encoding, '');
        $expanded = __zlib_process($context, $data, ZLIB_NO_FLUSH, $limit, '');
        $status = inflate_get_status($context);
        if ($status === ZLIB_STREAM_END) {
            return $expanded;
        }
        $status = $status === ZLIB_OK || $status === ZLIB_BUF_ERROR ? ZLIB_DATA_ERROR : $status;
        if ($status !== ZLIB_DATA_ERROR) {
            break;
        }
    }
    return __warn(__zlib_error($status));
}

function zlib_encode(string $data, int $encoding, int $level = -1): string|false
{
    return __zlib_compress($data, $level, $encoding, 3, 2);
}

function gzdeflate(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_RAW): string|false
{
    return __zlib_compress($data, $level, $encoding, 2, 3);
}

function gzencode(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_GZIP): string|false
{
    return __zlib_compress($data, $level, $encoding, 2, 3);
}

function gzcompress(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_DEFLATE): string|false
{
    return __zlib_compress($data, $level, $encoding, 2, 3);
}

/** A command-line program has no client that could accept compressed output. */
function zlib_get_coding_type(): string|false
{
    return false;
}

function ob_gzhandler(string $data, int $flags): string|false
{
    return false;
}

function zlib_decode(string $data, int $max_length = 0): string|false
{
    return __zlib_expand($data, $max_length, [ZLIB_ENCODING_GZIP, ZLIB_ENCODING_DEFLATE, ZLIB_ENCODING_RAW]);
}

function gzinflate(string $data, int $max_length = 0): string|false
{
    return __zlib_expand($data, $max_length, [ZLIB_ENCODING_RAW]);
}

function gzdecode(string $data, int $max_length = 0): string|false
{
    return __zlib_expand($data, $max_length, [ZLIB_ENCODING_GZIP]);
}

function gzuncompress(string $data, int $max_length = 0): string|false
{
    return __zlib_expand($data, $max_length, [ZLIB_ENCODING_DEFLATE]);
}

#[Internal]
function __zlib_option(array $options, string $name, int $default, int $lowest, int $highest): int
{
    $value = (int) ($options[$name] ?? $default);
    return $value >= $lowest && $value <= $highest
        ? $value
        : throw new ValueError(__builtin_name() . "(): \"$name\" option must be between $lowest and $highest");
}

/** zlib takes the format and the size of the window as one number. */
#[Internal]
function __zlib_window(int $encoding, array $options): int
{
    $shrinking = 15 - __zlib_option($options, 'window', 15, 8, 15);
    if (!__zlib_is_encoding($encoding)) {
        throw new ValueError(
            __argument(1, 'must be one of ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP, or ZLIB_ENCODING_DEFLATE'),
        );
    }
    return $encoding < 0 ? $encoding + $shrinking : $encoding - $shrinking;
}

#[Internal]
function __zlib_dictionary(array $options): string
{
    $given = $options['dictionary'] ?? '';
    if (is_string($given)) {
        return $given;
    }
    if (!is_array($given)) {
        $type = get_debug_type($given);
        throw new TypeError(__argument(2, "must be of type zero-terminated string or array, $type given"));
    }
    $dictionary = '';
    foreach (array_map(strval(...), $given) as $word) {
        if ($word === '' || str_contains($word, "\0")) {
            $refused = $word === '' ? 'empty strings' : 'strings with null bytes';
            throw new ValueError(__argument(2, "must not contain $refused"));
        }
        $dictionary .= "$word\0";
    }
    return $dictionary;
}

#[Internal]
function __zlib_check_flush(int $mode): void
{
    if ($mode < ZLIB_NO_FLUSH || $mode > ZLIB_BLOCK) {
        $choices = 'ZLIB_NO_FLUSH, ZLIB_PARTIAL_FLUSH, ZLIB_SYNC_FLUSH, ZLIB_FULL_FLUSH, ZLIB_BLOCK, or ZLIB_FINISH';
        throw new ValueError(__argument(3, "must be one of $choices"));
    }
}

function deflate_init(int $encoding, object|array $options = []): DeflateContext|false
{
    $options = (array) $options;
    $level = __zlib_option($options, 'level', -1, -1, 9);
    $memory = __zlib_option($options, 'memory', 8, 1, 9);
    $strategy = __zlib_option($options, 'strategy', ZLIB_DEFAULT_STRATEGY, ZLIB_DEFAULT_STRATEGY, ZLIB_FIXED);
    [$window, $dictionary] = [__zlib_window($encoding, $options), __zlib_dictionary($options)];
    $context = new DeflateContext();
    return __zlib_start_deflating($context, $level, $window, $memory, $strategy, $dictionary)
        ? $context
        : __warn('Failed allocating zlib.deflate context');
}

function deflate_add(DeflateContext $context, string $data, int $flush_mode = ZLIB_SYNC_FLUSH): string|false
{
    __zlib_check_flush($flush_mode);
    return $data === '' && $flush_mode !== ZLIB_FINISH ? '' : __zlib_process($context, $data, $flush_mode, 0, '');
}

function inflate_init(int $encoding, object|array $options = []): InflateContext|false
{
    $context = new InflateContext();
    $context->dictionary = __zlib_dictionary((array) $options);
    if (!__zlib_is_encoding($encoding)) {
        throw new ValueError('Encoding mode must be ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP or ZLIB_ENCODING_DEFLATE');
    }
    __zlib_start_inflating($context, __zlib_window($encoding, (array) $options), $context->dictionary);
    return $context;
}

function inflate_add(InflateContext $context, string $data, int $flush_mode = ZLIB_SYNC_FLUSH): string|false
{
    __zlib_check_flush($flush_mode);
    $expanded = __zlib_process($context, $data, $flush_mode, 0, $context->dictionary);
    return match (($status = inflate_get_status($context))) {
        ZLIB_OK, ZLIB_STREAM_END, ZLIB_BUF_ERROR => $expanded,
        ZLIB_NEED_DICT => __warn(
            'Inflating this data requires a preset dictionary, please specify it ' .
                'in the options array of inflate_init()',
        ),
        default => __warn(__zlib_error($status)),
    };
}
