<?php
// The headers of the last response that the http:// wrapper received.

#[Internal]
final class __HttpHeaders
{
    public static ?array $last = null;
    /** The same, until they have been put into $http_response_header. */
    public static ?array $unseen = null;
}

/** The compiler calls it before and after a builtin that may open a URL, where $http_response_header is used. */
#[Internal]
function __take_response_headers(): ?array
{
    [$headers, __HttpHeaders::$unseen] = [__HttpHeaders::$unseen, null];
    return $headers;
}

function http_get_last_response_headers(): ?array
{
    return __HttpHeaders::$last;
}

function http_clear_last_response_headers(): void
{
    __HttpHeaders::$last = null;
}
