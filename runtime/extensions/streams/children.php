<?php
// Other programs cannot see inside the executable. A command that names an embedded file is given a copy on disk.

#[Internal]
final class __Children
{
    private const string SEPARATORS = " \t\n'\"`;|&()<>=";
    private const string PLAIN = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-_./@,:' .
        DIRECTORY_SEPARATOR;

    /** Like `__spawn`. */
    public static function start(array $command, array $descriptors, ?string $folder, ?array $environment): int
    {
        $words = self::command($command, $folder ?? '.');
        return __spawn($words, $descriptors, self::folder($folder), self::environment($environment));
    }

    /** Like `__replace_process`. */
    public static function become(array $command, ?array $environment): void
    {
        __replace_process(self::command($command, '.'), self::environment($environment));
    }

    /** A stream that has a descriptor, even for an embedded file. */
    public static function open(string $path, string $mode): mixed
    {
        return __open($mode === 'r' || $mode === 'rb' ? (__copy_of_embedded($path) ?: $path) : $path, $mode);
    }

    private static function folder(?string $folder): ?string
    {
        if ($folder === null && __disk_path('.') === '.') {
            return null;
        }
        return __copy_for_child($folder ?? '.') ?? __disk_path($folder ?? '.');
    }

    private static function environment(?array $list): ?array
    {
        $added = __php_binary_variables();
        if ($added === []) {
            return $list;
        }
        foreach ($list === null ? $added + getenv() : $added as $name => $value) {
            $list[] = "$name=$value";
        }
        return $list;
    }

    private static function command(array $words, string $folder): array
    {
        if (str_contains(implode(' ', $words), __executable_path())) {
            return $words;
        }
        if (count($words) === 3 && $words[1] === '-c' && str_ends_with($words[0], 'sh')) {
            return [$words[0], '-c', self::line($words[2], $folder)];
        }
        foreach ($words as $index => $word) {
            $words[$index] = self::path($word, $folder, $index === 0) ?? self::line($word, $folder);
        }
        return $words;
    }

    /** Replaces the paths in a line for the shell. */
    private static function line(string $line, string $folder): string
    {
        $result = '';
        for ($at = 0; $at < strlen($line); $at += strlen($word)) {
            $gap = substr($line, $at, strspn($line, self::SEPARATORS, $at));
            $at += strlen($gap);
            $isCommand = trim($result) === '' || $result === 'exec';
            $quote = strpbrk(substr($gap, -1), '\'"');
            foreach ($quote === false ? [self::SEPARATORS] : [$quote, self::SEPARATORS] as $ends) {
                $word = substr($line, $at, strcspn($line, $ends, $at));
                $path = str_contains($gap, '>') ? null : self::path($word, $folder, $isCommand);
                // The shell must read the new path as it would have read the old one.
                if ($path !== null && strspn($path, self::PLAIN . $word) === strlen($path)) {
                    break;
                }
                $path = null;
            }
            $result .= $gap . ($path ?? $word);
        }
        return $result;
    }

    /** What a word must become, if it names something that only the executable has. */
    private static function path(string $word, string $folder, bool $isCommand): ?string
    {
        $marks = __SEPARATORS . '.';
        if (strpbrk($word, $marks) === false || trim($word, $marks) === '' || strlen($word) >= PHP_MAXPATHLEN) {
            return null;
        }
        $path = __is_rooted($word) ? $word : "$folder/$word";
        $isSelf = $isCommand && __absolute_path($path) === __script_path();
        return $isSelf ? __executable_path() : __copy_for_child($path);
    }
}
