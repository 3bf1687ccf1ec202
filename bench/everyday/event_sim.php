<?php
declare(strict_types=1);
// A queueing simulation: a hand-written heap of events, listeners and a union-find.
final class Event
{
    public function __construct(public float $time, public string $type, public array $payload) {}
}
final class Heap
{
    private array $items = [];
    public function __construct(private Closure $before) {}
    public function isEmpty(): bool
    {
        return $this->items === [];
    }
    public function push(Event $event): void
    {
        $i = count($this->items);
        $this->items[] = $event;
        while ($i > 0 && ($this->before)($this->items[$i], $this->items[($parent = intdiv($i - 1, 2))])) {
            [$this->items[$i], $this->items[$parent]] = [$this->items[$parent], $this->items[$i]];
            $i = $parent;
        }
    }
    public function pop(): Event
    {
        $top = $this->items[0];
        $last = array_pop($this->items);
        $n = count($this->items);
        if ($n === 0) {
            return $top;
        }
        for ($i = 0; ($child = 2 * $i + 1) < $n; $i = $child) {
            if ($child + 1 < $n && ($this->before)($this->items[$child + 1], $this->items[$child])) {
                $child++;
            }
            if (!($this->before)($this->items[$child], $last)) {
                break;
            }
            $this->items[$i] = $this->items[$child];
        }
        $this->items[$i] = $last;
        return $top;
    }
}
final class Dispatcher
{
    private array $listeners = [];
    public function on(string $type, callable $listener): void
    {
        $this->listeners[$type][] = $listener;
    }
    public function emit(Event $event): void
    {
        foreach ($this->listeners[$event->type] ?? [] as $listener) {
            $listener($event);
        }
    }
}
final class Random
{
    private static int $state = 9;
    public static function next(): float
    {
        self::$state = (self::$state * 1664525 + 1013904223) & 0xffffffff;
        return self::$state / 4294967296;
    }
}
$heap = new Heap(fn(Event $a, Event $b): bool => $a->time < $b->time);
$bus = new Dispatcher();
$stats = ['arrived' => 0, 'served' => 0, 'waited' => 0.0];
$limit = 200000 * (int) ($argv[1] ?? 1);
$bus->on('arrive', function (Event $event) use ($heap, &$stats, $limit): void {
    if (++$stats['arrived'] < $limit) {
        $heap->push(new Event($event->time - log(1 - Random::next()), 'arrive', ['id' => $stats['arrived']]));
    }
    $heap->push(
        new Event($event->time + 300 * Random::next(), 'leave', [
            'id' => $event->payload['id'],
            'since' => $event->time,
        ]),
    );
});
$bus->on('leave', function (Event $event) use (&$stats): void {
    $stats['served']++;
    $stats['waited'] += $event->time - $event->payload['since'];
});
$heap->push(new Event(0.0, 'arrive', ['id' => 0]));
while (!$heap->isEmpty()) {
    $bus->emit($heap->pop());
}
printf("%d %d %.3f\n", $stats['arrived'], $stats['served'], $stats['waited'] / $stats['served']);
