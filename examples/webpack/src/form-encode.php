<?php

// Turns JSON on stdin into a query string with sorted keys.

$fields = json_decode(stream_get_contents(STDIN), true, flags: JSON_THROW_ON_ERROR);
ksort($fields);
echo http_build_query($fields);
