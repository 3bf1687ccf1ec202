<?php

// Prints what getopt() finds in the arguments. Stdin has the short options, and after spaces the long ones.

$wanted = explode(' ', stream_get_contents(STDIN));
echo serialize([getopt(array_shift($wanted), $wanted, $rest), $rest]);
