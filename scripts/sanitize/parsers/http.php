<?php

// Responses that the http:// wrapper reads.

/** The wrapper tells when it has connected and before it waits, so this process can also be the server. */
function receive(string $response, Closure $request): mixed
{
    $server = stream_socket_server('tcp://127.0.0.1:0');
    $answer = function (int $event) use ($server, $response, &$connection): void {
        if ($event === STREAM_NOTIFY_CONNECT) {
            $connection = stream_socket_accept($server);
            fwrite($connection, $response);
            stream_socket_shutdown($connection, STREAM_SHUT_WR);
        }
    };
    // A damaged Location could name any host.
    $options = ['http' => ['follow_location' => false, 'ignore_errors' => true]];
    $context = stream_context_create($options, ['notification' => $answer]);
    return $request('http://' . stream_socket_get_name($server, false), $context);
}

$responses = [
    "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\nContent-Length: 5\r\n\r\nhello",
    "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 404 Not Found\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nno\r\n0\r\n\r\n",
    "HTTP/1.0 302 Found\nLocation: /next\nNote: one\n\ttwo \nEmpty:\n\nmoved",
];

return [
    'HTTP response' => [
        $responses,
        fn($text) => [
            receive($text, fn($url, $context) => file_get_contents($url, context: $context)),
            receive($text, fn($url, $context) => get_headers($url, true, $context)),
        ],
    ],
];
