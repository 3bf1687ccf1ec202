<?php
// PHP source as coloured HTML.

#[Internal]
function __highlight_escape(string $text): string
{
    return strtr($text, ['<' => '&lt;', '>' => '&gt;', '&' => '&amp;', "\t" => '    ']);
}

#[Frequent]
function highlight_string(string $string, bool $return = false): string|true // phpcs:ignore PSR12.Operators
{
    $plain = ini_get('highlight.html');
    $html = "<pre><code style=\"color: $plain\">";
    $current = 'html';
    [$roles, $spans, $scanned] = [[], ['html' => ''], __scan_tokens($string)];
    for ($start = $end = $index = 0; $index < count($scanned); $end += $scanned[$index + 1], $index += 3) {
        $kind = $scanned[$index];
        $role = $kind === T_WHITESPACE ? $current : ($roles[$kind] ??= __highlight_role($kind));
        if ($role !== $current) {
            $html .= __highlight_escape(substr($string, $start, $end - $start));
            $html .= $current === 'html' ? '' : '</span>';
            $html .= $spans[$role] ??= '<span style="color: ' . ini_get("highlight.$role") . '">';
            [$current, $start] = [$role, $end];
        }
    }
    $html .= __highlight_escape(substr($string, $start));
    $html .= ($current === 'html' ? '' : '</span>') . '</code></pre>';
    if (!$return) {
        echo $html;
    }
    return $return ? $html : true;
}

function highlight_file(string $filename, bool $return = false): string|bool
{
    $source = file_get_contents($filename, true);
    return $source === false
        ? __warn("Failed opening '$filename' for highlighting")
        : highlight_string($source, $return);
}

function show_source(string $filename, bool $return = false): string|bool
{
    return highlight_file($filename, $return);
}

#[Internal]
function __highlight_role(int $kind): string
{
    return match ($kind) {
        T_INLINE_HTML => 'html',
        T_COMMENT, T_DOC_COMMENT => 'comment',
        ord('"'), T_ENCAPSED_AND_WHITESPACE, T_CONSTANT_ENCAPSED_STRING => 'string',
        T_OPEN_TAG, T_OPEN_TAG_WITH_ECHO, T_CLOSE_TAG, T_LINE, T_FILE, T_DIR, T_TRAIT_C, T_METHOD_C, T_FUNC_C, T_NS_C,
        T_CLASS_C, T_PROPERTY_C, T_STRING, T_VARIABLE, T_LNUMBER, T_DNUMBER, T_NUM_STRING, T_STRING_VARNAME,
        T_NAME_QUALIFIED, T_NAME_FULLY_QUALIFIED, T_NAME_RELATIVE => 'default',
        default => 'keyword',
    };
}
