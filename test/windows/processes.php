<?php
require __DIR__ . '/check.inc';

if ($argc > 1) {
    echo json_encode([array_slice($argv, 1), getenv('GREETING'), basename(getcwd()), stream_get_contents(STDIN)]);
    if ($argv[1] === 'wait') {
        sleep(60);
    }
    file_put_contents('php://fd/3', 'third');
    exit(7);
}

$words = ['plain', 'two words', '', 'say "hi"', 'back\\', 'a\\"b\\\\', 'größe 日本', '%PATH% & ^', '*'];
$pipe = [['pipe', 'r'], ['pipe', 'w'], 3 => ['pipe', 'w']];
$variables = ['GREETING' => 'héllo'] + getenv();
$child = proc_open([PHP_BINARY, __FILE__, ...$words], $pipe, $pipes, dirname(__DIR__), $variables);
fwrite($pipes[0], "a\r\n\x1ab");
fclose($pipes[0]);
[$read, $none] = [[$pipes[1]], null];
check('select', stream_select($read, $none, $none, 60), 1);
check('child', json_decode(stream_get_contents($pipes[1])), [$words, 'héllo', 'test', "a\r\n\x1ab"]);
check('descriptor 3', stream_get_contents($pipes[3]), 'third');
check('status', proc_close($child), 7);

$child = proc_open([PHP_BINARY, __FILE__, 'wait'], [['null'], ['pipe', 'w']], $pipes);
fread($pipes[1], 1000);
stream_set_blocking($pipes[1], false);
check('running', [fread($pipes[1], 10), proc_get_status($child)['running'], proc_terminate($child)], ['', true, true]);
check('terminated', proc_close($child), 15, 255);

check('exec', [exec('echo one&& echo two&& exit 3', $lines, $status), $lines, $status], ['two', ['one', 'two'], 3]);
check('shell_exec', shell_exec('echo one'), "one\n");
check('missing', WINDOWS && @proc_open(['no-such-program'], [], $pipes), false);
check('escapeshellarg', escapeshellarg('a"%b\\'), '\'a"%b\\\'', '"a  b\\\\"');
check('escapeshellcmd', escapeshellcmd('a&b'), 'a\&b', 'a^&b');
putenv('Mixed_Case=é');
check('getenv', [getenv('Mixed_Case'), getenv('MIXED_CASE')], ['é', false], ['é', 'é']);

$server = stream_socket_server('tcp://127.0.0.1:0');
$address = stream_socket_get_name($server, false);
$client = stream_socket_client("tcp://$address");
$accepted = stream_socket_accept($server);
fwrite($client, "ping\n");
[$read, $written] = [[$accepted, $client], null];
check('socket', [stream_select($read, $written, $none, 10), fgets($accepted)], [1, "ping\n"]);
stream_set_timeout($client, 0, 20_000);
check('time-out', [fgets($client), stream_get_meta_data($client)['timed_out']], [false, true]);
fclose($accepted);
check('hung up', [fread($client, 1), feof($client)], ['', true]);
fclose($server);
check('refused', [@stream_socket_client("tcp://$address", $code), $code], [false, 111], [false, 10061]);
[$left, $right] = stream_socket_pair(WINDOWS ? STREAM_PF_INET : STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
fwrite($left, 'pair');
check('pair', fread($right, 4), 'pair');
