<?php
// Code whose instructions are easy to get wrong. It runs through ../interpret.php.

// The first case starts with a jump table that is not its own.
function switched($name, $number) {
    switch ($name) {
        case match ($number) { 1 => 'x', 2 => 'y', 3 => 'z' }: return 'hit';
        default: return 'miss';
    }
}
function matched($number) {
    return match (true) { match ($number) { 1, 2 => true, 3 => false, default => 0 } => 'hit', default => 'miss' };
}
echo switched('y', 2), ' ', switched('y', 3), ' ', matched(2), ' ', matched(3), ' ', matched(9), "\n";

function jumping($action = static function () { goto end; echo 'skipped'; end: return 'jumped'; }) { return $action(); }
echo jumping(), "\n";

function variables($first, $second) {
    extract(['first' => 'lost', 'third' => 3], flags: EXTR_SKIP);
    extract(prefix: 'my', array: ['fourth' => 4], flags: EXTR_PREFIX_ALL);
    return [compact(...['first', 'third']), compact(var_name: 'my_fourth'), func_get_arg(position: 1)];
}
echo json_encode(variables(1, 2)), "\n";

class Shape { public $sides { get => 3; } }
class Square extends Shape { public $corners { get => 4; } }
echo new Square()->sides, new Square()->corners, "\n";

ini_set('display_errors', '0');
register_shutdown_function(fn() => print error_get_last()['message'] . "\n");
eval('class Computed { public int $size = 1 { get => 2; } }');
