<?php

// Dates, durations and zones.

$dates = [
    '2024-02-29T13:45:10.123+02:00',
    'last day of february 2023 noon',
    'Mon, 15 Aug 2005 15:52:01 Europe/Paris',
    '+1 week 2 days ago 3pm',
    '@1700000000.5',
    '2020W101 10/11/2012 third friday of next month',
];

return [
    'strtotime' => [$dates, fn($text) => strtotime($text, 1700000000)],
    'date' => [['D, d M Y H:i:s e T P', 'o-W N jS z t L u v \Y'], fn($text) => date($text, 1700000000)],
    'date_parse_from_format' => [
        ["Y-m-d H:i:s.u P\n2024-02-29 13:45:10.5 +02:00", "!D, jS M y g A e|+\nMon, 1st Aug 05 3 PM UTC", "U z ?*#\n17 45 ab;"],
        fn($text) => date_parse_from_format(...explode("\n", "$text\n", 2)),
    ],
    'DateInterval' => [['P1Y2M3W4DT5H6M7S', 'P0001-02-03T04:05:06'], fn($text) => new DateInterval($text)->format('%y %m %d %h %i %s')],
    'DatePeriod' => [
        ['R4/2012-07-01T00:00:00Z/P7D', '2012-07-01T00:00:00Z/PT36H/2012-07-09T00:00:00Z'],
        fn($text) => DatePeriod::createFromISO8601String($text),
    ],
    'DateTimeZone' => [
        ['Europe/Paris', 'america/argentina/salta', '+02:30', '-0800', 'GMT+1', 'CEST', 'Etc/GMT-14'],
        fn($text) => new DateTimeZone($text),
    ],
];
