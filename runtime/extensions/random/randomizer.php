<?php
// Random values of every sort, from any engine.

namespace Random;

interface Engine
{
    public function generate(): string;
}

interface CryptoSafeEngine extends Engine
{
}

#[\StrictProperties]
class RandomError extends \Error
{
}

#[\StrictProperties]
class BrokenRandomEngineError extends RandomError
{
}

#[\StrictProperties]
class RandomException extends \Exception
{
}

enum IntervalBoundary
{
    case ClosedOpen;
    case ClosedClosed;
    case OpenClosed;
    case OpenOpen;
}

#[\NotCloneable, \Uses(RandomException::class, BrokenRandomEngineError::class), \StrictProperties]
final class Randomizer
{
    public readonly Engine $engine;

    public function __construct(?Engine $engine = null)
    {
        $this->engine = $engine ?? new Engine\Secure();
    }

    #[\Native('randomizer_next_int')]
    public function nextInt(): int {}

    #[\Native('randomizer_next_float')]
    public function nextFloat(): float {}

    public function getFloat(float $min, float $max, IntervalBoundary $boundary = IntervalBoundary::ClosedOpen): float
    {
        if (!\is_finite($min) || !\is_finite($max)) {
            throw new \ValueError(\__argument(\is_finite($min) ? 2 : 1, 'must be finite'));
        }
        $isClosed = $boundary === IntervalBoundary::ClosedClosed;
        if ($isClosed ? $max < $min : $max <= $min) {
            $relation = $isClosed ? 'greater than or equal to' : 'greater than';
            throw new \ValueError(\__argument(2, "must be $relation argument #1 (\$min)"));
        }
        $hasMin = $isClosed || $boundary === IntervalBoundary::ClosedOpen;
        $number = $this->__between($min, $max, $hasMin, $isClosed || $boundary === IntervalBoundary::OpenClosed);
        return !\is_nan($number) ? $number : throw new \ValueError(
            'The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)',
        );
    }

    #[\Internal, \Native('randomizer_float_between')]
    private function __between(float $min, float $max, bool $hasMin, bool $hasMax): float {}

    #[\Native('randomizer_int')]
    public function getInt(int $min, int $max): int {}

    #[\Native('randomizer_bytes')]
    public function getBytes(int $length): string {}

    #[\Native('randomizer_bytes_from')]
    public function getBytesFromString(string $string, int $length): string {}

    #[\Native('randomizer_shuffle')]
    public function shuffleArray(array $array): array {}

    public function shuffleBytes(string $bytes): string
    {
        return \implode($this->shuffleArray(\str_split($bytes)));
    }

    #[\Native('randomizer_keys')]
    public function pickArrayKeys(array $array, int $num): array {}

    public function __serialize(): array
    {
        return [['engine' => $this->engine]];
    }

    public function __unserialize(array $data): void
    {
        $engine = \count($data) === 1 && \is_array($data[0] ?? null) ? $data[0]['engine'] ?? null : null;
        $this->engine = $engine instanceof Engine ? $engine : throw \__invalid_serialization($this);
    }
}
