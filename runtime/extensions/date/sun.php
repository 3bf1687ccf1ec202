<?php
// When the sun rises and sets, from the elements of the earth's orbit. Angles are in degrees.

#[Deprecated(since: '8.4', message: 'as date_sunrise() and date_sunset() were deprecated in 8.1')]
const SUNFUNCS_RET_TIMESTAMP = 0;

#[Deprecated(since: '8.4', message: 'as date_sunrise() and date_sunset() were deprecated in 8.1')]
const SUNFUNCS_RET_STRING = 1;

#[Deprecated(since: '8.4', message: 'as date_sunrise() and date_sunset() were deprecated in 8.1')]
const SUNFUNCS_RET_DOUBLE = 2;

/** The sun's course over one place on one day. */
#[Internal]
final class __SolarDay
{
    /** The start of the local date, taken as a date in UTC. */
    public int $midnight;
    /** In hours after that. */
    public float $transit;
    private float $declination;
    private float $distance;

    public function __construct(int $timestamp, private float $latitude, float $longitude)
    {
        $local = $timestamp + (int) date('Z', $timestamp);
        $this->midnight = $local - ($local % 86400 + 86400) % 86400;
        $day = ($this->midnight - 946728000) / 86400 + 2 - $longitude / 360;
        $anomaly = self::turn(356.0470 + 0.9856002585 * $day);
        $perihelion = 282.9404 + 4.70935E-5 * $day;
        $eccentricity = 0.016709 - 1.151E-9 * $day;
        $mean = deg2rad($anomaly);
        $eccentric = $mean + $eccentricity * sin($mean) * (1 + $eccentricity * cos($mean));
        [$x, $y] = [cos($eccentric) - $eccentricity, sqrt(1 - $eccentricity ** 2) * sin($eccentric)];
        $this->distance = hypot($x, $y);
        $ecliptic = atan2($y, $x) + deg2rad($perihelion);
        $obliquity = deg2rad(23.4393 - 3.563E-7 * $day);
        $ascension = rad2deg(atan2(sin($ecliptic) * cos($obliquity), cos($ecliptic)));
        $this->declination = asin(sin($ecliptic) * sin($obliquity));
        $siderealTime = self::turn($anomaly + $perihelion + $longitude);
        $this->transit = 12 - (self::turn($siderealTime - $ascension + 180) - 180) / 15;
    }

    /** The hours at which it passes an altitude, upwards and downwards, or whether it stays above. */
    public function crossings(float $altitude, bool $ofUpperEdge): array|bool
    {
        $altitude = deg2rad($altitude - ($ofUpperEdge ? 0.2666 / $this->distance : 0));
        $latitude = deg2rad($this->latitude);
        $height = sin($altitude) - sin($latitude) * sin($this->declination);
        $cosine = fdiv($height, cos($latitude) * cos($this->declination));
        $half = rad2deg(acos($cosine)) / 15;
        return abs($cosine) < 1 ? [$this->transit - $half, $this->transit + $half] : $cosine < 0;
    }

    public function timestamp(float $hours): int
    {
        return (int) ($this->midnight + $hours * 3600);
    }

    private static function turn(float $angle): float
    {
        return $angle - 360 * floor($angle / 360);
    }
}

function date_sun_info(int $timestamp, float $latitude, float $longitude): array
{
    if (!is_finite($latitude) || !is_finite($longitude)) {
        throw new ValueError(__argument(is_finite($latitude) ? 3 : 2, 'must be finite'));
    }
    $day = new __SolarDay($timestamp, $latitude, $longitude);
    $times = function (string $first, string $second, float $altitude, bool $ofUpperEdge) use ($day): array {
        $hours = $day->crossings($altitude, $ofUpperEdge);
        return is_bool($hours)
            ? [$first => $hours, $second => $hours]
            : [$first => $day->timestamp($hours[0]), $second => $day->timestamp($hours[1])];
    };
    $info = $times('sunrise', 'sunset', -35 / 60, true) + ['transit' => $day->timestamp($day->transit)];
    foreach (['civil' => -6, 'nautical' => -12, 'astronomical' => -18] as $kind => $altitude) {
        $info += $times("{$kind}_twilight_begin", "{$kind}_twilight_end", $altitude, false);
    }
    return $info;
}

// The default format is SUNFUNCS_RET_STRING, but reading that constant raises a deprecation.
#[Deprecated(since: '8.1', message: 'use date_sun_info() instead')]
function date_sunrise(
    int $timestamp,
    int $returnFormat = 1,
    ?float $latitude = null,
    ?float $longitude = null,
    ?float $zenith = null,
    ?float $utcOffset = null,
): string|int|float|false {
    return __sun_event('sunrise', $timestamp, $returnFormat, $latitude, $longitude, $zenith, $utcOffset);
}

#[Deprecated(since: '8.1', message: 'use date_sun_info() instead')]
function date_sunset(
    int $timestamp,
    int $returnFormat = 1,
    ?float $latitude = null,
    ?float $longitude = null,
    ?float $zenith = null,
    ?float $utcOffset = null,
): string|int|float|false {
    return __sun_event('sunset', $timestamp, $returnFormat, $latitude, $longitude, $zenith, $utcOffset);
}

#[Internal]
function __sun_event(
    string $event,
    int $timestamp,
    int $format,
    ?float $latitude,
    ?float $longitude,
    ?float $zenith,
    ?float $offset,
): string|int|float|false {
    if ($format < 0 || $format > 2) {
        throw new ValueError(
            __argument(2, 'must be one of SUNFUNCS_RET_TIMESTAMP, SUNFUNCS_RET_STRING, or SUNFUNCS_RET_DOUBLE'),
        );
    }
    $latitude ??= (float) ini_get('date.default_latitude');
    $day = new __SolarDay($timestamp, $latitude, $longitude ?? (float) ini_get('date.default_longitude'));
    $crossings = $day->crossings(90 - ($zenith ?? (float) ini_get("date.{$event}_zenith")), true);
    if (is_bool($crossings)) {
        return false;
    }
    $hours = $crossings[$event === 'sunrise' ? 0 : 1];
    if ($format === 0) {
        return $day->timestamp($hours);
    }
    // PHP takes the zone's offset at the epoch, in whole hours.
    $hours += $offset ?? intdiv((int) date('Z', 0), 3600);
    $hours -= floor($hours / 24) * 24;
    if (!($hours >= 0 && $hours <= 24)) {
        return false;
    }
    return $format === 1 ? sprintf('%02d:%02d', (int) $hours, (int) (60 * fmod($hours, 1))) : $hours;
}
