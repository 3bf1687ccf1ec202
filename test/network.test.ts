// When a program gets TLS, and what it says when that or a trust store is missing.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { resolveOptions } from '../src/options.ts'
import { loadProgram } from '../src/program/load.ts'
import { runFile, runNative, temporaryProject } from './helpers/index.ts'

function linksTls(source) {
  const { path } = temporaryProject({ 'main.php': `<?php ${source}` })
  const { builtins } = loadProgram({ entry: path('main.php'), options: resolveOptions() })
  return builtins.classes.some(({ name }) => name === '__Tls')
}

test.each([
  [false, `echo file_get_contents('data.txt');`],
  [false, `echo file_get_contents($argv[1]);`],
  [false, `echo 'https://example.org', file_get_contents(__DIR__ . "/$argv[1]");`],
  [false, `stream_socket_client("tcp://$argv[1]");`],
  [false, `echo openssl_digest('a', 'md5');`],
  [true, `echo file_get_contents("https://$argv[1]/latest");`],
  [true, `function get($url) { return fopen($url, 'r'); } get('http://example.org');`],
  [true, `if (preg_match('#^https?://#', $argv[1])) copy($argv[1], 'saved');`],
  [true, `file_get_contents($argv[1], false, stream_context_create(['http' => ['timeout' => 1]]));`],
  [true, `stream_socket_client($argv[1]);`],
])('TLS is linked (%s) for %s', (expected, source) => {
  expect(linksTls(source)).toBe(expected)
})

test('a URL that nothing foretold stops the program, and names the option that serves it', async () => {
  const source = `<?php
    $url = $argv[1] . stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), false);
    var_dump(@file_get_contents($url));`
  const { path } = temporaryProject({ 'main.php': source })
  const run = async (keep) => (await runFile(path('main.php'), { args: ['https://'], keep })).stdout.toString()
  expect(await run([])).toContain("--keep 'https://'")
  expect(await run(['https://'])).toBe('bool(false)\n')
})

test('with no trust store, the error says so', async () => {
  const server = join(import.meta.dirname, 'fixtures/extensions/http/server.php')
  const source = `<?php
    require '${server}';
    $url = 'https://' . start_server('tls', serve_http(...));
    file_get_contents($url);
    curl_exec($handle = curl_init($url));
    echo curl_error($handle);`
  const env = { SSL_CERT_FILE: '/absent', SSL_CERT_DIR: '/absent', NO_PROXY: '*' }
  expect((await runNative(source, { env })).match(/no trust store.*SSL_CERT_FILE/g)).toHaveLength(2)
})
