<?php
// Measuring UTF-8 text.

#[Internal, Native, Pure]
function __is_valid_utf8(string $text): bool {}

/** The byte offset of a code unit. Beyond the end, the complement of their number. */
#[Internal, Native, Pure]
function __utf16_offset(string $text, int $units): int {}

/** The code units in the first bytes of the text. */
#[Internal, Native, Pure]
function __utf16_length(string $text, int $bytes): int {}

/** The byte offset of a character, or the end. */
#[Internal, Native, Pure]
function __character_offset(string $text, int $characters): int {}
