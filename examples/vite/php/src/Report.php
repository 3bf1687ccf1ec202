<?php

declare(strict_types=1);

namespace LogReport;

final class Report implements \JsonSerializable
{
    private const int BUSIEST = 5;

    private int $skipped = 0;
    /** @var array<string, int> */
    private array $statuses = [];
    /** @var array<string, array{hits: int, failures: int, bytes: int}> */
    private array $routes = [];

    public function add(?Request $request): void
    {
        if ($request === null) {
            $this->skipped++;
            return;
        }
        $outcome = $request->outcome;
        $this->statuses[$outcome->value] = ($this->statuses[$outcome->value] ?? 0) + 1;
        $totals = $this->routes[$request->route] ?? ['hits' => 0, 'failures' => 0, 'bytes' => 0];
        $totals['hits']++;
        $totals['failures'] += (int) $outcome->isFailure();
        $totals['bytes'] += $request->bytes;
        $this->routes[$request->route] = $totals;
    }

    public function jsonSerialize(): array
    {
        $routes = $this->routes;
        uasort($routes, fn(array $left, array $right): int => $right['hits'] <=> $left['hits']);
        return [
            'requests' => array_sum($this->statuses),
            'skipped' => $this->skipped,
            'statuses' => $this->statuses,
            'routes' => array_slice($routes, 0, self::BUSIEST),
        ];
    }
}
