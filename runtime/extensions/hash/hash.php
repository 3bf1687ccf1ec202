<?php

// Hashes by name, message authentication and key derivation.

const HASH_HMAC = 1;

/** PHP declares `string`, but coerces nothing. */
#[Native, Leaf]
function hash_equals(#[SensitiveParameter] mixed $known_string, #[SensitiveParameter] mixed $user_string): bool {}

#[Native('hash_find'), Leaf, Internal]
function __hash_find(string $name, bool $cryptographic): int {}

#[Native('hash_names'), Pure, Internal]
function __hash_names(bool $cryptographic): array {}

#[Native('hash_once'), Pure, Internal]
function __hash_once(int $algorithm, string $data, bool $binary): string {}

/** A state is a string that only these functions read. With a key, it is that of an HMAC. */
#[Native('hash_context_new'), Pure, Internal]
function __hash_start(int $algorithm, int $seed, ?string $key): string {}

#[Native('hash_context_with_secret'), Pure, Internal]
function __hash_start_with_secret(int $algorithm, string $secret): string {}

#[Native('hash_context_add'), Pure, Internal]
function __hash_add(string $state, string $data): string {}

#[Native('hash_context_finish'), Pure, Internal]
function __hash_finish(string $state, string $data, bool $binary): string {}

#[Native('hash_context_iterate'), Pure, Internal]
function __hash_iterate(string $state, string $salt, int $iterations): string {}

final class HashContext
{
    #[Internal]
    public string $algorithm;

    /** Null once it is finalized. */
    #[Internal]
    public ?string $state;

    private function __construct()
    {
        throw new Exception('Illegal call to private/final constructor');
    }

    public function __serialize(): array
    {
        throw new Exception("HashContext for algorithm \"$this->algorithm\" cannot be serialized");
    }

    public function __unserialize(array $data): void
    {
        throw new Exception('Incomplete or ill-formed serialization data');
    }

    public function __debugInfo(): array
    {
        return ['algo' => $this->algorithm];
    }

    #[Internal]
    public function __cloned(self $original): void
    {
        if ($this->state === null) {
            throw new Error('Cannot clone a finalized HashContext');
        }
    }

    #[Internal]
    public function openState(): string
    {
        return $this->state ?? throw new TypeError(__argument(1, 'must be a valid, non-finalized HashContext'));
    }
}

#[Internal]
function __hash_secret(string $name, mixed $secret): string
{
    if (!is_string($secret)) {
        __warn(
            'Passing a secret of a type other than string is deprecated because it implicitly converts to a string, ' .
                'potentially hiding bugs',
            E_DEPRECATED,
        );
    }
    $length = strlen($secret = (string) $secret);
    if ($length < 136) {
        throw new Error("$name: Secret length must be >= 136 bytes, $length bytes passed");
    }
    if ($length > 256) {
        __warn("$name: Secret content exceeding 256 bytes discarded");
    }
    return substr($secret, 0, 256);
}

#[Internal]
function __hash_start_with_options(string $name, array $options): string
{
    $algorithm = __hash_find($name, false);
    $name = strtolower($name);
    $isXxh3 = $name === 'xxh3' || $name === 'xxh128';
    if ($isXxh3 && array_key_exists('secret', $options)) {
        return array_key_exists('seed', $options)
            ? throw new Error("$name: Only one of seed or secret is to be passed for initialization")
            : __hash_start_with_secret($algorithm, __hash_secret($name, $options['secret']));
    }
    $takesSeed = str_starts_with($name, 'xxh') || str_starts_with($name, 'murmur');
    $seed = $takesSeed && array_key_exists('seed', $options) ? $options['seed'] : 0;
    if (!is_int($seed)) {
        $effect = $isXxh3 ? 'ignored' : 'the same as setting the seed to 0';
        __warn("Passing a seed of a type other than int is deprecated because it is $effect", E_DEPRECATED);
    }
    return __hash_start($algorithm, is_int($seed) ? $seed : 0, null);
}

/** @param resource $stream */
#[Internal]
function __hash_add_stream(string &$state, $stream, int $limit): int
{
    for ($total = 0; $total !== $limit; $total += strlen($chunk)) {
        $chunk = fread($stream, $limit < 0 ? 65536 : min(65536, $limit - $total));
        if ($chunk === false || $chunk === '') {
            break;
        }
        $state = __hash_add($state, $chunk);
    }
    return $total;
}

#[Internal]
function __hash_add_file(string $state, string $filename, mixed $context = null): string|false
{
    __check_path(str_starts_with(__builtin_name(), 'hash') ? 2 : 1, $filename);
    $stream = fopen($filename, 'rb', false, $context);
    if ($stream === false) {
        return false;
    }
    __hash_add_stream($state, $stream, -1);
    fclose($stream);
    return $state;
}

function hash(string $algo, string $data, bool $binary = false, array $options = []): string
{
    return $options === []
        ? __hash_once(__hash_find($algo, false), $data, $binary)
        : __hash_finish(__hash_start_with_options($algo, $options), $data, $binary);
}

function hash_file(string $algo, string $filename, bool $binary = false, array $options = []): string|false
{
    $state = __hash_add_file(__hash_start_with_options($algo, $options), $filename);
    return $state === false ? false : __hash_finish($state, '', $binary);
}

function hash_hmac(string $algo, string $data, #[SensitiveParameter] string $key, bool $binary = false): string
{
    return __hash_finish(__hash_start(__hash_find($algo, true), 0, $key), $data, $binary);
}

function hash_hmac_file(
    string $algo,
    string $filename,
    #[SensitiveParameter] string $key,
    bool $binary = false,
): string|false {
    $state = __hash_add_file(__hash_start(__hash_find($algo, true), 0, $key), $filename);
    return $state === false ? false : __hash_finish($state, '', $binary);
}

#[Uses(HashContext::class)]
function hash_init(
    string $algo,
    int $flags = 0,
    #[SensitiveParameter] string $key = '',
    array $options = [],
): HashContext {
    $algorithm = __hash_find($algo, false);
    if ($flags & HASH_HMAC && !in_array(strtolower($algo), __hash_names(true), true)) {
        throw new ValueError(__argument(1, 'must be a cryptographic hashing algorithm if HMAC is requested'));
    }
    if ($flags & HASH_HMAC && $key === '') {
        throw new ValueError(__argument(3, 'must not be empty when HMAC is requested'));
    }
    $context = __new_unconstructed(HashContext::class);
    $context->algorithm = strtolower($algo);
    $context->state =
        $flags & HASH_HMAC ? __hash_start($algorithm, 0, $key) : __hash_start_with_options($algo, $options);
    return $context;
}

function hash_update(HashContext $context, string $data): true
{
    $context->state = __hash_add($context->openState(), $data);
    return true;
}

function hash_update_stream(HashContext $context, $stream, int $length = -1): int
{
    $state = $context->openState();
    $total = __hash_add_stream($state, $stream, $length);
    $context->state = $state;
    return $total;
}

function hash_update_file(HashContext $context, string $filename, $stream_context = null): bool
{
    $state = __hash_add_file($context->openState(), $filename, $stream_context);
    $context->state = $state ?: $context->state;
    return $state !== false;
}

function hash_final(HashContext $context, bool $binary = false): string
{
    $digest = __hash_finish($context->openState(), '', $binary);
    $context->state = null;
    return $digest;
}

function hash_copy(HashContext $context): HashContext
{
    $context->openState();
    return clone $context;
}

function hash_algos(): array
{
    return __hash_names(false);
}

function hash_hmac_algos(): array
{
    return __hash_names(true);
}

function hash_pbkdf2(
    string $algo,
    #[SensitiveParameter] string $password,
    string $salt,
    int $iterations,
    int $length = 0,
    bool $binary = false,
    array $options = [],
): string {
    $state = __hash_start(__hash_find($algo, true), 0, $password);
    if ($iterations <= 0) {
        throw new ValueError(__argument(4, 'must be greater than 0'));
    }
    __check_not_negative(5, $length);
    $key = '';
    for ($block = 1; $key === '' || strlen($key) < $length; $block++) {
        $bytes = __hash_iterate($state, $salt . pack('N', $block), $iterations);
        $key .= $binary ? $bytes : bin2hex($bytes);
    }
    return substr($key, 0, $length ?: null);
}

function hash_hkdf(
    string $algo,
    #[SensitiveParameter] string $key,
    int $length = 0,
    string $info = '',
    string $salt = '',
): string {
    $algorithm = __hash_find($algo, true);
    if ($key === '') {
        throw new ValueError(__argument(2, 'must not be empty'));
    }
    __check_not_negative(3, $length);
    $extracted = hash_hmac($algo, $key, $salt, true);
    if ($length > 255 * strlen($extracted)) {
        throw new ValueError(__argument(3, 'must be less than or equal to ' . 255 * strlen($extracted)));
    }
    $state = __hash_start($algorithm, 0, $extracted);
    $length = $length ?: strlen($extracted);
    $derived = $block = '';
    for ($counter = 1; strlen($derived) < $length; $counter++) {
        $derived .= $block = __hash_finish($state, $block . $info . chr($counter), true);
    }
    return substr($derived, 0, $length);
}
