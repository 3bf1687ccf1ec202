<?php
// Prints, as JSON, the nanoseconds of processor time for one call of each case on a small input and on a large one.
// Arguments pick cases by name.

function processor_time(): float
{
    $usage = getrusage();
    $seconds = $usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec'];
    return $seconds * 1e9 + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) * 1e3;
}

function time_calls(Closure $case, object $input, int $calls): float
{
    $start = processor_time();
    for ($call = 0; $call < $calls; $call++) {
        $case($input);
    }
    return processor_time() - $start;
}

function time_one_call(Closure $case, object $input): float
{
    for ($calls = 1; time_calls($case, $input, $calls) < 2e6; $calls *= 2) {
    }
    return min(array_map(fn () => time_calls($case, $input, $calls), range(1, 3))) / $calls;
}

function time_cases(array $cases, object $small, object $large): void
{
    $chosen = array_slice($_SERVER['argv'], 1);
    $times = [];
    foreach ($cases as $name => $case) {
        if (!$chosen || in_array($name, $chosen, true)) {
            $times[$name] = [time_one_call($case, $small), time_one_call($case, $large)];
        }
    }
    echo json_encode($times), "\n";
}
