<?php
// Random numbers from the program's one Mersenne Twister, and from the system's secure source.

const MT_RAND_MT19937 = 0;
#[Deprecated(since: '8.3', message: 'as it uses a biased non-standard variant of Mt19937')]
const MT_RAND_PHP = 1;

#[Native, Leaf, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function mt_srand(?int $seed = null, int $mode = MT_RAND_MT19937): void {}

#[Native('php_mt_srand'), Leaf, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function srand(?int $seed = null, int $mode = MT_RAND_MT19937): void {}

#[Native, Leaf, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function mt_rand(int $min = UNKNOWN, int $max = UNKNOWN): int {}

#[Native, Leaf, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function rand(int $min = UNKNOWN, int $max = UNKNOWN): int {}

#[Native, Leaf, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function random_int(int $min, int $max): int {}

#[Native, Leaf, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function random_bytes(int $length): string {}

#[Native, Leaf, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function array_rand(array $array, int $num = 1): array|string|int {}

#[Native, Uses(Random\RandomException::class, Random\BrokenRandomEngineError::class)]
function shuffle(array &$array): true {}

function mt_getrandmax(): int
{
    return 0x7fffffff;
}

function getrandmax(): int
{
    return 0x7fffffff;
}

#[Deprecated(since: '8.4', message: 'use \Random\Randomizer::getFloat() instead')]
function lcg_value(): float
{
    return random_int(1, (1 << 53) - 1) / (1 << 53);
}

#[Internal, Native('twister_state_new'), Pure]
function __twister_state(int $seed, bool $isLegacy): string {}

#[Internal, Native('pcg_state_new'), Pure]
function __pcg_state(string|int $seed): string {}

#[Internal, Native('xoshiro_state_new'), Pure]
function __xoshiro_state(int $seed): string {}

/** The state of an engine as words in hexadecimal. */
#[Internal]
function __state_words(string $state, int $wordSize): array
{
    return str_split(bin2hex($state), $wordSize * 2);
}

/** The bytes of the first `count` words of a serialized engine, after which come `extra` ints. */
#[Internal]
function __state_bytes(object $engine, array $data, int $wordSize, int $count, int $extra = 0): string
{
    $words = $data[1] ?? null;
    $isValid = count($data) === 2 && ($data[0] ?? null) === [] && is_array($words) && count($words) === $count + $extra;
    $state = '';
    for ($index = 0; $isValid && $index < $count + $extra; $index++) {
        $word = $words[$index] ?? null;
        $isValid = $index < $count
            ? is_string($word) && strlen($word) === $wordSize * 2 && ctype_xdigit($word)
            : is_int($word);
        $state .= $isValid && $index < $count ? hex2bin($word) : '';
    }
    return $isValid ? $state : throw __invalid_serialization($engine);
}

#[Internal]
function __invalid_serialization(object $object): Exception
{
    return new Exception('Invalid serialization data for ' . $object::class . ' object');
}
