<?php
// Reads a time that follows a format of createFromFormat().

/** Reads full-width numbers and their separators while it can. Gives where it is in each string, and the fields. */
#[Internal, Native, Pure]
function __read_plain_format(string $format, string $text): array {}

#[Internal]
final class __FormatScanner
{
    /** The field, the most digits, whether all of them are required, and what a failure calls it. */
    private const array NUMBERS = [
        'd' => [2, 2, false, 'two digit day'],
        'j' => [2, 2, false, 'two digit day'],
        'z' => [2, 3, false, 'three digit day-of-year'],
        'm' => [1, 2, false, 'two digit month'],
        'n' => [1, 2, false, 'two digit month'],
        'y' => [0, 2, false, 'two digit year'],
        'Y' => [0, 4, false, 'four digit year'],
        'g' => [3, 2, false, 'two digit hour'],
        'h' => [3, 2, false, 'two digit hour'],
        'G' => [3, 2, false, 'two digit hour'],
        'H' => [3, 2, false, 'two digit hour'],
        'i' => [4, 2, true, 'two digit minute'],
        's' => [5, 2, true, 'two digit second'],
        'u' => [6, 6, false, 'six digit microsecond'],
        'v' => [6, 3, false, 'three digit millisecond'],
    ];
    private const array EPOCH = [1970, 1, 1, 0, 0, 0, 0];

    private int $at = 0;
    private int $start = 0;

    public function __construct(private string $text, private __ParsedTime $time) {}

    public static function scan(string $format, string $text): __ParsedTime
    {
        __check_path(2, $text);
        // Made first and freed last, so that the program's objects keep PHP's ids.
        $time = new __ParsedTime();
        $scanner = new self($text, $time);
        $scanner->readAll($format);
        return $time;
    }

    private function readAll(string $format): void
    {
        $time = $this->time;
        [$allowsMore, $fillsRest] = [false, false];
        [$index, $this->at, $time->fields] = __read_plain_format($format, $this->text);
        for (; $index < strlen($format); $index++) {
            $letter = $format[$index];
            $this->start = $this->at;
            if ($letter === '+') {
                $allowsMore = true;
            } elseif ($letter === '|') {
                $fillsRest = true;
            } elseif ($letter === '!') {
                [$time->fields, $time->zone] = [self::EPOCH, null];
            } elseif ($this->at >= strlen($this->text)) {
                $this->fail('Not enough data available to satisfy format');
                break;
            } elseif (isset(self::NUMBERS[$letter])) {
                $this->readNumber($letter);
            } elseif ($letter !== '\\') {
                $this->readOther($letter);
            } elseif (++$index === strlen($format)) {
                $this->fail('Escaped character expected');
            } elseif ($this->text[$this->at] === $format[$index]) {
                $this->at++;
            } else {
                $this->fail('The escaped character could not be found');
            }
        }
        $this->start = $this->at;
        if ($this->at < strlen($this->text)) {
            $allowsMore ? ($time->warnings[] = [$this->at, 'Trailing data', '']) : $this->fail('Trailing data');
        }
        $hasTime = array_slice($time->fields, 3) !== [null, null, null, null];
        foreach (self::EPOCH as $index => $value) {
            if ($fillsRest || ($index >= 3 && $hasTime)) {
                $time->fields[$index] ??= $value;
            }
        }
        $time->checkRanges($this->at, null);
    }

    /** The next run of digits, skipping whatever comes first. */
    private function digits(int $most): string
    {
        $this->at += strcspn($this->text, '0123456789', $this->at);
        return $this->take(strspn($this->text, '0123456789', $this->at, $most));
    }

    private function take(int $length): string
    {
        $this->at += $length;
        return substr($this->text, $this->at - $length, $length);
    }

    private function expectOneOf(string $bytes): void
    {
        if (!str_contains($bytes, $this->text[$this->at])) {
            $this->fail('Unexpected data found.');
        }
    }

    private function readNumber(string $letter): void
    {
        [$field, $most, $needsAll, $name] = self::NUMBERS[$letter];
        $time = $this->time;
        $this->expectOneOf('0123456789');
        if ($letter === 'z' && $time->fields[0] === null) {
            $this->fail("A 'day of year' can only come after a year has been found");
        }
        $digits = $this->digits($most);
        if ($digits === '' || ($needsAll && strlen($digits) < $most)) {
            $this->fail("A $name could not be found");
            // A failure forgets what the field held, except for these.
            if (!str_contains('zisuv', $letter)) {
                $time->fields[$field] = null;
            }
            return;
        }
        if ($letter === 'z') {
            if ($time->fields[0] !== null) {
                $date = __calendar_date(__day_number($time->fields[0], 1, (int) $digits + 1));
                $time->fields = array_replace($time->fields, $date);
            }
            return;
        }
        $time->fields[$field] = match ($letter) {
            'y' => __full_year((int) $digits),
            // Whatever was skipped counts as leading zeros.
            'u', 'v' => (int) ((int) $digits * 10.0 ** (6 - ($this->at - $this->start))),
            default => (int) $digits,
        };
        if (($letter === 'g' || $letter === 'h') && $digits > 12) {
            $this->fail('Hour cannot be higher than 12');
        }
    }

