<?php
// The engines. `$__state` is the state as C lays it out, and has to be the first property.

namespace Random\Engine;

use Random\CryptoSafeEngine;
use Random\Engine;

#[\StrictProperties]
final class Mt19937 implements Engine
{
    #[\Internal]
    private string $__state;

    public function __construct(?int $seed = null, int $mode = \MT_RAND_MT19937)
    {
        if ($mode === 1) {
            \__raise(\E_DEPRECATED, 'The MT_RAND_PHP variant of Mt19937 is deprecated');
        } elseif ($mode !== \MT_RAND_MT19937) {
            throw new \ValueError(\__argument(2, 'must be either MT_RAND_MT19937 or MT_RAND_PHP'));
        }
        $this->__state = \__twister_state($seed ?? \random_int(0, 0xffffffff), $mode === 1);
    }

    #[\Native('engine_generate')]
    public function generate(): string {}

    public function __serialize(): array
    {
        $words = \__state_words(\substr($this->__state, 0, -8), 4);
        return [[], [...$words, ...\unpack('V2', \substr($this->__state, -8))]];
    }

    public function __unserialize(array $data): void
    {
        $words = \__state_bytes($this, $data, 4, 624, 2);
        [624 => $position, 625 => $mode] = $data[1];
        if ($position < 0 || $position > 624 || ($mode !== 0 && $mode !== 1)) {
            throw \__invalid_serialization($this);
        }
        $this->__state = $words . \pack('V2', $position, $mode);
    }

    public function __debugInfo(): array
    {
        return ['__states' => $this->__serialize()[1]];
    }
}

#[\StrictProperties]
final class PcgOneseq128XslRr64 implements Engine
{
    #[\Internal]
    private string $__state;

    public function __construct(string|int|null $seed = null)
    {
        if (\is_string($seed) && \strlen($seed) !== 16) {
            throw new \ValueError(\__argument(1, 'must be a 16 byte (128 bit) string'));
        }
        $this->__state = \__pcg_state($seed ?? \random_bytes(16));
    }

    #[\Native('engine_generate')]
    public function generate(): string {}

    #[\Native('pcg_jump')]
    public function jump(int $advance): void {}

    public function __serialize(): array
    {
        return [[], \__state_words($this->__state, 8)];
    }

    public function __unserialize(array $data): void
    {
        $this->__state = \__state_bytes($this, $data, 8, 2);
    }

    public function __debugInfo(): array
    {
        return ['__states' => $this->__serialize()[1]];
    }
}

#[\StrictProperties]
final class Xoshiro256StarStar implements Engine
{
    #[\Internal]
    private string $__state;

    public function __construct(string|int|null $seed = null)
    {
        if (\is_string($seed) && \strlen($seed) !== 32) {
            throw new \ValueError(\__argument(1, 'must be a 32 byte (256 bit) string'));
        }
        if ($seed === \str_repeat("\0", 32)) {
            throw new \ValueError(\__argument(1, 'must not consist entirely of NUL bytes'));
        }
        $this->__state = \is_int($seed) ? \__xoshiro_state($seed) : $seed ?? \random_bytes(32);
    }

    #[\Native('engine_generate')]
    public function generate(): string {}

    #[\Native('xoshiro_jump')]
    public function jump(): void {}

    #[\Native('xoshiro_jump_long')]
    public function jumpLong(): void {}

    public function __serialize(): array
    {
        return [[], \__state_words($this->__state, 8)];
    }

    public function __unserialize(array $data): void
    {
        $state = \__state_bytes($this, $data, 8, 4);
        $this->__state = $state !== \str_repeat("\0", 32) ? $state : throw \__invalid_serialization($this);
    }

    public function __debugInfo(): array
    {
        return ['__states' => $this->__serialize()[1]];
    }
}

#[\NotSerializable, \NotCloneable]
final class Secure implements CryptoSafeEngine
{
    #[\Native('engine_generate')]
    public function generate(): string {}
}
