<?php
// What libcurl tells of a transfer, and of itself.

/** False if libcurl does not know the fact, and null for a text that is absent. */
#[Internal, Native]
function __curl_fact(CurlHandle $handle, int $fact): mixed {}

#[Internal, Native]
function __curl_build_facts(): array {}

#[Internal]
const __CURL_FACTS = [
    'url' => CURLINFO_EFFECTIVE_URL,
    'content_type' => CURLINFO_CONTENT_TYPE,
    'http_code' => CURLINFO_HTTP_CODE,
    'header_size' => CURLINFO_HEADER_SIZE,
    'request_size' => CURLINFO_REQUEST_SIZE,
    'filetime' => CURLINFO_FILETIME,
    'ssl_verify_result' => CURLINFO_SSL_VERIFYRESULT,
    'redirect_count' => CURLINFO_REDIRECT_COUNT,
    'total_time' => CURLINFO_TOTAL_TIME,
    'namelookup_time' => CURLINFO_NAMELOOKUP_TIME,
    'connect_time' => CURLINFO_CONNECT_TIME,
    'pretransfer_time' => CURLINFO_PRETRANSFER_TIME,
    'size_upload' => CURLINFO_SIZE_UPLOAD,
    'size_download' => CURLINFO_SIZE_DOWNLOAD,
    'speed_download' => CURLINFO_SPEED_DOWNLOAD,
    'speed_upload' => CURLINFO_SPEED_UPLOAD,
    'download_content_length' => CURLINFO_CONTENT_LENGTH_DOWNLOAD,
    'upload_content_length' => CURLINFO_CONTENT_LENGTH_UPLOAD,
    'starttransfer_time' => CURLINFO_STARTTRANSFER_TIME,
    'redirect_time' => CURLINFO_REDIRECT_TIME,
    'redirect_url' => CURLINFO_REDIRECT_URL,
    'primary_ip' => CURLINFO_PRIMARY_IP,
    'certinfo' => CURLINFO_CERTINFO,
    'primary_port' => CURLINFO_PRIMARY_PORT,
    'local_ip' => CURLINFO_LOCAL_IP,
    'local_port' => CURLINFO_LOCAL_PORT,
    'http_version' => CURLINFO_HTTP_VERSION,
    'protocol' => CURLINFO_PROTOCOL,
    'ssl_verifyresult' => CURLINFO_PROXY_SSL_VERIFYRESULT,
    'scheme' => CURLINFO_SCHEME,
    'appconnect_time_us' => CURLINFO_APPCONNECT_TIME_T,
    'queue_time_us' => CURLINFO_QUEUE_TIME_T,
    'connect_time_us' => CURLINFO_CONNECT_TIME_T,
    'namelookup_time_us' => CURLINFO_NAMELOOKUP_TIME_T,
    'pretransfer_time_us' => CURLINFO_PRETRANSFER_TIME_T,
    'redirect_time_us' => CURLINFO_REDIRECT_TIME_T,
    'starttransfer_time_us' => CURLINFO_STARTTRANSFER_TIME_T,
    'posttransfer_time_us' => CURLINFO_POSTTRANSFER_TIME_T,
    'total_time_us' => CURLINFO_TOTAL_TIME_T,
    'request_header' => CURLINFO_HEADER_OUT,
    'effective_method' => CURLINFO_EFFECTIVE_METHOD,
    'capath' => CURLINFO_CAPATH,
    'cainfo' => CURLINFO_CAINFO,
    'used_proxy' => CURLINFO_USED_PROXY,
    'httpauth_used' => CURLINFO_HTTPAUTH_USED,
    'proxyauth_used' => CURLINFO_PROXYAUTH_USED,
    'conn_id' => CURLINFO_CONN_ID,
];

#[Internal]
const __CURL_FEATURES = [
    'AsynchDNS' => CURL_VERSION_ASYNCHDNS,
    'CharConv' => CURL_VERSION_CONV,
    'Debug' => CURL_VERSION_DEBUG,
    'GSS-Negotiate' => CURL_VERSION_GSSNEGOTIATE,
    'IDN' => CURL_VERSION_IDN,
    'IPv6' => CURL_VERSION_IPV6,
    'krb4' => CURL_VERSION_KERBEROS4,
    'Largefile' => CURL_VERSION_LARGEFILE,
    'libz' => CURL_VERSION_LIBZ,
    'NTLM' => CURL_VERSION_NTLM,
    'NTLMWB' => CURL_VERSION_NTLM_WB,
    'SPNEGO' => CURL_VERSION_SPNEGO,
    'SSL' => CURL_VERSION_SSL,
    'SSPI' => CURL_VERSION_SSPI,
    'TLS-SRP' => CURL_VERSION_TLSAUTH_SRP,
    'HTTP2' => CURL_VERSION_HTTP2,
    'GSSAPI' => CURL_VERSION_GSSAPI,
    'KERBEROS5' => CURL_VERSION_KERBEROS5,
    'UNIX_SOCKETS' => CURL_VERSION_UNIX_SOCKETS,
    'PSL' => CURL_VERSION_PSL,
    'HTTPS_PROXY' => CURL_VERSION_HTTPS_PROXY,
    'MULTI_SSL' => CURL_VERSION_MULTI_SSL,
    'BROTLI' => CURL_VERSION_BROTLI,
    'ALTSVC' => CURL_VERSION_ALTSVC,
    'HTTP3' => CURL_VERSION_HTTP3,
    'UNICODE' => CURL_VERSION_UNICODE,
    'ZSTD' => CURL_VERSION_ZSTD,
    'HSTS' => CURL_VERSION_HSTS,
    'GSASL' => CURL_VERSION_GSASL,
];

#[Internal]
function __curl_certificates(CurlHandle $handle): array
{
    $chain = [];
    foreach (__curl_fact($handle, CURLINFO_CERTINFO) ?: [] as $index => $lines) {
        foreach ($lines as $line) {
            [$name, $chain[$index][$name]] = explode(':', $line, 2) + [1 => ''];
        }
    }
    return $chain;
}

function curl_getinfo(CurlHandle $handle, ?int $option = null): mixed
{
    if ($option !== null) {
        return match ($option) {
            CURLINFO_HEADER_OUT => $handle->sentHeaders ?? false,
            CURLINFO_CERTINFO => __curl_certificates($handle),
            CURLINFO_PRIVATE => ($handle->options + [CURLOPT_PRIVATE => false])[CURLOPT_PRIVATE],
            default => __curl_fact($handle, $option) ?? false,
        };
    }
    $facts = [];
    foreach (__CURL_FACTS as $name => $fact) {
        $isOurs = $fact === CURLINFO_HEADER_OUT || $fact === CURLINFO_CERTINFO;
        $value = $isOurs ? curl_getinfo($handle, $fact) : __curl_fact($handle, $fact);
        if ($value !== false) {
            $facts[$name] = $value ?? ($fact === CURLINFO_CONTENT_TYPE ? null : '');
        }
    }
    return $facts;
}

function curl_version(): array|false
{
    $names = [
        'version_number', 'age', 'features', 'ssl_version_number', 'version', 'host', 'ssl_version', 'libz_version',
        'protocols', 'ares', 'ares_num', 'libidn', 'iconv_ver_num', 'libssh_version', 'brotli_ver_num',
        'brotli_version',
    ];
    $facts = array_combine($names, array_map(static fn(mixed $fact): mixed => $fact ?? '', __curl_build_facts()));
    $features = array_map(static fn(int $bit): bool => ($facts['features'] & $bit) !== 0, __CURL_FEATURES);
    return array_slice($facts, 0, 3) + ['feature_list' => $features] + $facts;
}
