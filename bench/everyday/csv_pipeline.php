<?php
declare(strict_types=1);
// CSV lines to value objects through generators, with validation, money and a report.
enum Kind: string
{
    case Debit = 'D';
    case Credit = 'C';
    public function sign(): int
    {
        return match ($this) {
            self::Debit => -1,
            self::Credit => 1,
        };
    }
}
final readonly class Money
{
    public function __construct(public int $cents, public string $currency = 'EUR') {}
    public static function parse(string $text): self
    {
        if (!is_numeric($text)) {
            throw new InvalidArgumentException("Bad amount: $text");
        }
        return new self((int) round((float) $text * 100));
    }
    public function plus(self $other): self
    {
        if ($other->currency !== $this->currency) {
            throw new LogicException('currency');
        }
        return new self($this->cents + $other->cents, $this->currency);
    }
    public function times(int $n): self
    {
        return new self(cents: $this->cents * $n, currency: $this->currency);
    }
    public function __toString(): string
    {
        return sprintf(
            '%s%d.%02d %s',
            $this->cents < 0 ? '-' : '',
            intdiv(abs($this->cents), 100),
            abs($this->cents) % 100,
            $this->currency,
        );
    }
}
final readonly class Entry
{
    public function __construct(
        public string $date,
        public string $account,
        public Kind $kind,
        public Money $amount,
        public string $memo,
    ) {}
}
function lines(int $count): Generator
{
    for ($i = 0; $i < $count; $i++) {
        yield implode(';', [
            sprintf('2026-%02d-%02d', ($i % 12) + 1, ($i % 28) + 1),
            'acc-' . ($i * 7) % 200,
            $i % 3 ? 'C' : 'D',
            $i % 97 ? ($i % 5000) / 100 : 'n/a',
            " Payment  number $i ",
        ]);
    }
}
function entries(iterable $lines, array &$errors): Generator
{
    $header = ['date', 'account', 'kind', 'amount', 'memo'];
    foreach ($lines as $number => $line) {
        $row = array_combine($header, array_map('trim', explode(';', $line)));
        try {
            yield new Entry(
                date: $row['date'],
                account: strtoupper($row['account']),
                kind: Kind::from($row['kind']),
                amount: Money::parse($row['amount']),
                memo: str_replace('  ', ' ', $row['memo']),
            );
        } catch (InvalidArgumentException $error) {
            $errors[] = "line $number: {$error->getMessage()}";
        }
    }
}
$errors = [];
$totals = [];
foreach (entries(lines(200000 * (int) ($argv[1] ?? 1)), $errors) as $entry) {
    $month = substr($entry->date, 0, 7);
    $totals[$entry->account][$month] = ($totals[$entry->account][$month] ?? new Money(0))->plus(
        $entry->amount->times($entry->kind->sign()),
    );
}
ksort($totals);
$report = '';
foreach ($totals as $account => $months) {
    foreach ($months as $month => $total) {
        $report .= str_pad($account, 10) . " $month $total\n";
    }
}
echo count($errors), ' ', md5($report), "\n";
