<?php
// `PHP_BINARY [-n] [-d name=value] [-f] FILE ARGUMENTS` runs a compiled file as `php` would. With the
// interpreter it runs any file, `-r CODE` or its standard input.
//
// The words alone cannot tell that from `tool FILE`, where the file is an ordinary argument. So a program that has
// read PHP_BINARY names its executable in the environment of its children, and only such a child acts as `php`.

#[Internal]
const __PHP_BINARY_VARIABLE = 'PHP_NATIVE_AS_PHP';

#[Internal, Native, Leaf, Uses('__start_as_php')]
function __php_binary(): string {}

#[Internal, Native, Leaf]
function __php_binary_was_read(): bool {}

#[Internal, Native, Leaf]
function __script_path(): string {}

#[Internal, Native, Leaf]
function __has_interpreter(): bool {}

/** `words` becomes `$argv`. The script is its first, or with a `name` the `source`. False if it cannot be run. */
#[Internal, Native]
function __choose_script(array $words, ?string $name = null, string $source = ''): bool {}

/** Runs before the script. Words that `php` would not take are left for the entry. */
#[Internal]
function __start_as_php(): void
{
    $words = __command_line();
    $isPhp = getenv(__PHP_BINARY_VARIABLE) === __executable_path() && array_shift($words) === __executable_path();
    putenv(__PHP_BINARY_VARIABLE);
    $settings = [];
    $code = null;
    while ($isPhp && str_starts_with($words[0] ?? '', '-')) {
        $word = array_shift($words);
        if (str_starts_with($word, '-d') || $word === '--define') {
            $settings[] = $word === '-d' || $word === '--define' ? (string) array_shift($words) : substr($word, 2);
        } elseif ($word === '-f' || $word === '--file') {
            array_splice($words, 1, (int) (($words[1] ?? '') === '--'));
            break;
        } elseif (($word === '-r' || $word === '--run') && $words !== []) {
            $code = array_shift($words);
        } elseif ($word === '--') {
            array_unshift($words, $word);
            break;
        } else {
            $isPhp = in_array($word, ['-n', '--no-php-ini', '-q'], true);
        }
    }
    if ($isPhp && __choose_script_or_code($words, $code)) {
        foreach ($settings as $setting) {
            __define_setting(...explode('=', $setting, 2));
        }
    }
}

/** Without a file, `php` runs the `code` of -r or else its standard input, which takes the interpreter. */
#[Internal]
function __choose_script_or_code(array $words, ?string $code): bool
{
    $hasDashes = ($words[0] ?? '') === '--';
    if ($code === null && $words !== [] && !$hasDashes) {
        return __choose_script($words);
    }
    $name = 'Standard input code';
    $words = [$name, ...array_slice($words, (int) $hasDashes)];
    return __has_interpreter() &&
        ($code === null
            ? __choose_script($words, $name, (string) file_get_contents('php://stdin'))
            : __choose_script($words, 'Command line code', "<?php $code"));
}

/** The value is written as in php.ini, and may be for a setting that a running program cannot change. */
#[Internal, Uses('E_ALL', 'E_ERROR', 'E_WARNING', 'E_PARSE', 'E_NOTICE', 'E_DEPRECATED', 'E_USER_DEPRECATED')]
function __define_setting(string $name, string $value = '1'): void
{
    $isQuoted = !ctype_alnum($value[0] ?? 'a') && $value[0] !== '"' && $value[0] !== "'";
    $text = (string) (parse_ini_string($isQuoted ? "value=\"$value\"" : "value=$value")['value'] ?? '');
    if (isset(__FIXED_SETTINGS[$name])) {
        __setting_change($name, $text, __setting_number($name, $text));
    } else {
        ini_set($name, $text);
    }
}

/** What a child needs in its environment to act as `php`, and to stand where this program does. */
#[Internal]
function __php_binary_variables(): array
{
    if (!__php_binary_was_read()) {
        return [];
    }
    $variables = [__PHP_BINARY_VARIABLE => __executable_path()];
    foreach (['PHP_NATIVE_ROOT', 'PHP_NATIVE_IN_PLACE', 'PHP_NATIVE_DISPLAY_ERRORS'] as $name) {
        if (getenv($name) !== false) {
            $variables[$name] = getenv($name);
        }
    }
    return $variables;
}
