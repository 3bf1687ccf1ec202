<?php

// Escaping text, and encoding bytes.

#[Native, Pure]
function addslashes(string $string): string {}

#[Native, Pure]
function stripslashes(string $string): string {}

#[Native, Pure]
function stripcslashes(string $string): string {}

#[Native, Pure]
function quotemeta(string $string): string {}

#[Native, Pure]
function nl2br(string $string, bool $use_xhtml = true): string {}

#[Native, Pure]
function bin2hex(string $string): string {}

#[Native, Pure]
function base64_encode(string $string): string {}

#[Native, Pure]
function base64_decode(string $string, bool $strict = false): string|false {}

#[Native, Pure]
function quoted_printable_encode(string $string): string {}

#[Native, Pure]
function quoted_printable_decode(string $string): string {}

#[Native, Pure]
function convert_uuencode(string $string): string {}

#[Internal, Native, Pure]
function __without_malformed_utf8(string $string): string {}

#[Native, Leaf]
function addcslashes(string $string, string $characters): string {}

#[Native, Leaf]
function hex2bin(string $string): string|false {}

#[Native, Leaf]
function convert_uudecode(string $string): string|false {}

#[Native, Leaf]
function unpack(string $format, string $string, int $offset = 0): array|false {}

#[Native, Leaf]
function sscanf(string $string, string $format, mixed &...$vars): array|int|null {}

#[Deprecated(since: '8.2', message: 'visit the php.net documentation for various alternatives')]
#[Native, Leaf]
function utf8_encode(string $string): string {}

#[Deprecated(since: '8.2', message: 'visit the php.net documentation for various alternatives')]
#[Native, Leaf]
function utf8_decode(string $string): string {}

#[Native, Leaf('scalars')]
function strip_tags(string $string, array|string|null $allowed_tags = null): string {}

#[Native, Leaf('scalars')]
function pack(string $format, mixed ...$values): string {}
