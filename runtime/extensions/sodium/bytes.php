<?php
// Comparing, encoding and padding bytes in constant time.

#[Native]
function sodium_add(&$string1, string $string2): void {}

#[Native, Leaf]
function sodium_compare(#[SensitiveParameter] string $string1, #[SensitiveParameter] string $string2): int {}

#[Native]
function sodium_increment(&$string): void {}

#[Native, Leaf]
function sodium_memcmp(#[SensitiveParameter] string $string1, #[SensitiveParameter] string $string2): int {}

#[Native]
function sodium_memzero(#[SensitiveParameter] &$string): void {}

#[Native, Leaf]
function sodium_pad(#[SensitiveParameter] string $string, int $block_size): string {}

#[Native, Leaf]
function sodium_unpad(#[SensitiveParameter] string $string, int $block_size): string {}

#[Native, Leaf]
function sodium_bin2hex(#[SensitiveParameter] string $string): string {}

#[Native, Leaf]
function sodium_hex2bin(#[SensitiveParameter] string $string, string $ignore = ''): string {}

#[Native, Leaf]
function sodium_bin2base64(#[SensitiveParameter] string $string, int $id): string {}

#[Native, Leaf]
function sodium_base642bin(#[SensitiveParameter] string $string, int $id, string $ignore = ''): string {}
