<?php
// The present.

function time(): int
{
    return intdiv(__microseconds(), 1000000);
}
