<?php
// Unicode normalization.

class Normalizer
{
    public const int FORM_D = 4;
    public const int NFD = 4;
    public const int FORM_KD = 8;
    public const int NFKD = 8;
    public const int FORM_C = 16;
    public const int NFC = 16;
    public const int FORM_KC = 32;
    public const int NFKC = 32;
    public const int FORM_KC_CF = 48;
    public const int NFKC_CF = 48;

    #[Tentative]
    public static function normalize(string $string, int $form = Normalizer::FORM_C): string|false
    {
        return normalizer_normalize($string, $form);
    }

    #[Tentative]
    public static function isNormalized(string $string, int $form = Normalizer::FORM_C): bool
    {
        return normalizer_is_normalized($string, $form);
    }

    #[Tentative]
    public static function getRawDecomposition(string $string, int $form = Normalizer::FORM_C): ?string
    {
        return normalizer_get_raw_decomposition($string, $form);
    }
}

function normalizer_normalize(string $string, int $form = Normalizer::FORM_C): string|false
{
    __IntlError::clear();
    $result = __normalize($string, __checked_normal_form($form));
    return $result === false ? __IntlError::malformed() : $result;
}

function normalizer_is_normalized(string $string, int $form = Normalizer::FORM_C): bool
{
    __IntlError::clear();
    return __is_normalized($string, __checked_normal_form($form))
        ?? __IntlError::report(U_INVALID_CHAR_FOUND, 'Error converting string to UTF-16.');
}

function normalizer_get_raw_decomposition(string $string, int $form = Normalizer::FORM_C): ?string
{
    __IntlError::clear();
    $result = __raw_decomposition($string, $form);
    if (!is_int($result)) {
        return __is_normal_form($form) ? $result : '';
    }
    __IntlError::report(
        U_ILLEGAL_ARGUMENT_ERROR,
        $result === 1 ? 'Code point out of range' : 'Input string must be exactly one UTF-8 encoded code point long.',
    );
    return null;
}

#[Internal]
function __is_normal_form(int $form): bool
{
    return $form === 16 || $form === 4 || $form === 8 || $form === 32 || $form === 48;
}

#[Internal]
function __checked_normal_form(int $form): int
{
    return __is_normal_form($form)
        ? $form
        : throw new ValueError(__argument(2, 'must be a a valid normalization form'));
}

#[Internal, Native, Pure]
function __normalize(string $text, int $form): string|false {}

#[Internal, Native, Pure]
function __is_normalized(string $text, int $form): ?bool {}

#[Internal, Native, Pure]
function __raw_decomposition(string $text, int $form): string|int|null {}
