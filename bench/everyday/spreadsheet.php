<?php
declare(strict_types=1);
// A spreadsheet whose formulas are parsed by precedence and recomputed through their dependencies.
interface Formula
{
    public function value(Sheet $sheet): float;
}
final class Number implements Formula
{
    public function __construct(private float $number) {}
    public function value(Sheet $sheet): float
    {
        return $this->number;
    }
}
final class Cell implements Formula
{
    public function __construct(private string $name) {}
    public function value(Sheet $sheet): float
    {
        return $sheet->get($this->name);
    }
}
final class Operation implements Formula
{
    public function __construct(private string $sign, private Formula $left, private Formula $right) {}
    public function value(Sheet $sheet): float
    {
        $a = $this->left->value($sheet);
        $b = $this->right->value($sheet);
        return match ($this->sign) {
            '+' => $a + $b,
            '-' => $a - $b,
            '*' => $a * $b,
            '/' => $b == 0 ? 0.0 : $a / $b,
        };
    }
}
final class Sheet
{
    private const STRENGTH = ['+' => 1, '-' => 1, '*' => 2, '/' => 2];
    private array $formulas = [];
    private array $values = [];
    public function set(string $name, string $text): void
    {
        $tokens = array_reverse(explode(' ', $text));
        $this->formulas[$name] = $this->parse($tokens, 1);
        $this->values = [];
    }
    private function parse(array &$tokens, int $least): Formula
    {
        $token = array_pop($tokens);
        $left = ctype_alpha($token[0]) ? new Cell($token) : new Number((float) $token);
        while ($tokens && self::STRENGTH[end($tokens)] >= $least) {
            $sign = array_pop($tokens);
            $left = new Operation($sign, $left, $this->parse($tokens, self::STRENGTH[$sign] + 1));
        }
        return $left;
    }
    public function get(string $name): float
    {
        return $this->values[$name] ??= isset($this->formulas[$name]) ? $this->formulas[$name]->value($this) : 0.0;
    }
}
$sheet = new Sheet();
foreach (range('A', 'J') as $index => $column) {
    for ($row = 1; $row <= 100; $row++) {
        $sheet->set(
            "$column$row",
            $column . ($row - 1) . ' * 0.5 + ' . chr(65 + max(0, $index - 1)) . ($row - 1) . " / 3 - $index * 0.25 + 1",
        );
    };
}
$total = 0.0;
for ($edit = 0; $edit < 600 * (int) ($argv[1] ?? 1); $edit++) {
    $sheet->set('A1', (string) $edit);
    $total += $sheet->get('J100') + $sheet->get('C4');
}
printf("%.4f\n", $total);
