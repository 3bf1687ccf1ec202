<?php
// A decimal number that operators work on.
// phpcs:disable PSR1.Files.SideEffects -- a readonly class is misread

namespace BcMath;

use Exception;
use Leaf;
use Native;
use RoundingMode;

#[Native('bcmath_number_native'), \Overloads('casts', 'comparison', 'operators'), \StrictProperties, Inert]
final readonly class Number implements \Stringable
{
    public string $value;
    public int $scale;

    #[Native]
    public function __construct(string|int $num) {}

    #[Native, Leaf]
    public function add(Number|string|int $num, ?int $scale = null): Number {}

    #[Native, Leaf]
    public function sub(Number|string|int $num, ?int $scale = null): Number {}

    #[Native, Leaf]
    public function mul(Number|string|int $num, ?int $scale = null): Number {}

    #[Native, Leaf]
    public function div(Number|string|int $num, ?int $scale = null): Number {}

    #[Native, Leaf]
    public function mod(Number|string|int $num, ?int $scale = null): Number {}

    public function divmod(Number|string|int $num, ?int $scale = null): array
    {
        return [$this->div($num, 0), $this->mod($num, $scale)];
    }

    #[Native, Leaf]
    public function powmod(Number|string|int $exponent, Number|string|int $modulus, ?int $scale = null): Number {}

    #[Native, Leaf]
    public function pow(Number|string|int $exponent, ?int $scale = null): Number {}

    #[Native, Leaf]
    public function sqrt(?int $scale = null): Number {}

    public function floor(): Number
    {
        return $this->round(0, RoundingMode::NegativeInfinity);
    }

    public function ceil(): Number
    {
        return $this->round(0, RoundingMode::PositiveInfinity);
    }

    #[Native, Leaf]
    public function round(int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): Number {}

    #[Native, Leaf]
    public function compare(Number|string|int $num, ?int $scale = null): int {}

    public function __toString(): string
    {
        return $this->value;
    }

    public function __serialize(): array
    {
        return ['value' => $this->value];
    }

    public function __unserialize(array $data): void
    {
        $value = $data['value'] ?? '';
        if (!\is_string($value) || $value === '' || !\__start_number($this, $value)) {
            throw new Exception('Invalid serialization data for BcMath\Number object');
        }
    }
}
