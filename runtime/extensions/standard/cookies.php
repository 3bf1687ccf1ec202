<?php
// Cookies. On the command line no header is sent, so only the checks can be seen.

function setcookie(
    string $name,
    string $value = "",
    array|int $expires_or_options = 0,
    string $path = "",
    string $domain = "",
    bool $secure = false,
    bool $httponly = false,
): bool {
    return __set_cookie($name, '', $expires_or_options, $path, $domain, func_num_args());
}

function setrawcookie(
    string $name,
    string $value = "",
    array|int $expires_or_options = 0,
    string $path = "",
    string $domain = "",
    bool $secure = false,
    bool $httponly = false,
): bool {
    return __set_cookie($name, $value, $expires_or_options, $path, $domain, func_num_args());
}

#[Internal]
function __set_cookie(
    string $name,
    string $rawValue,
    array|int $given,
    string $path,
    string $domain,
    int $argumentCount,
): bool {
    $function = __builtin_name();
    if (is_array($given) && $argumentCount !== 3) {
        throw new ArgumentCountError(
            "$function(): Expects exactly 3 arguments when argument #3 (\$expires_or_options) is an array",
        );
    }
    $options = is_array($given)
        ? __cookie_options($given)
        : ['expires' => $given, 'path' => $path, 'domain' => $domain];
    $separators = ",; \t\r\n\v\f";
    $listed = '",", ";", " ", "\t", "\r", "\n", "\013", or "\014"';
    if ($name === '' || strpbrk($name, "=$separators") !== false) {
        throw new ValueError(__argument(1, $name === '' ? 'must not be empty' : "cannot contain \"=\", $listed"));
    }
    if (strpbrk($rawValue, $separators) !== false) {
        throw new ValueError(__argument(2, "cannot contain $listed"));
    }
    foreach (['path', 'domain'] as $option) {
        if (strpbrk((string) ($options[$option] ?? ''), $separators) !== false) {
            throw new ValueError("$function(): \"$option\" option cannot contain $listed");
        }
    }
    if ((int) ($options['expires'] ?? 0) >= 253402300800) {
        throw new ValueError("$function(): \"expires\" option cannot have a year greater than 9999");
    }
    if (!empty($options['partitioned']) && empty($options['secure'])) {
        throw new ValueError("$function(): \"partitioned\" option cannot be used without \"secure\" option");
    }
    return __headers_are_open();
}

#[Internal]
function __cookie_options(array $options): array
{
    foreach ($options as $key => $_) {
        if (is_int($key)) {
            throw new ValueError(__builtin_name() . '(): option array cannot have numeric keys');
        }
        $known = ['expires', 'path', 'domain', 'secure', 'httponly', 'samesite', 'partitioned'];
        if (!in_array(strtolower($key), $known, true)) {
            throw new ValueError(__builtin_name() . "(): option \"$key\" is invalid");
        }
    }
    return array_change_key_case($options);
}
