// Output is sent in batches, and neither its reader nor the program may be able to tell.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { beforeEach, expect, test } from 'vitest'
import { compile } from '../src/index.ts'
import { temporaryProject } from './helpers/index.ts'

const source = `<?php
  extern function _exit(int $status): void;
  // Enough writes for batching to start.
  function burst() { for ($count = 0; $count < 100; $count++) echo '.'; }
  function burst_to($file) { for ($count = 0; $count < 100; $count++) fwrite($file, '.'); }
  function wait_for($path) { while (!file_exists($path)) usleep(1000); }
  function write_until_refused($stream) {
    for ($total = 0; $written = @fwrite($stream, '0123456789'); $total += $written);
    fwrite(STDERR, "noticed $total");
  }
  switch ($argv[1]) {
    case 'compute': burst(); echo getmypid(), "\\n"; for (;;);
    case 'kill': burst(); posix_kill(getmypid(), 9);
    case 'extern': burst(); _exit(0);
    case 'fork': burst(); pcntl_fork() ? pcntl_wait($status) : burst(); break;
    case 'size': $log = fopen('log', 'r'); burst(); echo strlen(fread($log, 999)); burst(); echo filesize('log'); break;
    case 'lines': for ($i = 0; $i < 20000; $i++) echo $argv[2] . str_repeat('x', $i % 300) . "$argv[2]\\n"; break;
    case 'delete': echo 'data'; unlink('main.php'); break;
    case 'write': write_until_refused(STDOUT); break;
    case 'file': burst_to($log = fopen('log', 'w')); posix_kill(getmypid(), 9);
    case 'file-compute': echo getmypid(), "\\n"; burst_to($log = fopen('log', 'w')); for (;;);
    case 'file-full': write_until_refused(fopen('log', 'w')); break;
    case 'mixed':
      for ($round = 0; $round < 3; $round++) {
        burst();
        for ($count = 0; $count < 100; $count++) $round ? fwrite(STDERR, '!') : trigger_error('');
      }
      break;
    case 'ignore':
      for (ignore_user_abort(true); !connection_aborted();) echo "line\\n";
      fwrite(STDERR, 'went on');
  }`
const dots = '.'.repeat(100)
let executable: string

beforeEach(async () => {
  executable ??= (await compile('main.php', { cwd: temporaryProject({ 'main.php': source }).root, mode: 'dev' }))
    .executable
})

function shell(command: string) {
  const project = temporaryProject({ 'main.php': '' })
  const options = { cwd: project.root, encoding: 'utf8', timeout: 20_000, maxBuffer: 2 ** 26 } as const
  return { ...spawnSync('bash', ['-o', 'pipefail', '-c', command, executable], options), path: project.path }
}

test('a batch reaches its reader while the program computes', () => {
  expect(shell(`"$0" compute | { read -r line; kill -9 "\${line##*.}" && echo seen; }`).stdout).toBe('seen\n')
})

test.each(['kill', 'extern'])('a batch is sent before any other effect: %s', (name) => {
  expect(shell(`"$0" ${name}`).stdout).toBe(dots)
})

test('a fork does not repeat a batch, and has batches of its own', () => {
  expect(shell('"$0" fork').stdout).toBe(dots + dots)
})

test('a program that reads its own output finds all of it', () => {
  expect(readFileSync(shell('"$0" size > log').path('log'), 'utf8')).toBe(`${dots}100${dots}203`)
})

test('programs that share a pipe do not tear each other’s lines', () => {
  const lines = shell('{ "$0" lines a & "$0" lines b & "$0" lines c; wait; } | cat').stdout.split('\n')
  expect(lines.filter((line) => /^([abc])x*\1$/.test(line))).toHaveLength(60000)
})

test.runIf(existsSync('/dev/full'))('a failed echo stops the program before its next effect', () => {
  const { status, path } = shell('"$0" delete > /dev/full')
  expect([status, existsSync(path('main.php'))]).toEqual([255, true])
})

test('fwrite() reports a closed pipe, and the program goes on', () => {
  expect(shell('"$0" write | head -c 1')).toMatchObject({ status: 0, stderr: expect.stringMatching(/^noticed/) })
})

test.each([
  ['the file behind stdout', 'write > log'],
  ['a file that the program opened', 'file-full'],
])('fwrite() claims no more than fits in %s', (_, words) => {
  const { stderr, path } = shell(`trap '' XFSZ; ulimit -f 8; "$0" ${words}`)
  expect(stderr).toBe(`noticed ${readFileSync(path('log')).length}`)
})

test('a batch for a file is sent before any other effect', () => {
  expect(readFileSync(shell('"$0" file').path('log'), 'utf8')).toBe(dots)
})

test('a batch reaches its file while the program computes', () => {
  const wait = `until [ "$(cat log)" = ${dots} ]; do sleep 0.01; done`
  expect(shell(`"$0" file-compute | { read -r id; ${wait}; kill -9 "$id" && echo seen; }`).stdout).toBe('seen\n')
})

test('stdout and stderr keep their order', () => {
  const output = shell('"$0" mixed 2>&1 | cat').stdout.replace(/Notice:.*\n/g, '!')
  expect(output).toBe((dots + '!'.repeat(100)).repeat(3))
})

test('a program goes on when its stderr is closed', () => {
  expect(shell('{ "$0" mixed 2>&1 >&3 | head -c 1 > /dev/null; } 3>&1')).toMatchObject({
    status: 0,
    stdout: dots.repeat(3),
  })
})

test('ignore_user_abort() lets a program outlive its reader', () => {
  expect(shell('"$0" ignore | head -c 1').stderr).toBe('went on')
})
