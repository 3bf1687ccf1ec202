// How a compiled program meets the system: its streams, status, arguments, stack and carried files.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { compile } from '../src/index.ts'
import { printedBy } from './helpers/cli.ts'
import { runFile, runNative, temporaryProject } from './helpers/index.ts'

async function run(source: string, env: Record<string, string> = {}) {
  const project = temporaryProject({ 'main.php': source })
  const { stdout, stderr, status } = await runFile(project.path('main.php'), { env })
  return { stdout: stdout.toString(), stderr: stderr.toString().replaceAll(`${project.root}/`, ''), status }
}

describe('errors', () => {
  test('go to stderr unless asked otherwise, and an uncaught one ends with 255', async () => {
    const source = '<?php echo "data"; echo $argv[9]; throw new Exception("stop");'
    expect(await run(source, { PHP_NATIVE_DISPLAY_ERRORS: '' })).toEqual({
      stdout: 'data',
      stderr:
        'Warning: Undefined array key 9 in main.php on line 1\n' +
        'Fatal error: Uncaught Exception: stop in main.php:1\nStack trace:\n#0 {main}\n  thrown in main.php on line 1\n',
      status: 255,
    })
  })

  test('exit keeps its status and the buffered output, and skips finally', async () => {
    const source = '<?php ob_start(); echo "kept"; try { exit(7); } finally { echo "never"; }'
    expect(await run(source)).toEqual({ stdout: 'kept', stderr: '', status: 7 })
  })
})

describe('the stack', () => {
  test('holds 500,000 calls', async () => {
    const source = '<?php function depth($n) { return $n ? 1 + depth($n - 1) : 0; } echo depth(500000);'
    expect(await runNative(source)).toBe('500000')
  })

  test('ends endless recursion with a message, after which shutdown functions run', async () => {
    const { stdout, status } = await run(
      '<?php register_shutdown_function(fn() => print "done"); function again($n) { return again($n) + 1; } again(1);',
    )
    expect(stdout).toMatch(/Maximum call stack size.*done$/s)
    expect(status).toBe(255)
  })
})

describe('at its limits, a program', () => {
  const source = `<?php
    class Node { public $next; }
    class Undying { function __destruct() { new Undying; } }
    function mapped() { return array_map('mapped', [1]); }
    function nested() { for ($array = [], $depth = 0; $depth < 1e6; $depth++) $array = [$array]; return $array; }
    function chain($length) {
      for ($head = null; $length--; $head = $node) { $node = new Node; $node->next = $head; }
      return $head;
    }
    echo 'start ';
    // A fiber's stack fills sooner than the main one.
    new Fiber(match ($argv[1]) {
      'builtin' => 'mapped',
      'destructor' => function () { new Undying; },
      'compare' => fn() => print nested() == nested(),
      'serialize' => fn() => print serialize(chain(1000000)),
      'export' => fn() => print_r(nested(), true),
      'allocate' => fn() => chain(-1),
      'print' => function () { for (;;) echo "line\\n"; },
      'free' => function () { nested(); chain(1000000); },
      'cycles' => function () {
        for ($count = 0; $count < 1e6; $count++) { $node = new Node; $node->next = [$node]; }
        echo memory_get_peak_usage() < 16e6 ? 'flat ' : 'growing ';
      },
    })->start();
    echo 'end';`

  async function shell(command: string) {
    const { root } = temporaryProject({ 'main.php': source })
    const { executable } = await compile('main.php', { cwd: root, mode: 'dev', heapSize: 2 ** 28 })
    return spawnSync('bash', ['-o', 'pipefail', '-c', command, executable], { encoding: 'utf8' })
  }

  test.each([
    ['builtin', 'Maximum call stack size'],
    ['destructor', 'Maximum call stack size'],
    ['compare', 'Maximum call stack size'],
    ['serialize', 'Maximum call stack size'],
    ['export', 'Allowed memory size of 268435456 bytes exhausted'],
    ['allocate', 'Allowed memory size of 268435456 bytes exhausted'],
  ])('ends with a message and its output: %s', async (name, message) => {
    const expected = { status: 255, stdout: 'start ', stderr: expect.stringContaining(message) }
    expect(await shell(`"$0" ${name}`)).toMatchObject(expected)
  })

  test.runIf(process.platform === 'linux')('says so when the system has no more memory', async () => {
    const expected = { status: 255, stderr: expect.stringContaining('Out of memory') }
    expect(await shell('ulimit -v 250000; "$0" allocate')).toMatchObject(expected)
  })

  test('frees a million levels, and cyclic garbage as it goes', async () => {
    expect(await shell('"$0" free && "$0" cycles')).toMatchObject({ status: 0, stdout: 'start endstart flat end' })
  })

  test('stops when its pipe is closed', async () => {
    expect(await shell('"$0" print | head -1')).toMatchObject({ status: 255, stdout: 'start line\n' })
  })

  test.runIf(existsSync('/dev/full'))('stops when the disk is full', async () => {
    expect(await shell('"$0" print > /dev/full')).toMatchObject({ status: 255 })
  })
})

test('output reaches a pipe before the program sleeps', async () => {
  const { root } = temporaryProject({ 'main.php': '<?php echo getmypid(), "\\n"; sleep(600);' })
  const { executable } = await compile('main.php', { cwd: root, mode: 'dev' })
  expect(
    execFileSync('sh', ['-c', '"$0" | { read -r id; kill $id && echo seen; }', executable], { timeout: 20_000 }),
  ).toEqual(Buffer.from('seen\n'))
})

test('output keeps its order with stderr, and reaches a pipe before the program waits for input', async () => {
  const { root } = temporaryProject({ 'main.php': '<?php echo 1; fwrite(STDERR, "2"); echo 3; echo fgets(STDIN);' })
  const { executable } = await compile('main.php', { cwd: root, mode: 'dev' })
  const subprocess = execa('sh', ['-c', '"$0" 2>&1', executable], { all: true })
  await expect.poll(printedBy(subprocess)).toBe('123')
  subprocess.stdin.end('4')
  expect((await subprocess).stdout).toBe('1234')
})

test('output keeps its order with that of a child process', async () => {
  const source = `<?php echo 1; proc_close(proc_open(['printf', '2'], [], $pipes)); fwrite(STDOUT, '3'); echo 4;`
  expect(await runNative(source)).toBe('1234')
})

test('getopt stops at the first word that is no option', async () => {
  const source = `<?php echo json_encode([getopt('vo:x', ['level:', 'dry'], $rest), $rest]);`
  const args = ['-vv', '-ofile', '--level', '3', '--dry', 'rest', '-x']
  expect(await runNative(source, { args })).toBe('[{"v":[false,false],"o":"file","level":"3","dry":false},6]')
})

test('embedded files are read, listed and found where the disk has nothing', async () => {
  const source = `<?php $folder = __DIR__ . '/data';
    echo json_encode([file("$folder/a.txt"), scandir($folder), is_dir($folder), count(glob("$folder/*.txt"))]);`
  const options = { files: { 'data/a.txt': 'x\ny' }, embed: ['data/*'], env: { PHP_NATIVE_ROOT: '/no/such/folder' } }
  expect(await runNative(source, options)).toBe('[["x\\n","y"],[".","..","a.txt"],true,1]')
})
