<?php
// Simulates particles in a flat buffer, and has zlib checksum and compress that memory in place.

extern "z" {
    function crc32_z(int $start, buffer<Particle> $bytes, int $length): int;
    function compress(buffer<Byte4> $packed, buffer<Length> $packedLength, buffer<Particle> $bytes, int $length): int32;
    function compressBound(int $length): int;
}

extern "m" function cbrt(float $x): float;

packed class Particle { float $height; float $speed; int32 $bounces; bool $resting; }
packed class Byte4 { uint32 $bits; }
packed class Length { int $value; }

const PARTICLE_BYTES = 24;

function fall(buffer<Particle> $particles, float $seconds): void
{
    for ($i = 0, $count = buffer_len($particles); $i < $count; $i++) {
        if ($particles[$i]->resting) {
            continue;
        }
        $particles[$i]->speed -= 9.81 * $seconds;
        $particles[$i]->height += $particles[$i]->speed * $seconds;
        if ($particles[$i]->height < 0) {
            $particles[$i]->height = 0;
            $particles[$i]->speed *= -0.5;
            $particles[$i]->bounces += 1;
            $particles[$i]->resting = $particles[$i]->speed < 0.1;
        }
    }
}

$particles = buffer_new<Particle>(1000);
foreach ($particles as $index => $particle) {
    $particle->height = round(cbrt($index), 2);
}
for ($step = 0; $step < 300; $step++) {
    fall($particles, 0.01);
}

$length = buffer_len($particles) * PARTICLE_BYTES;
$packedLength = buffer_new<Length>(1);
$packedLength[0]->value = compressBound($length);
$packed = buffer_new<Byte4>(intdiv($packedLength[0]->value + 3, 4));
if (compress($packed, $packedLength, $particles, $length) !== 0) {
    throw new RuntimeException('zlib failed');
}

printf("The last particle has bounced %d times\n", $particles[999]->bounces);
printf("%d bytes with checksum %08x compress to %d\n", $length, crc32_z(0, $particles, $length), $packedLength[0]->value);
