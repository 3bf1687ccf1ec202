<?php
// The last error of intl.

class IntlException extends Exception {}

#[Internal]
final class __IntlError
{
    public static int $code = 0;
    public static string $message = '';

    public static function clear(): void
    {
        self::$code = 0;
    }

    public static function report(int $code, string $problem): false
    {
        self::$code = $code;
        self::$message = __builtin_name() . "(): $problem";
        $level = (int) __setting('intl.error_level');
        if ($level !== 0) {
            __warn($problem, $level);
        }
        $throws = __is_on(__setting('intl.use_exceptions') ?? '0');
        return $throws ? throw new IntlException(self::$message, $code) : false;
    }

    public static function malformed(string $what = 'input'): false
    {
        return self::report(U_INVALID_CHAR_FOUND, "Error converting $what string to UTF-16");
    }

    public static function describe(int $code, string $message): string
    {
        return ($code === 0 ? '' : "$message: ") . intl_error_name($code);
    }
}

function intl_get_error_code(): int
{
    return __IntlError::$code;
}

function intl_get_error_message(): string
{
    return __IntlError::describe(__IntlError::$code, __IntlError::$message);
}

function intl_is_failure(int $errorCode): bool
{
    return $errorCode << 32 > 0;
}

function intl_error_name(int $errorCode): string
{
    foreach (__INTL_ERROR_NAMES as $first => $names) {
        $name = $errorCode >= $first ? explode(' ', $names)[$errorCode - $first] ?? null : null;
        if ($name !== null) {
            return "U_$name";
        }
    }
    return '[BOGUS UErrorCode]';
}
