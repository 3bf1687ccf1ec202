<?php
// A character-level converter from light markup to HTML, with wrapping and a table of contents.
function inline(string $line): string
{
    $out = '';
    $open = ['*' => false, '`' => false];
    $tags = ['*' => 'em', '`' => 'code'];
    for ($i = 0, $length = strlen($line); $i < $length; $i++) {
        $char = $line[$i];
        switch ($char) {
            case '*':
            case '`':
                $out .= ($open[$char] ? '</' : '<') . $tags[$char] . '>';
                $open[$char] = !$open[$char];
                break;
            case '<':
                $out .= '&lt;';
                break;
            case '&':
                $out .= '&amp;';
                break;
            default:
                $out .= $char;
        }
    }
    return $out;
}
function wrap(string $text, int $width): array
{
    $lines = [];
    $line = '';
    foreach (explode(' ', $text) as $word) {
        if ($line !== '' && strlen($line) + 1 + strlen($word) > $width) {
            $lines[] = $line;
            $line = '';
        }
        $line .= ($line === '' ? '' : ' ') . $word;
    }
    return [...$lines, $line];
}
function convert(string $source): string
{
    $html = [];
    $contents = [];
    foreach (explode("\n", $source) as $line) {
        if (str_starts_with($line, '#')) {
            $title = ltrim($line, '# ');
            $slug = strtolower(str_replace(' ', '-', $title));
            $contents[$slug] = $title;
            $html[] = "<h2 id=\"$slug\">" . inline($title) . '</h2>';
        } elseif (str_starts_with($line, '- ')) {
            $html[] = '<li>' . inline(substr($line, 2)) . '</li>';
        } elseif (trim($line) !== '') {
            $html[] = '<p>' . implode("\n", wrap(inline($line), 60)) . '</p>';
        }
    }
    return count($contents) . implode("\n", $html);
}
$source = '';
for ($i = 0; $i < 200; $i++) {
    $source .=
        "## Part $i of the guide\n\n" .
        str_repeat('Some *plain* words with `code` and a < b & more text. ', 2 + ($i % 5)) .
        "\n- first *item*\n- second item\n";
}
for ($round = 0; $round < 150 * (int) ($argv[1] ?? 1); $round++) {
    $size = strlen(convert($source . $round));
}
echo $size, "\n";
