<?php
// International domain names.

#[Internal]
const __U_INPUT_TOO_LONG_ERROR = 31;

function idn_to_ascii(
    string $domain,
    int $flags = IDNA_DEFAULT,
    int $variant = INTL_IDNA_VARIANT_UTS46,
    &$idna_info = null,
): string|false {
    return __domain_name($domain, $flags, $variant, true, $idna_info);
}

function idn_to_utf8(
    string $domain,
    int $flags = IDNA_DEFAULT,
    int $variant = INTL_IDNA_VARIANT_UTS46,
    &$idna_info = null,
): string|false {
    return __domain_name($domain, $flags, $variant, false, $idna_info);
}

#[Internal]
function __domain_name(string $domain, int $flags, int $variant, bool $toAscii, mixed &$info): string|false
{
    __IntlError::clear();
    if ($domain === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    if ($variant !== INTL_IDNA_VARIANT_UTS46) {
        throw new ValueError(__argument(2, 'must be INTL_IDNA_VARIANT_UTS46'));
    }
    $facts = 0;
    $result = __convert_domain($domain, $flags, $toAscii, $facts);
    if ($result === null || strlen($result) >= ($toAscii ? 255 : 1008)) {
        $info = [];
        return $result === null ? __IntlError::report(__U_INPUT_TOO_LONG_ERROR, 'failed to convert name') : false;
    }
    $info = ['result' => $result, 'isTransitionalDifferent' => ($facts & 1) === 1, 'errors' => $facts >> 1];
    return $facts > 1 ? false : $result;
}

#[Internal, Native]
function __convert_domain(string $domain, int $flags, bool $toAscii, &$facts): ?string {}
