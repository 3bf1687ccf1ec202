// Whole PHP programs as WebAssembly, under Node's WASI.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runFile, runNative, temporaryProject } from '../helpers/index.ts'
import { hasWasmToolchain } from '../helpers/wasm.ts'

const target = 'wasm32'

async function run(source, options = {}) {
  const project = temporaryProject({ ...options.files, 'main.php': source })
  const { stdout, status } = await runFile(project.path('main.php'), { target, ...options })
  return { status, printed: stdout.toString().replaceAll(`${project.root}/`, '') }
}

describe.runIf(hasWasmToolchain)('wasm32', () => {
  test.each(['dev', 'release'])('ints have 64 bits, and long lists are freed, in %s mode', async (mode) => {
    const entry = join(import.meta.dirname, 'wasm/widths.php')
    const { stdout } = await runFile(entry, { target, mode })
    expect(stdout.toString()).toBe(readFileSync(entry.replace(/php$/, 'out'), 'utf8'))
  })

  const endings = `<?php
    function deeper(int $depth): int { return deeper($depth + 1) + 1; }
    register_shutdown_function(fn () => print('|shut down'));
    echo 'start|';
    match ($argv[1]) {
        'exit' => exit(3),
        'throw' => throw new Exception('thrown'),
        'recurse' => deeper(0),
        'allocate' => print(strlen(str_repeat('x', 2 ** 32 + $argc))),
        'loop' => set_time_limit(1),
    };
    while (true);`

  test.each([
    ['dev', 'exit', 3, ''],
    ['dev', 'throw', 255, 'Uncaught Exception: thrown'],
    ['dev', 'recurse', 255, 'Maximum call stack size'],
    ['dev', 'allocate', 255, 'tried to allocate 42949673'],
    ['dev', 'loop', 255, 'Maximum execution time of 1 second exceeded'],
    ['release', 'recurse', 255, 'Maximum call stack size'],
  ])('a %s build ends cleanly: %s', async (mode, how, status, message) => {
    expect(await run(endings, { mode, args: [how] })).toEqual({
      status,
      printed: expect.stringMatching(new RegExp(`^start\\|.*${message}.*\\|shut down$`, 's')),
    })
  })

  test('it has stdin, the working folder, embedded files and zones', async () => {
    const source = `<?php
      file_put_contents('made.txt', fgets(STDIN));
      unlink('note.txt');
      $out = fopen('php://stdout', 'w');
      fwrite($out, file_get_contents(getcwd() . '/made.txt'));
      fclose($out);
      echo file_get_contents(__DIR__ . '/data/kept.txt');
      date_default_timezone_set('Asia/Tokyo');
      echo date(' c', 1 << 33);`
    const files = { 'note.txt': '', 'data/kept.txt': 'embedded' }
    expect(await runNative(source, { target, files, embed: ['data/*'], input: 'typed\nrest' })).toBe(
      'typed\nembedded 2242-03-16T21:56:32+09:00',
    )
  })

  test('opening a URL is an error', async () => {
    const source = "<?php try { fopen('http://localhost/', 'r'); } catch (Error $error) { echo $error->getMessage(); }"
    expect(await runNative(source, { target })).toContain('has no sockets')
  })

  test('the parser jumps out of a syntax error', async () => {
    const source = `<?php
      try { token_get_all('<?php if (', TOKEN_PARSE); } catch (ParseError $error) { echo $error->getMessage(); }
      echo ' ', count(token_get_all('<?php f(1);', TOKEN_PARSE));`
    expect(await runNative(source, { target })).toBe("Unclosed '(' 6")
  })

  test('a dependency gets an error where it reaches what the target lacks', async () => {
    const source = `<?php require 'vendor/acme/tool.php';
      var_dump(function_exists('proc_open'), class_exists('Fiber'), extension_loaded('pcntl'));
      try { branch(); } catch (Error $error) { echo $error->getMessage(); }`
    const files = {
      'composer.json': '{}',
      'vendor/composer/installed.json': '[]',
      'vendor/acme/tool.php': "<?php function branch() { return exec('git branch'); }",
    }
    expect(await runNative(source, { target, files })).toMatch(/^(bool\(false\)\n){3}.*exec\(\).*does not have/)
  })
})

test.each(["exec('ls')", 'new Fiber(fn () => 1)', "fsockopen('localhost', 80)", '`ls`'])(
  'own code cannot use %s on wasm32',
  (use) => expect(run(`<?php ${use};`)).rejects.toThrow('is not available in programs for wasm32'),
)
