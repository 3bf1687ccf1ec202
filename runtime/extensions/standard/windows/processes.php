<?php
// Running other programs on Windows, where a program gets one line of text and splits it into arguments itself.

#[Internal]
const __NULL_DEVICE = 'NUL';

#[Internal]
const __PAIR_FAMILY = STREAM_PF_INET;

#[Internal, Native, Leaf]
function __spawn_failure(): string {}

/** `flags` are those of os/windows/processes.h. */
#[Internal, Native]
function __start_process(string $line, int $flags, array $descriptors, ?string $folder, ?string $environment): int {}

#[Internal]
final class __CommandLine
{
    private const string SPECIAL = '()!^"<>&|%';

    public static function of(array $words): string
    {
        $program = strtolower(rtrim(basename($words[0]), '. '));
        $isForShell = in_array($program, ['cmd', 'cmd.exe'], true) ||
            in_array(substr($program, -4), ['.bat', '.cmd'], true);
        foreach ($words as $index => $word) {
            $words[$index] = self::quoted($word);
            // A batch file's arguments pass through the shell, which must not take them for its own syntax.
            if ($isForShell && $index > 0 && strpbrk($word, self::SPECIAL) !== false) {
                $words[$index] = self::escaped($words[$index], self::SPECIAL);
            }
        }
        return implode(' ', $words);
    }

    public static function escaped(string $text, string $special): string
    {
        $escaped = '';
        foreach (str_split($text) as $byte) {
            $escaped .= str_contains($special, $byte) ? "^$byte" : $byte;
        }
        return $escaped;
    }

    /** Backslashes are special only before a quotation mark. */
    private static function quoted(string $word): string
    {
        $pieces = [];
        foreach (explode('"', $word) as $piece) {
            $pieces[] = $piece . substr($piece, strlen(rtrim($piece, '\\')));
        }
        return '"' . implode('\\"', $pieces) . '"';
    }
}

/** The program's name, how to start it, and its command line. */
#[Internal]
function __command_words(array|string $command, array $options): array
{
    $flags = 0;
    foreach (['create_process_group', 'create_new_console', 'suppress_errors', 'bypass_shell'] as $bit => $name) {
        $flags |= (int) !empty($options[$name]) << $bit;
    }
    if (is_string($command)) {
        __check_path(1, $command);
        return ['', (string) $flags, $command];
    }
    $words = __checked_words($command);
    return [$words[0], (string) ($flags | 8), __CommandLine::of($words)];
}

#[Internal]
function __spawn(array $command, array $descriptors, ?string $folder, ?array $environment): int
{
    [, $flags, $line] = $command;
    if (!((int) $flags & 8)) {
        $line = '"' . (getenv('ComSpec') ?: getenv('SystemRoot') . '\System32\cmd.exe') . "\" /s /c \"$line\"";
    }
    $variables = $environment === null ? null : implode("\0", $environment) . "\0";
    return __start_process($line, (int) $flags, $descriptors, $folder, $variables);
}

#[Internal]
function __replace_process(array $command, ?array $environment): void
{
    throw new Error('A process cannot be replaced on Windows');
}

#[Internal]
function __terminal_streams(mixed &$terminal): array|false
{
    return __warn('PTY (pseudoterminal) not supported on this system');
}

function shell_exec(string $command): string|false|null
{
    $output = __run($command, false, $code);
    return $output === false ? false : ($output === '' ? null : str_replace("\r\n", "\n", $output));
}

function escapeshellarg(string $arg): string
{
    __check_path(1, $arg);
    $backslashes = strlen($arg) - strlen(rtrim($arg, '\\'));
    return '"' . strtr($arg, '"%!', '   ') . str_repeat('\\', $backslashes % 2) . '"';
}

function escapeshellcmd(string $command): string
{
    __check_path(1, $command);
    return __CommandLine::escaped($command, "%!\"'#&;`|*?~<>^()[]{}$\\\n\xFF");
}

// The functions on processes ask these about a status, which here is the exit code.

function pcntl_wifexited(int $status): bool
{
    return true;
}

function pcntl_wexitstatus(int $status): int|false
{
    return $status;
}

function pcntl_wifsignaled(int $status): bool
{
    return false;
}

function pcntl_wifstopped(int $status): bool
{
    return false;
}

function pcntl_wtermsig(int $status): int|false
{
    return false;
}

function pcntl_wstopsig(int $status): int|false
{
    return false;
}
