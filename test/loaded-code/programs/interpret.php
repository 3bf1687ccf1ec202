<?php
array_shift($argv);
$argc--;
chdir(dirname($argv[0]));
require $argv[0];
