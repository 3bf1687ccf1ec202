<?php

// What FILTER_THROW_ON_FAILURE throws.

namespace Filter;

class FilterException extends \Exception {}

class FilterFailedException extends FilterException {}
