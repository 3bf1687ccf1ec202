<?php

declare(strict_types=1);

use LogReport\Report;
use LogReport\Request;

require __DIR__ . '/../vendor/autoload.php';

$log = isset($argv[1]) ? @fopen($argv[1], 'r') : STDIN;
if ($log === false) {
    fwrite(STDERR, "Cannot read $argv[1]\n");
    exit(1);
}

$report = new Report();
while (($line = fgets($log)) !== false) {
    if (trim($line) !== '') {
        $report->add(Request::parse($line));
    }
}
echo json_encode($report, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE), "\n";
