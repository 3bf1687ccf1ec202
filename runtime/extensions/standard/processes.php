<?php
// Running other programs.

/** `descriptors` maps the child's numbers to ours. Gives the process id, or -1. */
#[Internal, Native]
function __spawn(array $command, array $descriptors, ?string $folder, ?array $environment): int {}

#[Internal]
function __spawn_failure(): string
{
    return 'posix_spawn() failed: ' . __system_error();
}

#[Internal]
const __NULL_DEVICE = '/dev/null';

#[Internal]
const __PAIR_FAMILY = STREAM_PF_UNIX;

/** Gives php://temp a descriptor. */
#[Internal, Native]
function __spill(mixed $stream): void {}

#[Internal, Native]
function __pipe(): array|false {}

#[Internal, Native]
function __pseudo_terminal(): array|false {}

/** The flags are 1 not to wait, and 2 to hear of a stop. */
#[Internal, Native]
function __wait(int $process, mixed &$status, int $flags): int {}

#[Internal, Native, Leaf]
function __last_call_was_interrupted(): bool {}

#[Native]
function proc_nice(int $priority): bool {}

#[Internal]
function __environment_list(array $variables): array
{
    $list = [];
    foreach ($variables as $name => $value) {
        if ((string) $value !== '') {
            $list[] = is_int($name) ? (string) $value : "$name=$value";
        }
    }
    return $list;
}

function popen(string $command, string $mode)
{
    __check_path(1, $command);
    if (!in_array($mode, ['r', 'rb', 'w', 'wb', 're', 'we'], true)) {
        throw new ValueError(__argument(2, 'must be one of "r", "rb", "w", or "wb"'));
    }
    $ends = __pipe();
    $theirs = (int) ($mode[0] === 'r');
    $shell = __command_words($command, []);
    $child = $ends === false ? -1 : __Children::start($shell, [$theirs => $ends[$theirs]], null, null);
    if ($ends !== false) {
        __close_descriptor($ends[$theirs]);
    }
    if ($child < 0) {
        return __warn_about("$command,$mode", __system_error());
    }
    return __stream_from_descriptor($ends[1 - $theirs], ['stream_type' => 'STDIO', 'mode' => $mode, 'child' => $child]);
}

function pclose($handle): int
{
    $hasChild = __stream_get($handle, 'child') !== null;
    __close_stream($handle);
    return $hasChild ? __last_child_status() : 0;
}

