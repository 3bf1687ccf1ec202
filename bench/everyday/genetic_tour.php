<?php
declare(strict_types=1);
// A genetic search for a short tour among cities.
final class City
{
    public function __construct(public readonly float $x, public readonly float $y) {}
    public function to(City $other): float
    {
        return sqrt(($this->x - $other->x) ** 2 + ($this->y - $other->y) ** 2);
    }
}
final class Tour
{
    public readonly float $length;
    public function __construct(public readonly array $order, array $cities)
    {
        $length = 0.0;
        $previous = $cities[$order[count($order) - 1]];
        foreach ($order as $index) {
            $length += $previous->to($cities[$index]);
            $previous = $cities[$index];
        }
        $this->length = $length;
    }
    public function cross(Tour $other, array $cities): Tour
    {
        $child = array_slice($this->order, mt_rand(0, 20), mt_rand(5, 25));
        $taken = array_flip($child);
        foreach ($other->order as $index) {
            if (!isset($taken[$index])) {
                $child[] = $index;
            }
        }
        if (mt_rand(0, 3) === 0) {
            $a = mt_rand(0, 49);
            $b = mt_rand(0, 49);
            [$child[$a], $child[$b]] = [$child[$b], $child[$a]];
        }
        return new Tour($child, $cities);
    }
}
mt_srand(17);
$cities = [];
$tours = [];
for ($i = 0; $i < 50; $i++) {
    $cities[] = new City(mt_rand(0, 1000) / 10, mt_rand(0, 1000) / 10);
}
for ($i = 0; $i < 100; $i++) {
    $order = range(0, 49);
    shuffle($order);
    $tours[] = new Tour($order, $cities);
}
for ($generation = 0; $generation < 600 * (int) ($argv[1] ?? 1); $generation++) {
    usort($tours, fn(Tour $a, Tour $b): int => $a->length <=> $b->length);
    $tours = array_slice($tours, 0, 30);
    while (count($tours) < 100) {
        $tours[] = $tours[mt_rand(0, 29)]->cross($tours[mt_rand(0, 29)], $cities);
    }
}
printf("%.3f\n", $tours[0]->length);
