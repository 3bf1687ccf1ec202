<?php
// Integers of any size, on GMP.

const GMP_ROUND_ZERO = 0;
const GMP_ROUND_PLUSINF = 1;
const GMP_ROUND_MINUSINF = 2;
const GMP_VERSION = __gmp_version();
const GMP_MSW_FIRST = 1;
const GMP_LSW_FIRST = 2;
const GMP_LITTLE_ENDIAN = 4;
const GMP_BIG_ENDIAN = 8;
const GMP_NATIVE_ENDIAN = 16;

#[Native('gmp_native'), Overloads('casts', 'comparison', 'operators'), Inert]
final class GMP
{
    #[Native]
    public function __construct(string|int $num = 0, int $base = 0) {}

    public function __serialize(): array
    {
        $properties = get_object_vars($this);
        return $properties === [] ? [gmp_strval($this, 16)] : [gmp_strval($this, 16), $properties];
    }

    public function __unserialize(array $data): void
    {
        if (!is_string($data[0] ?? null) || !__gmp_restore($this, $data[0], 16)) {
            throw new Exception('Could not unserialize number');
        }
        if (array_key_exists(1, $data)) {
            __restore_properties(
                $this,
                is_array($data[1]) ? $data[1] : throw new Exception('Could not unserialize properties'),
            );
        }
    }

    /** Reads what PHP wrote before 8.1. */
    #[Internal]
    public function unserialize(string $data): void
    {
        $length = __serialized_length($data, 0);
        $digits = @unserialize(substr($data, 0, $length));
        $number = is_string($digits) && __gmp_restore($this, $digits, 10) ? gmp_strval($this, 16) : null;
        $this->__unserialize([$number, @unserialize(substr($data, $length))]);
    }
}

#[Internal, Native, Pure]
function __gmp_version(): string {}

#[Internal, Native]
function __gmp_restore(GMP $number, string $text, int $base): bool {}

#[Native, Leaf]
function gmp_init(string|int $num, int $base = 0): GMP {}

#[Native, Leaf]
function gmp_import(string $data, int $word_size = 1, int $flags = GMP_MSW_FIRST | GMP_NATIVE_ENDIAN): GMP {}

#[Native, Leaf]
function gmp_export(GMP|string|int $num, int $word_size = 1, int $flags = GMP_MSW_FIRST | GMP_NATIVE_ENDIAN): string {}

#[Native, Leaf]
function gmp_intval(GMP|string|int $num): int {}

#[Native, Leaf]
function gmp_strval(GMP|string|int $num, int $base = 10): string {}

#[Native, Leaf]
function gmp_add(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_sub(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_mul(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_div_qr(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): array {}

#[Native, Leaf]
function gmp_div_q(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): GMP {}

#[Native, Leaf]
function gmp_div_r(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): GMP {}

#[Native('php_gmp_div_q'), Leaf]
function gmp_div(GMP|string|int $num1, GMP|string|int $num2, int $rounding_mode = GMP_ROUND_ZERO): GMP {}

#[Native, Leaf]
function gmp_mod(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_divexact(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_neg(GMP|string|int $num): GMP {}

#[Native, Leaf]
function gmp_abs(GMP|string|int $num): GMP {}

#[Native, Leaf]
function gmp_fact(GMP|string|int $num): GMP {}

#[Native, Leaf]
function gmp_sqrt(GMP|string|int $num): GMP {}

#[Native, Leaf]
function gmp_sqrtrem(GMP|string|int $num): array {}

#[Native, Leaf]
function gmp_root(GMP|string|int $num, int $nth): GMP {}

#[Native, Leaf]
function gmp_rootrem(GMP|string|int $num, int $nth): array {}

#[Native, Leaf]
function gmp_pow(GMP|string|int $num, int $exponent): GMP {}

#[Native, Leaf]
function gmp_powm(GMP|string|int $num, GMP|string|int $exponent, GMP|string|int $modulus): GMP {}

#[Native, Leaf]
function gmp_perfect_square(GMP|string|int $num): bool {}

#[Native, Leaf]
function gmp_perfect_power(GMP|string|int $num): bool {}

#[Native, Leaf]
function gmp_prob_prime(GMP|string|int $num, int $repetitions = 10): int {}

#[Native, Leaf]
function gmp_gcd(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_gcdext(GMP|string|int $num1, GMP|string|int $num2): array {}

#[Native, Leaf]
function gmp_lcm(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_invert(GMP|string|int $num1, GMP|string|int $num2): GMP|false {}

#[Native, Leaf]
function gmp_jacobi(GMP|string|int $num1, GMP|string|int $num2): int {}

#[Native('php_gmp_jacobi'), Leaf]
function gmp_legendre(GMP|string|int $num1, GMP|string|int $num2): int {}

#[Native('php_gmp_jacobi'), Leaf]
function gmp_kronecker(GMP|string|int $num1, GMP|string|int $num2): int {}

#[Native, Leaf]
function gmp_cmp(GMP|string|int $num1, GMP|string|int $num2): int {}

#[Native, Leaf]
function gmp_sign(GMP|string|int $num): int {}

#[Native]
function gmp_random_seed(GMP|string|int $seed): void {}

#[Native]
function gmp_random_bits(int $bits): GMP {}

#[Native]
function gmp_random_range(GMP|string|int $min, GMP|string|int $max): GMP {}

#[Native, Leaf]
function gmp_and(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_or(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native, Leaf]
function gmp_com(GMP|string|int $num): GMP {}

#[Native, Leaf]
function gmp_xor(GMP|string|int $num1, GMP|string|int $num2): GMP {}

#[Native]
function gmp_setbit(GMP $num, int $index, bool $value = true): void {}

#[Native]
function gmp_clrbit(GMP $num, int $index): void {}

#[Native, Leaf]
function gmp_testbit(GMP|string|int $num, int $index): bool {}

#[Native, Leaf]
function gmp_scan0(GMP|string|int $num1, int $start): int {}

#[Native, Leaf]
function gmp_scan1(GMP|string|int $num1, int $start): int {}

#[Native, Leaf]
function gmp_popcount(GMP|string|int $num): int {}

#[Native, Leaf]
function gmp_hamdist(GMP|string|int $num1, GMP|string|int $num2): int {}

#[Native, Leaf]
function gmp_nextprime(GMP|string|int $num): GMP {}

#[Native, Leaf]
function gmp_binomial(GMP|string|int $n, int $k): GMP {}
