<?php
declare(strict_types=1);
// Requests through a tree of routes and a chain of middleware.
final class Request
{
    public function __construct(
        public readonly string $method,
        public readonly string $path,
        private array $attributes = [],
    ) {}
    public function with(string $name, mixed $value): self
    {
        $copy = clone $this;
        $copy->attributes[$name] = $value;
        return $copy;
    }
    public function get(string $name): mixed
    {
        return $this->attributes[$name] ?? null;
    }
}
final class Response
{
    public function __construct(public int $status, public string $body, public array $headers = []) {}
}
final class Router
{
    private array $tree = [];
    public function add(string $method, string $pattern, callable $handler): void
    {
        $node = &$this->tree;
        foreach (explode('/', trim($pattern, '/')) as $part) {
            $node = &$node[$part[0] === ':' ? '*' : $part];
        }
        $node['@' . $method] = $handler;
    }
    public function __invoke(Request $request): Response
    {
        $node = $this->tree;
        $arguments = [];
        foreach (explode('/', trim($request->path, '/')) as $part) {
            if (isset($node[$part])) {
                $node = $node[$part];
            } elseif (isset($node['*'])) {
                $node = $node['*'];
                $arguments[] = $part;
            } else {
                return new Response(404, 'Not found');
            }
        }
        $handler = $node['@' . $request->method] ?? null;
        return $handler ? $handler($request, ...$arguments) : new Response(405, 'Not allowed');
    }
}
$router = new Router();
foreach (['users', 'posts', 'teams'] as $kind) {
    $router->add(
        'GET',
        "/$kind/:id",
        fn(Request $r, string $id) => new Response(200, "$kind $id for {$r->get('user')}"),
    );
    $router->add(
        'POST',
        "/$kind/:id/notes/:note",
        fn(Request $r, string $id, string $note) => new Response(
            201,
            json_encode(['id' => (int) $id, 'note' => $note]),
        ),
    );
}
$layers = [
    fn(Request $r, callable $next) => $next($r->with('user', 'ann')),
    function (Request $r, callable $next) {
        $response = $next($r);
        $response->headers['Length'] = strlen($response->body);
        return $response;
    },
];
$app = array_reduce($layers, fn($next, $layer) => fn(Request $r) => $layer($r, $next), $router);
$bytes = [];
for ($i = 0; $i < 300000 * (int) ($argv[1] ?? 1); $i++) {
    $response = $app(
        new Request(
            $i % 4 ? 'GET' : 'POST',
            '/' . ['users', 'posts', 'teams', 'other'][($i % 7) % 4] . "/$i" . ($i % 8 ? '' : '/notes/a'),
        ),
    );
    $bytes[$response->status] = ($bytes[$response->status] ?? 0) + $response->headers['Length'];
}
echo json_encode($bytes), "\n";
