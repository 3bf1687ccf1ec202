<?php
declare(strict_types=1);
// Matching limit orders, with a moving average of the trades.
enum Side
{
    case Buy;
    case Sell;
}
final class Order
{
    public function __construct(
        public readonly int $id,
        public readonly Side $side,
        public readonly int $price,
        public int $size,
    ) {}
}
final class Book
{
    private array $bids = [];
    private array $asks = [];
    private array $recent = [];
    public int $volume = 0;
    public function submit(Order $order): void
    {
        if ($order->side === Side::Buy) {
            $this->match($order, $this->asks, $this->bids, 1);
        } else {
            $this->match($order, $this->bids, $this->asks, -1);
        }
    }
    private function match(Order $order, array &$against, array &$own, int $direction): void
    {
        while ($order->size > 0 && $against !== []) {
            $best = $direction > 0 ? min(array_keys($against)) : max(array_keys($against));
            if (($order->price - $best) * $direction < 0) {
                break;
            }
            $resting = $against[$best][0];
            $size = min($order->size, $resting->size);
            $order->size -= $size;
            $resting->size -= $size;
            $this->volume += $size;
            $this->recent[] = $best;
            if (count($this->recent) > 20) {
                array_shift($this->recent);
            }
            if ($resting->size === 0) {
                array_shift($against[$best]);
            }
            if ($against[$best] === []) {
                unset($against[$best]);
            }
        }
        if ($order->size > 0) {
            $own[$order->price][] = $order;
        }
    }
    public function average(): float
    {
        return $this->recent ? array_sum($this->recent) / count($this->recent) : 100.0;
    }
}
mt_srand(12);
$book = new Book();
for ($id = 0; $id < 400000 * (int) ($argv[1] ?? 1); $id++) {
    $book->submit(
        new Order(
            $id,
            mt_rand(0, 1) ? Side::Buy : Side::Sell,
            (int) round(($book->average() + 100) / 2) + mt_rand(-5, 5),
            mt_rand(1, 50),
        ),
    );
}
printf("%d %.2f\n", $book->volume, $book->average());