    private function word(): string
    {
        return strtolower(
            $this->take(strspn($this->text, 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ', $this->at)),
        );
    }

    /** PHP takes any unit of time for a day, whose number is then the unit's size. */
    private static function dayNamed(string $word): ?int
    {
        $day = __weekday_named(substr($word, 0, 3));
        $name = strtolower(__DAY_NAMES[$day ?? 0]);
        if ($day !== null && (strlen($word) === 3 || $word === $name || $word === "{$name}s")) {
            return $day;
        }
        return $word === 'weekday' || $word === 'weekdays' ? 1 : __unit_size($word);
    }

    private function readOther(string $letter): void
    {
        $time = $this->time;
        $byte = $this->text[$this->at];
        switch ($letter) {
            case 'D':
            case 'l':
                $day = self::dayNamed(strtolower($this->take(strcspn($this->text, " \t,;:/.-()", $this->at))));
                if ($day === null) {
                    $this->fail('A textual day could not be found');
                } else {
                    [$time->hasRelative, $time->weekday, $time->weekdayRule] = [true, $day, 1];
                }
                break;
            case 'M':
            case 'F':
                $word = $this->word();
                $month =
                    __month_named($word === 'sept' ? 'sep' : $word) ??
                    array_search(ucfirst($word), __MONTH_NAMES, true);
                if ($month === false) {
                    $this->fail('A textual month could not be found');
                } else {
                    $time->fields[1] = $month;
                }
                break;
            case 'S':
                if (in_array(strtolower(substr($this->text, $this->at, 2)), ['st', 'nd', 'rd', 'th'], true)) {
                    $this->at += 2;
                }
                break;
            case 'a':
            case 'A':
                $this->readMeridian();
                break;
            case 'U':
            case 'X':
            case 'x':
                $this->expectOneOf('+-0123456789');
                $this->at += strcspn($this->text, '+-0123456789', $this->at);
                $sign = substr_count($this->take(strspn($this->text, '+-', $this->at)), '-') % 2 ? '-' : '';
                $digits = $this->digits($letter === 'U' ? 24 : 19);
                if ($digits === '') {
                    $time->errors[] = [0, 'Found unexpected data', ' '];
                } elseif (is_float(+"$sign$digits")) {
                    $time->errors[] = [0, 'Number out of range', ' '];
                    $digits = '0';
                }
                if ($letter !== 'U') {
                    $time->fields[0] = (int) "$sign$digits";
                } else {
                    [$time->fields, $time->zone, $time->zoneCount] = [
                        [...__local_fields((int) "$sign$digits"), $time->fields[6]],
                        __Zones::fixed(0),
                        1,
                    ];
                }
                break;
            case 'e':
            case 'P':
            case 'p':
            case 'T':
            case 'O':
                $at = $this->at;
                $zone = __read_zone($this->text, $at);
                $isOffset = strspn(ltrim($this->take($at - $this->at), " \t(GMT"), '+-') > 0;
                [$time->zone, $time->zoneCount] = [$zone ?? ($isOffset ? __Zones::fixed(0) : $time->zone), 1];
                if ($zone === null) {
                    $this->fail('The timezone could not be found in the database');
                }
                break;
            case '#':
                if (str_contains(';:/.,-()', $byte)) {
                    $this->at++;
                } else {
                    $this->fail('The separation symbol ([;:/.,-]) could not be found');
                }
                break;
            case ' ':
                foreach ([' ', "\t", "\u{a0}", "\u{202f}", ' '] as $space) {
                    while (substr($this->text, $this->at, strlen($space)) === $space) {
                        $this->at += strlen($space);
                    };
                }
                break;
            case '?':
                $this->at++;
                break;
            case '*':
                $this->at += 1 + strcspn($this->text, " \t.,:;/-0123456789", $this->at + 1);
                break;
            default:
                $isSymbol = str_contains(';:/.,-()', $letter);
                if ($byte !== $letter) {
                    $this->fail(
                        $isSymbol ? 'The separation symbol could not be found' : 'The format separator does not match',
                    );
                }
                if ($byte === $letter || !$isSymbol) {
                    $this->at++;
                }
        }
    }

    private function readMeridian(): void
    {
        $hour = $this->time->fields[3];
        if ($hour === null) {
            $this->fail('Meridian can only come after an hour has been found');
        }
        $this->at += strcspn($this->text, 'AaPp', $this->at);
        $rest = strtolower(substr($this->text, $this->at, 4));
        // What fits of "am" or "a.m." is used up, even if it is not all there.
        $ending = str_starts_with(substr($rest, 1), '.') ? '.m.' : 'm';
        $fitting = strspn(substr($rest, 1) ^ $ending, "\0");
        $this->at += min(1, strlen($rest)) + $fitting;
        if ($fitting < strlen($ending)) {
            $this->fail('A meridian could not be found');
        } elseif ($hour !== null) {
            $this->time->fields[3] = ($hour === 12 ? 0 : $hour) + ($rest[0] === 'p' ? 12 : 0);
        }
    }

    private function fail(string $message): void
    {
        $this->time->errors[] = [$this->start, $message, $this->text[$this->start] ?? ''];
    }
}

function date_parse_from_format(string $format, string $datetime): array
{
    return __FormatScanner::scan($format, $datetime)->toArray();
}
