<?php
// The encoded words of mail headers (RFC 2047).

/** By language: the charset and the scheme of its mail, where they are not UTF-8 and Base64. */
#[Internal]
const __MAIL_ENCODINGS = [
    'English' => ['ISO-8859-1', 'Q'], 'German' => ['ISO-8859-15', 'Q'], 'Japanese' => ['ISO-2022-JP', 'B'],
    'Korean' => ['ISO-2022-KR', 'B'], 'Simplified Chinese' => ['HZ', 'B'], 'Traditional Chinese' => ['BIG-5', 'B'],
    'Russian' => ['KOI8-R', 'Q'], 'Armenian' => ['ArmSCII-8', 'Q'], 'Turkish' => ['ISO-8859-9', 'Q'],
    'Ukrainian' => ['KOI8-U', 'Q'],
];

/** Writes as "=XX" each byte that `escaped` matches. */
#[Internal]
function __q_encode(string $bytes, string $escaped): string
{
    return preg_replace_callback($escaped, fn (array $byte): string => sprintf('=%02X', ord($byte[0])), $bytes);
}

#[Internal]
final class __FoldedHeader
{
    public string $text = '';

    public function __construct(private string $newline, private int $column) {}

    /** Starts the next word, on a new line if `room` more columns would pass `limit`. */
    public function separate(int $room, int $limit): void
    {
        if ($this->column + $room > $limit) {
            $this->text .= "$this->newline ";
            $this->column = 0;
        } elseif ($this->text !== '') {
            $this->add(' ');
        }
    }

    public function add(string $word): void
    {
        $this->text .= $word;
        $this->column += strlen($word);
    }

    /** @param list<string> $characters in UTF-8 */
    public function addEncoded(array $characters, string $charset, string $scheme): void
    {
        $name = mb_preferred_mime_name($charset);
        $encode = function (string $text) use ($charset, $scheme): string {
            $bytes = mb_convert_encoding($text, $charset, 'UTF-8');
            return $scheme === 'B' ? base64_encode($bytes) : __q_encode($bytes, '~[^a-zA-Z0-9!*+/-]~');
        };
        $this->separate(strlen($name), 55);
        for ($at = 0; $at < count($characters);) {
            $at === 0 || $this->separate(1, -1);
            $this->add("=?$name?$scheme?");
            $text = $characters[$at++];
            while ($at < count($characters) && $this->column + strlen($encode($text . $characters[$at])) <= 73) {
                $text .= $characters[$at++];
            }
            $this->add($encode($text) . '?=');
        }
    }
}

function mb_encode_mimeheader(
    string $string,
    ?string $charset = null,
    ?string $transfer_encoding = null,
    string $newline = "\r\n",
    int $indent = 0,
): string {
    [$charset, $scheme] = $charset === null ? __MAIL_ENCODINGS[mb_language()] ?? ['UTF-8', 'B'] : [$charset, 'B'];
    mb_strlen('', $charset);
    $scheme = ['B' => 'B', 'Q' => 'Q'][strtoupper($transfer_encoding[0] ?? '')] ?? $scheme;
    $text = mb_convert_encoding($string, 'UTF-8');
    if (preg_match('/^ *+[^\0- =?_\x7f-\xff]*+$/D', $text)) {
        return $text;
    }
    $header = new __FoldedHeader(explode("\0", substr($newline, 0, 8))[0], $indent < 0 || $indent >= 74 ? 0 : $indent);
    // Words stay as they are up to the first that needs encoding. Further spaces belong to the next word.
    for ($at = 0; preg_match('/\G( *+[^\0- =?_\x7f-\xff]*+)( |$)/D', $text, $word, 0, $at); $at += strlen($word[0])) {
        $isLast = $word[2] === '';
        if (!$isLast && strlen($word[0]) > 74) {
            break;
        }
        if (!$isLast || ($word[1] !== '' && $header->text !== '')) {
            $header->separate(strlen($word[0]), $isLast ? 74 : 75);
        }
        $header->add($word[1]);
        if ($isLast) {
            return $header->text;
        }
    }
    $header->addEncoded(mb_str_split(substr($text, $at), 1, 'UTF-8'), $charset, $scheme);
    return $header->text;
}

function mb_decode_mimeheader(string $string): string
{
    $word = '/\G=\?([^?]+)\?([BbQq])\?(.*?)(?:\?=|\??$)/sD';
    // White space between encoded words, or after the last, is not part of the text.
    for ($result = $gap = '', $at = 0; $at < strlen($string);) {
        $decoded = preg_match($word, $string, $match, 0, $at) ? __decode_word($match[1], $match[2], $match[3]) : null;
        if ($decoded !== null) {
            $result .= $decoded;
            $at += strlen($match[0]);
        } elseif (strspn($string, "\r\n", $at, 1) === 0) {
            $plain = substr($string, $at, 1 + strcspn($string, "=\r\n", $at + 1));
            $result .= $gap . mb_convert_encoding($plain, mb_internal_encoding(), 'ASCII');
            $at += strlen($plain);
            $gap = '';
            continue;
        }
        $spaces = strspn($string, " \t\r\n", $at);
        $at += $spaces;
        $gap = $spaces > 0 ? ' ' : '';
        if ($decoded === null && $at < strlen($string)) {
            [$result, $gap] = ["$result ", ''];
        }
    }
    return $result;
}

/** Null if the charset is unknown. */
#[Internal]
function __decode_word(string $charset, string $scheme, string $payload): ?string
{
    try {
        return mb_convert_encoding(__word_bytes($scheme, $payload), mb_internal_encoding(), $charset);
    } catch (ValueError) {
        return null;
    }
}

#[Internal]
function __word_bytes(string $scheme, string $payload): string
{
    return strtoupper($scheme) === 'B' ? base64_decode($payload) : quoted_printable_decode(strtr($payload, '_', ' '));
}
