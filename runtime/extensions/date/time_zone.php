<?php
// DateTimeZone and the functions about time zones.

#[Frequent]
class DateTimeZone
{
    use __DateObject;

    public const int AFRICA = 1;
    public const int AMERICA = 2;
    public const int ANTARCTICA = 4;
    public const int ARCTIC = 8;
    public const int ASIA = 16;
    public const int ATLANTIC = 32;
    public const int AUSTRALIA = 64;
    public const int EUROPE = 128;
    public const int INDIAN = 256;
    public const int PACIFIC = 512;
    public const int UTC = 1024;
    public const int ALL = 2047;
    public const int ALL_WITH_BC = 4095;
    public const int PER_COUNTRY = 4096;

    #[Internal]
    private const array __OWN_KEYS = ['timezone_type' => 0, 'timezone' => 0];

    #[Internal]
    private ?array $zone = null;

    public function __construct(string $timezone)
    {
        if (isset(__Zones::$constructed[$timezone])) {
            $this->zone = __Zones::$constructed[$timezone];
            return;
        }
        __check_path(1, $timezone);
        $at = 0;
        $zone = __read_zone($timezone, $at);
        $problem =
            $zone === null || $at < strlen($timezone)
                ? 'Unknown or bad timezone'
                : (abs($zone[2]) >= 100 * 3600
                    ? 'Timezone offset is out of range'
                    : null);
        $this->zone =
            $problem === null
                ? $zone
                : throw new DateInvalidTimeZoneException(__builtin_name() . "(): $problem ($timezone)");
        if ($zone[1] === $timezone && count(__Zones::$constructed) < 1024) {
            __Zones::$constructed[$timezone] = $zone;
        }
    }

    #[Tentative]
    public function getName(): string
    {
        return timezone_name_get($this);
    }

    #[Tentative]
    public function getOffset(DateTimeInterface $datetime): int
    {
        return timezone_offset_get($this, $datetime);
    }

    #[Tentative]
    public function getTransitions(int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): array|false
    {
        return timezone_transitions_get($this, $timestampBegin, $timestampEnd);
    }

    #[Tentative]
    public function getLocation(): array|false
    {
        return timezone_location_get($this);
    }

    #[Tentative]
    public static function listAbbreviations(): array
    {
        return timezone_abbreviations_list();
    }

