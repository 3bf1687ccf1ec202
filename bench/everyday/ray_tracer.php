<?php
declare(strict_types=1);
// Immutable vectors and an interface of shapes.
final class Vec
{
    public function __construct(public readonly float $x, public readonly float $y, public readonly float $z) {}
    public function add(Vec $o): Vec
    {
        return new Vec($this->x + $o->x, $this->y + $o->y, $this->z + $o->z);
    }
    public function sub(Vec $o): Vec
    {
        return new Vec($this->x - $o->x, $this->y - $o->y, $this->z - $o->z);
    }
    public function scale(float $k): Vec
    {
        return new Vec($this->x * $k, $this->y * $k, $this->z * $k);
    }
    public function dot(Vec $o): float
    {
        return $this->x * $o->x + $this->y * $o->y + $this->z * $o->z;
    }
    public function unit(): Vec
    {
        return $this->scale(1 / sqrt($this->dot($this)));
    }
}
final class Ray
{
    public function __construct(public Vec $origin, public Vec $direction) {}
    public function at(float $t): Vec
    {
        return $this->origin->add($this->direction->scale($t));
    }
}
interface Shape
{
    public function hit(Ray $ray): ?float;
    public function normal(Vec $point): Vec;
}
class Sphere implements Shape
{
    public function __construct(private Vec $centre, private float $radius) {}
    public function hit(Ray $ray): ?float
    {
        $offset = $ray->origin->sub($this->centre);
        $b = $offset->dot($ray->direction);
        $d = $b * $b - $offset->dot($offset) + $this->radius ** 2;
        if ($d < 0) {
            return null;
        }
        $t = -$b - sqrt($d);
        return $t > 1e-4 ? $t : null;
    }
    public function normal(Vec $point): Vec
    {
        return $point->sub($this->centre)->unit();
    }
}
class Floor implements Shape
{
    public function hit(Ray $ray): ?float
    {
        return $ray->direction->y < 0 ? (-1 - $ray->origin->y) / $ray->direction->y : null;
    }
    public function normal(Vec $point): Vec
    {
        return new Vec(0, 1, 0);
    }
}
function trace(array $shapes, Ray $ray, int $depth): float
{
    $nearest = INF;
    $found = null;
    foreach ($shapes as $shape) {
        $t = $shape->hit($ray);
        if ($t !== null && $t < $nearest) {
            $nearest = $t;
            $found = $shape;
        }
    }
    if ($found === null) {
        return 0.2;
    }
    $point = $ray->at($nearest);
    $normal = $found->normal($point);
    $light = max(0.0, $normal->dot((new Vec(1, 2, -1))->unit()));
    if ($depth === 0) {
        return $light;
    }
    $bounce = $ray->direction->sub($normal->scale(2 * $ray->direction->dot($normal)));
    return 0.7 * $light + 0.3 * trace($shapes, new Ray($point, $bounce), $depth - 1);
}
$shapes = [new Floor()];
for ($i = 0; $i < 8; $i++) {
    $shapes[] = new Sphere(new Vec($i - 3.5, sin($i) / 2, 5 + ($i % 3)), 0.6);
}
$total = 0;
$height = 300 * (int) ($argv[1] ?? 1);
for ($y = 0; $y < $height; $y++) {
    for ($x = 0; $x < 400; $x++) {
        $total += (int) round(
            255 *
                trace($shapes, new Ray(new Vec(0, 0, 0), (new Vec($x / 400 - 0.5, 0.5 - $y / $height, 1))->unit()), 3),
        );
    }
}
echo $total, "\n";
