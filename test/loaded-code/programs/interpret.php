<?php
chdir(dirname($argv[1]));
require $argv[1];
