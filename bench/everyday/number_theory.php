<?php
// Collatz chains, modular powers, digit sums and partitions.
function chain($n)
{
    $steps = 0;
    while ($n != 1) {
        $n = $n % 2 == 0 ? intdiv($n, 2) : 3 * $n + 1;
        $steps++;
    }
    return $steps;
}
function power($base, $exponent, $modulus)
{
    $result = 1;
    while ($exponent > 0) {
        if ($exponent & 1) {
            $result = ($result * $base) % $modulus;
        }
        $base = ($base * $base) % $modulus;
        $exponent >>= 1;
    }
    return $result;
}
function gcd($a, $b)
{
    return $b == 0 ? $a : gcd($b, $a % $b);
}
function isPalindrome($n)
{
    return (string) $n === strrev((string) $n);
}
$limit = 100000 * (int) ($argv[1] ?? 1);
$longest = 0;
$probable = 0;
$coprime = 0;
$palindromes = 0;
for ($n = 3; $n < $limit; $n++) {
    $longest = max($longest, chain($n));
    if (power(2, $n - 1, $n) == 1) {
        $probable++;
    }
    if (gcd($n, 720720) == 1) {
        $coprime++;
    }
    if (isPalindrome($n * 11)) {
        $palindromes++;
    }
}
$ways = array_fill(0, 4001, 0);
$ways[0] = 1;
for ($part = 1; $part <= 4000; $part++) {
    for ($sum = $part; $sum <= 4000; $sum++) {
        $ways[$sum] = ($ways[$sum] + $ways[$sum - $part]) % 1000000007;
    };
}
echo "$longest $probable $coprime $palindromes $ways[4000]\n";
