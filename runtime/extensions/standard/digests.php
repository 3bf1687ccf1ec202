<?php

// MD5 and SHA-1.

#[Native, Pure]
function md5(string $string, bool $binary = false): string {}

#[Native, Pure]
function sha1(string $string, bool $binary = false): string {}

function md5_file(string $filename, bool $binary = false): string|false
{
    return hash_file('md5', $filename, $binary);
}

function sha1_file(string $filename, bool $binary = false): string|false
{
    return hash_file('sha1', $filename, $binary);
}