/** Everything that a shell command prints, which it also echoes as it comes if asked to. */
#[Internal]
function __run(string $command, bool $echoes, mixed &$code): string|false
{
    if ($command === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    $pipe = popen($command, 'r');
    if ($pipe === false) {
        $code = -1;
        return false;
    }
    for ($output = ''; ($chunk = (string) fread($pipe, 65536)) !== ''; $output .= $chunk) {
        if ($echoes) {
            echo $chunk;
        }
    }
    $code = pclose($pipe);
    return $output;
}

#[Internal]
function __output_lines(string $output): array
{
    $lines = $output === '' ? [] : explode("\n", str_ends_with($output, "\n") ? substr($output, 0, -1) : $output);
    foreach ($lines as $index => $line) {
        $lines[$index] = rtrim($line, " \t\n\r\v\f");
    }
    return $lines;
}

function exec(string $command, &$output = null, &$result_code = null): string|false
{
    $text = __run($command, false, $result_code);
    $lines = __output_lines((string) $text);
    $output = is_array($output) ? $output : [];
    array_push($output, ...$lines);
    return $text === false ? false : array_last($lines) ?? '';
}

function system(string $command, &$result_code = null): string|false
{
    $text = __run($command, true, $result_code);
    return $text === false ? false : array_last(__output_lines($text)) ?? '';
}

function passthru(string $command, &$result_code = null): ?false
{
    if ($command === '') {
        throw new ValueError(__argument(1, 'must not be empty'));
    }
    $pipe = popen($command, 'r');
    if ($pipe !== false) {
        fpassthru($pipe);
    }
    $result_code = $pipe === false ? -1 : pclose($pipe);
    return $pipe === false ? false : null;
}

function shell_exec(string $command): string|false|null
{
    $output = __run($command, false, $code);
    return $output === '' ? null : $output;
}

function escapeshellarg(string $arg): string
{
    __check_path(1, $arg);
    return "'" . str_replace("'", "'\\''", __without_malformed_utf8($arg)) . "'";
}

function escapeshellcmd(string $command): string
{
    __check_path(1, $command);
    $command = __without_malformed_utf8($command);
    [$escaped, $closing] = ['', false];
    foreach (str_split($command) as $at => $byte) {
        if ($byte !== '"' && $byte !== "'") {
            $isSpecial = str_contains("#&;`|*?~<>^()[]{}$\\\n", $byte);
        } elseif ($closing === false) {
            $isSpecial = ($closing = strpos($command, $byte, $at + 1)) === false;
        } elseif (!($isSpecial = $closing !== $at)) {
            $closing = false;
        }
        $escaped .= $isSpecial ? "\\$byte" : $byte;
    }
    return $escaped;
}

#[Internal]
function __checked_words(array $command): array
{
    $words = [];
    foreach ($command ?: throw new ValueError(__argument(1, 'must not be empty')) as $word) {
        $words[] = (string) $word;
        if (str_contains((string) $word, "\0")) {
            throw new ValueError('Command array element ' . count($words) . ' contains a null byte');
        }
    }
    return $words[0] === '' ? throw new ValueError('First element must contain a non-empty program name') : $words;
}

/** What `__spawn` takes for a line for the shell, or for a program and its arguments. The options are for Windows. */
#[Internal]
function __command_words(array|string $command, array $options): array
{
    if (is_array($command)) {
        return __checked_words($command);
    }
    __check_path(1, $command);
    return ['/bin/sh', '-c', $command];
}

/** The child's stream and ours on the one terminal that all of a child's descriptors share. */
#[Internal]
function __terminal_streams(mixed &$terminal): array|false
{
    if ($terminal === null) {
        $ends = __pseudo_terminal();
        if ($ends === false) {
            return __warn('Could not open PTY (pseudoterminal): ' . __system_error());
        }
        $terminal = [__stream_from_descriptor($ends[0], []), __stream_from_descriptor($ends[1], [])];
    }
    $ours = __duplicate(__descriptor($terminal[0]));
    return $ours < 0
        ? __warn('Failed to dup() for descriptor: ' . __system_error())
        : [$terminal[1], __stream_from_descriptor($ours, ['stream_type' => 'STDIO', 'mode' => 'r+'])];
}

/** The child's stream and ours, which may be null, for one entry of proc_open()'s specification. False if it fails. */
#[Internal]
function __child_streams(mixed $wish, array $earlier, mixed &$terminal): array|false
{
    if (is_resource($wish)) {
        __spill($wish);
        return [$wish, null];
    }
    if (!is_array($wish)) {
        throw new ValueError(__argument(2, 'must only contain arrays and streams'));
    }
    $kind = (string) ($wish[0] ?? throw new ValueError('Missing handle qualifier in array'));
    if ($kind === 'pty') {
        return __terminal_streams($terminal);
    }
    if ($kind === 'socket') {
        return stream_socket_pair(__PAIR_FAMILY, STREAM_SOCK_STREAM, 0);
    }
    if ($kind === 'pipe') {
        $theirs = (int) str_starts_with(
            (string) ($wish[1] ?? throw new ValueError("Missing mode parameter for 'pipe'")),
            'w',
        );
        $ends = __pipe();
        if ($ends === false) {
            return __warn('Unable to create pipe ' . __system_error());
        }
        return [
            __stream_from_descriptor($ends[$theirs], []),
            __stream_from_descriptor($ends[1 - $theirs], ['stream_type' => 'STDIO', 'mode' => $theirs ? 'r' : 'w']),
        ];
    }
    if ($kind === 'redirect') {
        $target = $wish[1] ?? throw new ValueError('Missing redirection target');
        if (!is_int($target)) {
            throw new TypeError('Redirection target must be of type int, ' . get_debug_type($target) . ' given');
        }
    }
    $stream = match ($kind) {
        'file' => __Children::open(
            (string) ($wish[1] ?? throw new ValueError("Missing file name parameter for 'file'")),
            (string) ($wish[2] ?? throw new ValueError("Missing mode parameter for 'file'")),
        ),
        'null' => __open(__NULL_DEVICE, 'r+'),
        'redirect' => $earlier[$target] ??
            ([1 => STDOUT, 2 => STDERR][$target] ?? __warn("Redirection target $target not found")),
        default => __warn("$kind is not a valid descriptor spec/mode"),
    };
    return $stream === false ? false : [$stream, null];
}

#[NoticesLifetimes]
function proc_open(
    array|string $command,
    array $descriptor_spec,
    &$pipes,
    ?string $cwd = null,
    ?array $env_vars = null,
    ?array $options = null,
) {
    $words = __command_words($command, $options ?? []);
    [$theirs, $ours, $descriptors, $terminal] = [[], [], [], null];
    foreach ($descriptor_spec as $number => $wish) {
        if (!is_int($number)) {
            throw new ValueError(__argument(2, 'must be an integer indexed array only'));
        }
        $streams = __child_streams($wish, $theirs, $terminal);
        if (
            $streams === false ||
            ($descriptors[$number] = __require_descriptor($theirs[$number] = $streams[0], 'File Descriptor')) < 0
        ) {
            return false;
        }
        if ($streams[1] !== null) {
            $ours[$number] = $streams[1];
        }
    }
    $child = __Children::start($words, $descriptors, $cwd, $env_vars === null ? null : __environment_list($env_vars));
    if ($child < 0) {
        return __warn(__spawn_failure());
    }
    $pipes = $ours;
    return __resource_new('process', [
        'command' => is_string($command) ? $command : $words[0],
        'pid' => $child,
        'pipes' => $ours,
        'status' => null,
    ]);
}

function proc_close($process): int
{
    ['pid' => $child, 'pipes' => $pipes, 'status' => $status] = __resource_state($process, 'process');
    __resource_close($process);
    foreach ($pipes as $pipe) {
        if (is_resource($pipe)) {
            __close_stream($pipe);
        }
    }
    if ($status === null) {
        while (__wait($child, $status, 0) < 0) {
            if (!__last_call_was_interrupted()) {
                return -1;
            }
        }
    }
    return pcntl_wifexited($status) ? pcntl_wexitstatus($status) : $status;
}

function proc_terminate($process, int $signal = 15): bool
{
    $state = __resource_state($process, 'process');
    return $state['status'] === null && posix_kill($state['pid'], $signal);
}

function proc_get_status($process): array
{
    $state = __resource_state($process, 'process');
    $status = $state['status'];
    $changed = $status === null ? __wait($state['pid'], $status, 3) : 1;
    $hasExited = $changed > 0 && pcntl_wifexited($status);
    $wasSignaled = $changed > 0 && pcntl_wifsignaled($status);
    $isStopped = $changed > 0 && pcntl_wifstopped($status);
    if ($hasExited) {
        __resource_update($process, ['status' => $status] + $state);
    }
    return [
        'command' => $state['command'],
        'pid' => $state['pid'],
        'cached' => $hasExited,
        'running' => $changed === 0 || $isStopped,
        'signaled' => $wasSignaled,
        'stopped' => $isStopped,
        'exitcode' => $hasExited ? pcntl_wexitstatus($status) : -1,
        'termsig' => $wasSignaled ? pcntl_wtermsig($status) : 0,
        'stopsig' => $isStopped ? pcntl_wstopsig($status) : 0,
    ];
}
