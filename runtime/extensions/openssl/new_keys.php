<?php
// Making keys: at random, or from the numbers that they consist of.

#[Internal, Native]
function __openssl_generate_key(string $type, array $settings, bool $needsDomain): ?OpenSSLAsymmetricKey {}

#[Internal, Native]
function __openssl_assemble_key(string $type, array $parts, bool $isPrivate, bool $generates): ?OpenSSLAsymmetricKey {}

#[Internal, Native]
function __openssl_power(string $base, string $exponent, string $modulus): string|false {}

#[Internal, Native]
function __openssl_curve_point(array $curve, string $first, ?string $second): string|false {}

#[Internal]
final class __NewKeys
{
    public static function generate(array $options): OpenSSLAsymmetricKey|false
    {
        ['bits' => $bits, 'curve' => $curve] = $options;
        $type = __OPENSSL_KEY_TYPES[$options['type']] ?? null;
        $sizeSetting = ['RSA' => 'rsa_keygen_bits', 'DSA' => 'dsa_paramgen_bits', 'DH' => 'dh_paramgen_prime_len'];
        if ($type === null) {
            return __warn('Unsupported private key type');
        }
        $settings = [];
        if (isset($sizeSetting[$type])) {
            if ($bits < 384) {
                return __warn("Private key length must be at least 384 bits, configured to $bits");
            }
            $settings = [$sizeSetting[$type] => (string) $bits];
        } elseif ($type === 'EC') {
            if ($curve === null || !self::isCurve($curve)) {
                return $curve === null && __warn('Missing configuration value: "curve_name" not set');
            }
            $settings = ['ec_paramgen_curve' => $curve];
        }
        return __openssl_generate_key($type, $settings, $type === 'DSA' || $type === 'DH') ?? false;
    }

    public static function assemble(string $type, array $given): ?OpenSSLAsymmetricKey
    {
        $given = array_filter($given, is_string(...));
        if ($type === 'EC') {
            return self::assembleOnCurve($given);
        }
        $names = __OPENSSL_KEY_PARTS[$type] ?? __OPENSSL_KEY_PARTS[''];
        $parts = self::renamed($given, $type === 'DH' ? $names + ['q' => 'q'] : $names);
        if ($type === 'RSA') {
            return isset($parts['n'], $parts['d']) ? __openssl_assemble_key($type, $parts, true, false) : null;
        }
        if ($type === 'DSA' || $type === 'DH') {
            if (!isset($parts['p'], $parts['g']) || ($type === 'DSA' && !isset($parts['q']))) {
                return null;
            }
            if (isset($parts['priv'])) {
                $parts['pub'] ??= (string) __openssl_power($parts['g'], $parts['priv'], $parts['p']);
            }
        } elseif ($parts === []) {
            return __openssl_generate_key($type, [], false);
        }
        return self::complete($type, $parts);
    }

    private static function assembleOnCurve(array $given): ?OpenSSLAsymmetricKey
    {
        $curve = self::curve($given);
        if ($curve === null) {
            return null;
        }
        $point = match (true) {
            isset($given['d']) => __openssl_curve_point($curve, $given['d'], null),
            isset($given['x'], $given['y']) => __openssl_curve_point($curve, $given['x'], $given['y']),
            default => null,
        };
        return $point === false
            ? null
            : self::complete('EC', $curve + self::renamed(['pub' => $point] + $given, ['pub' => 'pub', 'd' => 'priv']));
    }

    /** A curve by its name, or by its equation over a prime field. */
    private static function curve(array $given): ?array
    {
        if (($given['curve_name'] ?? '') !== '') {
            return self::isCurve($given['curve_name']) ? ['group' => $given['curve_name']] : null;
        }
        if (!isset($given['p'], $given['a'], $given['b'], $given['order'])) {
            $missing = array_intersect_key($given, ['p' => 0, 'a' => 0, 'b' => 0, 'order' => 0]) === []
                ? 'curve_name'
                : 'curve_name or p, a, b, order';
            return __warn("Missing params: $missing") ?: null;
        }
        if (isset($given['g_x'], $given['g_y'])) {
            $size = strlen(ltrim($given['p'], "\0"));
            $pad = static fn(string $number): string => str_pad(ltrim($number, "\0"), $size, "\0", STR_PAD_LEFT);
            $given['generator'] ??= "\4" . $pad($given['g_x']) . $pad($given['g_y']);
        }
        if (!isset($given['generator'])) {
            return __warn('Missing params: generator or g_x and g_y') ?: null;
        }
        $names = ['p', 'a', 'b', 'order', 'generator', 'cofactor', 'seed'];
        return ['field-type' => 'prime-field'] + self::renamed($given, array_combine($names, $names));
    }

    private static function isCurve(string $name): bool
    {
        return __openssl_curve_oid($name) !== '' || __warn("Unknown elliptic curve (short) name $name");
    }

    /** With neither half, the parts are the domain of a new key. */
    private static function complete(string $type, array $parts): ?OpenSSLAsymmetricKey
    {
        $generates = !isset($parts['priv']) && !isset($parts['pub']);
        return __openssl_assemble_key($type, $parts, isset($parts['priv']), $generates);
    }

    private static function renamed(array $given, array $names): array
    {
        $parts = [];
        foreach ($names as $name => $parameter) {
            if (isset($given[$name])) {
                $parts[$parameter] = $given[$name];
            }
        }
        return $parts;
    }
}

function openssl_pkey_new(?array $options = null): OpenSSLAsymmetricKey|false
{
    foreach (__OPENSSL_KEY_TYPES as $type) {
        if (is_array($options[strtolower($type)] ?? null)) {
            return __NewKeys::assemble($type, $options[strtolower($type)]) ?? false;
        }
    }
    $options = __OpenSslOptions::read($options);
    return $options === null ? false : __NewKeys::generate($options);
}
