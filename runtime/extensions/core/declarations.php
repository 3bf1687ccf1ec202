<?php
// What the running program has: constants, functions, files and extensions.

#[Native]
function define(string $constant_name, mixed $value, bool $case_insensitive = false): bool {}

#[Native, SeesCaller]
function defined(string $constant_name): bool {}

#[Native, SeesCaller]
function constant(string $name): mixed {}

#[Internal, Native]
function __user_constants(): array {}

#[Internal, Native]
function __builtin_constants(): array {}

function get_defined_constants(bool $categorize = false): array
{
    $user = __user_constants();
    if (!$categorize) {
        return __builtin_constants() + $user;
    }
    $groups = [];
    foreach (__builtin_constants() as $name => $value) {
        $groups[__Extensions::of('constant', $name)][$name] = $value;
    }
    return $groups + ($user === [] ? [] : ['user' => $user]);
}

#[Native, Leaf]
function function_exists(string $function): bool {}

#[Native, Leaf]
function get_included_files(): array {}

#[Native('php_get_included_files'), Leaf]
function get_required_files(): array {}

#[Internal]
const __EXTENSIONS = [
    'core' => 'Core',
    'date' => 'date',
    'pcre' => 'pcre',
    'bcmath' => 'bcmath',
    'calendar' => 'calendar',
    'ctype' => 'ctype',
    'fileinfo' => 'fileinfo',
    'curl' => 'curl',
    'filter' => 'filter',
    'gmp' => 'gmp',
    'hash' => 'hash',
    'iconv' => 'iconv',
    'json' => 'json',
    'mbstring' => 'mbstring',
    'openssl' => 'openssl',
    'sodium' => 'sodium',
    'spl' => 'SPL',
    'sqlite3' => 'sqlite3',
    'pcntl' => 'pcntl',
    'standard' => 'standard',
    'pdo' => 'PDO',
    'pdo_sqlite' => 'pdo_sqlite',
    'posix' => 'posix',
    'random' => 'random',
    'reflection' => 'Reflection',
    'tokenizer' => 'tokenizer',
    'zip' => 'zip',
    'zlib' => 'zlib',
    'libxml' => 'libxml',
    'dom' => 'dom',
    'simplexml' => 'SimpleXML',
    'xml' => 'xml',
    'xmlreader' => 'xmlreader',
    'xmlwriter' => 'xmlwriter',
];

// What PHP does not have on the target's system, whose folder declares these anew.
#[Internal]
const __ABSENT_EXTENSIONS = [];
#[Internal]
const __ABSENT_NAMES = [];

function extension_loaded(string $extension): bool
{
    $name = strtolower($extension);
    return isset(__EXTENSIONS[$name]) && !isset(__ABSENT_EXTENSIONS[$name]);
}

function get_loaded_extensions(bool $zend_extensions = false): array
{
    return $zend_extensions ? [] : array_values(array_diff_key(__EXTENSIONS, __ABSENT_EXTENSIONS));
}

function phpversion(?string $extension = null): string|false
{
    return $extension === null || extension_loaded($extension) ? PHP_VERSION : false;
}

function zend_version(): string
{
    return '4.' . PHP_MINOR_VERSION . '.' . PHP_RELEASE_VERSION;
}

function php_sapi_name(): string|false
{
    return PHP_SAPI;
}
