<?php
// Sorting.

const SORT_ASC = 4;
const SORT_DESC = 3;
const SORT_REGULAR = 0;
const SORT_NUMERIC = 1;
const SORT_STRING = 2;
const SORT_LOCALE_STRING = 5;
const SORT_NATURAL = 6;
const SORT_FLAG_CASE = 8;

#[Native]
function sort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native]
function rsort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native]
function asort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native]
function arsort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native]
function ksort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native]
function krsort(array &$array, int $flags = SORT_REGULAR): true {}

#[Native]
function natsort(array &$array): true {}

#[Native]
function natcasesort(array &$array): true {}

#[Native]
function usort(array &$array, callable $callback): true {}

#[Native]
function uasort(array &$array, callable $callback): true {}

#[Native]
function uksort(array &$array, callable $callback): true {}

#[Native]
function array_multisort(#[PreferReference] &$array, #[PreferReference] &...$rest): true {}
