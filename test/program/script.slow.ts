import { renameSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { runNative, temporaryProject } from '../helpers/index.ts'
import { ship } from './ship.ts'

const guards = [
  `realpath($argv[0]) === __FILE__`,
  `basename($argv[0]) === basename(__FILE__)`,
  `basename($_SERVER['argv'][0]) === 'main.php'`,
  `realpath($_SERVER['SCRIPT_FILENAME']) === realpath(__FILE__)`,
  `realpath($_SERVER['SCRIPT_NAME']) === __FILE__`,
  `str_ends_with(__FILE__, $_SERVER['PHP_SELF'])`,
  `dirname(realpath($argv[0])) === __DIR__`,
  `get_included_files() === [__FILE__]`,
  `!debug_backtrace()`,
  `getmyinode() === fileinode(__FILE__)`,
  `fileinode($argv[0]) === fileinode(__FILE__) && is_file($argv[0])`,
]
const printGuards = `echo ${guards.map((guard) => `(int) (${guard})`).join(', ')};`
const allHold = '1'.repeat(guards.length)

test('the guards of a main script hold however it is started, and in no other file', async () => {
  const files = {
    'main.php': `<?php ${printGuards} require __DIR__ . '/other.php';`,
    'other.php': `<?php ${printGuards}`,
  }
  const expected = `${allHold}00100010000`
  expect(await runNative(files['main.php'], { files })).toBe(expected)
  const { folder, tool, run } = await ship(temporaryProject(files))
  expect(await run()).toBe(expected)
  symlinkSync(tool, folder.path('link'))
  expect(await run([], { cwd: folder.root }, './link')).toBe(expected)
  renameSync(tool, folder.path('bin/renamed'))
  expect(await run([], { env: { PATH: folder.path('bin') } }, 'renamed')).toBe(expected)
})

test('a program that never asks for its own file keeps the name of the command', async () => {
  const { run } = await ship(temporaryProject({ 'main.php': '<?php echo "usage: ", basename($argv[0]);' }))
  expect(await run()).toBe('usage: tool')
})

test.each(['dev', 'release'] as const)('PHP_BINARY runs any compiled file as php does, in %s mode', async (mode) => {
  const project = temporaryProject({
    'main.php': String.raw`<?php
      function twice($n) { return 2 * $n; }
      if (realpath($argv[0]) !== __FILE__) return;
      if ($argc > 1) exit('entry ' . implode(',', array_map('basename', array_slice($argv, 1))) . "\n");
      $worker = __DIR__ . '/jobs/worker.php';
      system(PHP_BINARY . ' ' . __FILE__ . ' again');
      system(PHP_BINARY . " -n -d precision=3 -dhtml_errors=off -d error_reporting='E_ALL&~E_NOTICE' $worker -x");
      proc_close(proc_open([PHP_BINARY, '-f', 'jobs/worker.php', '--', 'a b'], [], $pipes, __DIR__, ['A' => '1']));
      pcntl_exec(PHP_BINARY, [$worker, 'last'], []);`,
    'jobs/worker.php': String.raw`<?php
      echo (int) function_exists('twice'), (int) (get_included_files() === [__FILE__]), ' ';
      require __DIR__ . '/../main.php';
      echo basename($argv[0]), " $argc $argv[1] ", twice(1 / 3), ' ', error_reporting(), json_encode(getopt('x')), "\n";`,
  })
  const { run } = await ship(project, { mode })
  expect(await run()).toBe(
    [
      'entry again',
      '01 worker.php 2 -x 0.667 30711{"x":false}',
      '01 worker.php 2 a b 0.66666666666667 30719[]',
      '01 worker.php 2 last 0.66666666666667 30719[]',
    ].join('\n'),
  )
})

test('an argument that names a PHP file stays an argument', async () => {
  const project = temporaryProject({
    'main.php': String.raw`<?php
      if ($argc > 1) exit('entry ' . basename(end($argv)) . "\n");
      system(PHP_BINARY . ' lint ' . __DIR__ . '/worker.php');
      system(PHP_BINARY . ' -n input.php');
      system($argv[0] . ' direct');`,
    'worker.php': '<?php echo "worker";',
  })
  const { folder, run } = await ship(project)
  expect(await run([folder.path('bin/worker.php')])).toBe('entry worker.php')
  expect(await run()).toBe('entry worker.php\nentry input.php\nentry direct')
})
