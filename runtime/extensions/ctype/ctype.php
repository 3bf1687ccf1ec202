<?php

// Classes of bytes in the "C" locale.

#[Native, Leaf]
function ctype_alnum(mixed $text): bool {}

#[Native, Leaf]
function ctype_alpha(mixed $text): bool {}

#[Native, Leaf]
function ctype_cntrl(mixed $text): bool {}

#[Native, Leaf]
function ctype_digit(mixed $text): bool {}

#[Native, Leaf]
function ctype_graph(mixed $text): bool {}

#[Native, Leaf]
function ctype_lower(mixed $text): bool {}

#[Native, Leaf]
function ctype_print(mixed $text): bool {}

#[Native, Leaf]
function ctype_punct(mixed $text): bool {}

#[Native, Leaf]
function ctype_space(mixed $text): bool {}

#[Native, Leaf]
function ctype_upper(mixed $text): bool {}

#[Native, Leaf]
function ctype_xdigit(mixed $text): bool {}