    #[Tentative]
    public static function listIdentifiers(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array
    {
        return timezone_identifiers_list($timezoneGroup, $countryCode);
    }

    #[Internal]
    public static function __of(array $zone): self
    {
        $object = __new_unconstructed(self::class);
        $object->zone = $zone;
        return $object;
    }

    #[Internal]
    public function __zone(): array
    {
        return $this->zone ?? $this->__refuse();
    }

    #[Internal]
    public function __state(): array
    {
        return $this->zone === null ? [] : ['timezone_type' => $this->zone[0], 'timezone' => $this->zone[1]];
    }

    #[Internal]
    public function __load(array $data): bool
    {
        $name = $data['timezone'] ?? null;
        if (
            !is_string($name) ||
            str_contains($name, "\0") ||
            !in_array($data['timezone_type'] ?? null, [1, 2, 3], true)
        ) {
            return false;
        }
        try {
            self::__construct($name);
        } catch (DateInvalidTimeZoneException) {
            return false;
        }
        return true;
    }

    #[Internal]
    public function __properties(int $purpose): array
    {
        return array_replace(get_mangled_object_vars($this), $this->__state());
    }

    #[Internal]
    public function __compare(object $other): int
    {
        if (!($other instanceof self)) {
            return 1;
        }
        if ($this->zone === null || $other->zone === null) {
            throw new DateObjectError('Trying to compare uninitialized DateTimeZone objects');
        }
        return $this->zone[0] === $other->zone[0]
            ? (int) ($this->zone !== $other->zone)
            : throw new DateException('Cannot compare two different kinds of DateTimeZone objects');
    }
}

function timezone_open(string $timezone): DateTimeZone|false
{
    try {
        return new DateTimeZone($timezone);
    } catch (DateInvalidTimeZoneException $problem) {
        return __complain($problem);
    }
}

function timezone_name_get(DateTimeZone $object): string
{
    return $object->__zone()[1];
}

function timezone_offset_get(DateTimeZone $object, DateTimeInterface $datetime): int
{
    return __zone_offset($object->__zone(), date_timestamp_get($datetime));
}

function timezone_transitions_get(
    DateTimeZone $object,
    int $timestampBegin = PHP_INT_MIN,
    int $timestampEnd = 2147483647,
): array|false {
    $zone = $object->__zone();
    if ($zone[0] !== __Zones::RULES) {
        return false;
    }
    $list = [];
    foreach (
        [
            [$timestampBegin, __zone_state($zone, $timestampBegin)],
            ...__Zones::transitions(__zone_spelling($zone[1]), $timestampBegin, $timestampEnd),
        ]
        as [$time, $state]
    ) {
        $list[] = [
            'ts' => $time,
            'time' => gmdate('x-m-d\TH:i:sP', $time),
            'offset' => $state[0],
            'isdst' => $state[1],
            'abbr' => $state[2],
        ];
    }
    return $list;
}

/** From a sign, degrees, minutes and perhaps seconds, cut to five decimals above `lowest`. */
#[Internal]
function __coordinate(string $text, int $degreeDigits, int $lowest): float
{
    $size =
        (int) substr($text, 1, $degreeDigits) +
        (int) substr($text, 1 + $degreeDigits, 2) / 60 +
        (int) substr($text, 3 + $degreeDigits) / 3600;
    return floor((($text[0] === '-' ? -$size : $size) - $lowest) * 1e5) / 1e5 + $lowest;
}

function timezone_location_get(DateTimeZone $object): array|false
{
    if ($object->__zone()[0] !== __Zones::RULES) {
        return false;
    }
    $place = __Zones::places()[__zone_spelling($object->__zone()[1])] ?? ['??', '-9000-18000'];
    $cut = strcspn($place[1], '+-', 1) + 1;
    return [
        'country_code' => $place[0],
        'latitude' => __coordinate(substr($place[1], 0, $cut), 2, -90),
        'longitude' => __coordinate(substr($place[1], $cut), 3, -180),
        'comments' => $place[3] ?? '',
    ];
}

function timezone_identifiers_list(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array
{
    $isByCountry = $timezoneGroup === DateTimeZone::PER_COUNTRY;
    if ($isByCountry && strlen($countryCode ?? '') !== 2) {
        throw new ValueError(
            __argument(
                2,
                'must be a two-letter ISO 3166-1 compatible country code ' .
                    'when argument #1 ($timezoneGroup) is DateTimeZone::PER_COUNTRY',
            ),
        );
    }
    $groups = array_flip([
        'Africa',
        'America',
        'Antarctica',
        'Arctic',
        'Asia',
        'Atlantic',
        'Australia',
        'Europe',
        'Indian',
        'Pacific',
        'UTC',
    ]);
    $names = $timezoneGroup === DateTimeZone::ALL_WITH_BC ? __zone_names() : [];
    foreach ($names === [] ? __Zones::places() + ['UTC' => ['??']] : [] as $name => $place) {
        if (
            $isByCountry
                ? $place[0] === strtoupper($countryCode)
                : $timezoneGroup & (1 << $groups[explode('/', $name)[0]])
        ) {
            $names[] = $name;
        }
    }
    sort($names, SORT_STRING | SORT_FLAG_CASE);
    return $names;
}

function timezone_abbreviations_list(): array
{
    $list = [];
    foreach (__ZONE_ABBREVIATIONS as $word => [$offset, $isSummer, $name]) {
        $list[$word]["$offset $isSummer $name"] = ['dst' => $isSummer, 'offset' => $offset, 'timezone_id' => $name];
    }
    foreach (timezone_identifiers_list() as $name) {
        foreach (__Zones::states($name) as [$offset, $isSummer, $word]) {
            if (isset($list[($word = strtolower($word))])) {
                $list[$word]["$offset $isSummer $name"] =
                    ['dst' => $isSummer, 'offset' => $offset, 'timezone_id' => $name];
            }
        };
    }
    foreach (str_split('abcdefghiklmnopqrstuvwxyz') as $letter) {
        $list[$letter] = [['dst' => false, 'offset' => __Zones::military($letter)[0], 'timezone_id' => null]];
    }
    return array_map(array_values(...), $list);
}

function timezone_name_from_abbr(string $abbr, int $utcOffset = -1, int $isDST = -1): string|false
{
    $known = __ZONE_ABBREVIATIONS[strtolower($abbr)] ?? null;
    if ($known !== null) {
        foreach (
            $utcOffset === -1 || $utcOffset === $known[0] || $known[2] === 'UTC'
                ? []
                : timezone_abbreviations_list()[strtolower($abbr)]
            as $entry
        ) {
            if ($entry['offset'] === $utcOffset) {
                return $entry['timezone_id'];
            }
        }
        return $known[2];
    }
    return __ZONES_BY_OFFSET[$isDST][$utcOffset] ?? false;
}

function timezone_version_get(): string
{
    $version = __zone_content('#version');
    return $version === '' ? '0.system' : substr($version, 0, 4) . '.' . (ord($version[-1]) - ord('a') + 1);
}
