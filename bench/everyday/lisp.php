<?php
// A Lisp on nested arrays, with closures as primitives and chained environments.
class Env
{
    public function __construct(public array $vars = [], public ?Env $outer = null) {}
    public function get(string $name)
    {
        for ($env = $this; $env; $env = $env->outer) {
            if (array_key_exists($name, $env->vars)) {
                return $env->vars[$name];
            }
        }
        throw new Exception("Unbound $name");
    }
}
function read(array &$tokens)
{
    $token = array_shift($tokens);
    if ($token !== '(') {
        return is_numeric($token) ? (int) $token : $token;
    }
    $list = [];
    while ($tokens[0] !== ')') {
        $list[] = read($tokens);
    }
    array_shift($tokens);
    return $list;
}
function evaluate($form, Env $env)
{
    if (is_string($form)) {
        return $env->get($form);
    }
    if (!is_array($form)) {
        return $form;
    }
    switch ($form[0]) {
        case 'if':
            return evaluate(evaluate($form[1], $env) ? $form[2] : $form[3], $env);
        case 'define':
            return $env->vars[$form[1]] = evaluate($form[2], $env);
        case 'lambda':
            return fn(...$args) => evaluate($form[2], new Env(array_combine($form[1], $args), $env));
    }
    $args = [];
    foreach (array_slice($form, 1) as $argument) {
        $args[] = evaluate($argument, $env);
    }
    return evaluate($form[0], $env)(...$args);
}
$global = new Env(['+' => fn($a, $b) => $a + $b, '-' => fn($a, $b) => $a - $b, '<' => fn($a, $b) => $a < $b]);
preg_match_all(
    '/[()]|[^\s()]+/',
    '(define fib (lambda (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))) (fib 22)',
    $found,
);
for ($round = 0; $round < 4 * (int) ($argv[1] ?? 1); $round++) {
    $tokens = $found[0];
    while ($tokens) {
        $result = evaluate(read($tokens), $global);
    }
}
echo $result, "\n";
