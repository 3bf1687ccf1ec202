// Memory and time over long runs: the limits that a program sets, those of the system, and garbage beside a live heap.
import { spawnSync } from 'node:child_process'
import { beforeEach, describe, expect, test } from 'vitest'
import { compile } from '../src/index.ts'
import { temporaryProject } from './helpers/index.ts'

const source = `<?php
  class Node { public $self; public $body; function pause() { Fiber::suspend(); } }
  class Closing extends Node { function __destruct() {} }
  function megabytes($field) {
    preg_match("/$field:\\\\s+(\\\\d+)/", file_get_contents('/proc/self/status'), $match);
    return $match[1] >> 10;
  }
  function litter($count, $class, $fill) {
    for ($live = []; count($live) < 200000;) $live[] = new Node;
    while ($count--) { $node = new $class; $node->self = $node; $node->body = $fill($node); }
    echo megabytes('VmHWM');
  }
  function holding($node, $text) { try { yield; } finally { $node->body = $text; } }
  function started($fiber, ...$arguments) { $fiber->start(...$arguments); return $fiber; }
  function texts($length, $total) {
    for ($texts = [], $count = intdiv($total << 20, $length); $count--;) $texts[] = str_repeat('x', $length);
    return $texts;
  }
  function fibonacci(int $n): int { return $n < 2 ? $n : fibonacci($n - 1) + fibonacci($n - 2); }
  ini_set('display_errors', '0');
  register_shutdown_function(fn() => print error_get_last()['message'] ?? '');
  switch ($argv[1]) {
    case 'strings': litter(5000, 'Node', fn() => str_repeat('x', 100000)); break;
    case 'destructors': litter(200000, 'Closing', fn() => str_repeat('x', 2000)); break;
    case 'known':
      for ($i = 0; $i < 200000; $i++) { $node = new Closing; [$node->self, $node->body] = [$node, str_repeat('x', 2000)]; }
      for ($i = 0; $i < 200000; $i++) { $copy = clone $node; [$copy->self, $copy->body] = [$copy, str_repeat('x', 2000)]; }
      for ($i = 0; $i < 200000; $i++) { $node = new Node; ($node->self = holding($node, str_repeat('x', 2000)))->current(); }
      echo megabytes('VmHWM');
      break;
    case 'descriptors': litter(5000, 'Node', fn() => fopen('/dev/null', 'r') ?: exit(1)); break;
    case 'fibers': litter(40000, 'Node', fn($node) => started(new Fiber($node->pause(...)))); break;
    case 'arguments': litter(40000, 'Node', fn($node) => started(new Fiber(fn($_) => Fiber::suspend()), $node)); break;
    case 'sizes': for ($length = 100; $length < 1e6; $length *= 2) texts($length, 50); echo megabytes('VmHWM'); break;
    case 'asked': texts(100, 200); gc_mem_caches(); echo megabytes('VmRSS'); break;
    case 'asleep': texts(100, 200); usleep(100000); echo megabytes('VmRSS'); break;
    case 'large': $texts = texts(1 << 20, 200); $top = texts(1 << 20, 1); $texts = null; echo megabytes('VmRSS'); break;
    case 'addresses':
      for ($fibers = []; count($fibers) < 50;) $fibers[] = started(new Fiber(fn() => Fiber::suspend()));
      echo count(texts(100, 400)), ' ', count(texts(1 << 20, 500));
      break;
    case 'memory':
      ini_set('memory_limit', '48M');
      ob_start();
      litter(100000, 'Node', fn() => str_repeat('x', 2000));
      ob_end_clean();
      $kept = texts(100, 10);
      var_dump(@ini_set('memory_limit', '2M'));
      error_clear_last();
      texts(100, 50);
    case 'loop': set_time_limit(1); usleep(1200000); echo 'slept '; for ($n = $argc; $n !== 0; $n = $n % 9 + 1);
    case 'recursion': ini_set('max_execution_time', '1'); echo fibonacci(90);
    case 'lifted': set_time_limit(1); set_time_limit(0); for ($end = microtime(true) + 1.5; microtime(true) < $end;);
  }`

describe.runIf(process.platform === 'linux').each(['dev', 'release'] as const)('in %s mode', (mode) => {
  let executable: string
  beforeEach(async () => {
    executable ??= (await compile('main.php', { cwd: temporaryProject({ 'main.php': source }).root, mode })).executable
  })

  const run = (name: string, limits = '-n 256') =>
    spawnSync('bash', ['-c', `ulimit ${limits}; "$0" ${name}`, executable], { encoding: 'utf8', timeout: 60_000 })

  function expectMegabytes(name: string, most: number) {
    const { stdout, status } = run(name)
    expect({ stdout, status }).toEqual({ stdout: expect.stringMatching(/^\d+$/), status: 0 })
    expect(Number(stdout)).toBeLessThan(most)
  }

  test.each(['strings', 'destructors', 'known', 'descriptors', 'fibers', 'arguments'])(
    'garbage is bounded: %s',
    (name) => expectMegabytes(name, 120),
  )

  test('freed memory serves other sizes', () => expectMegabytes('sizes', 220))

  test.each(['asked', 'asleep', 'large'])('freed memory goes back to the system: %s', (name) =>
    expectMegabytes(name, 80),
  )

  test('the heap gets most of a limited address space', () => {
    expect(run('addresses', '-v 1000000').stdout).toBe('4194304 500')
  })

  test('memory_limit counts what is alive, and cannot be set below it', () => {
    const stdout = expect.stringMatching(/^bool\(false\)\nAllowed memory size of 50331648 bytes exhausted/)
    expect(run('memory')).toMatchObject({ status: 255, stdout })
  })

  test('the time limit counts computing, in a loop or in recursion, until it is lifted', () => {
    const message = 'Maximum execution time of 1 second exceeded'
    expect(run('loop')).toMatchObject({ status: 255, stdout: `slept ${message}` })
    expect(run('recursion')).toMatchObject({ status: 255, stdout: message })
    expect(run('lifted')).toMatchObject({ status: 0, stdout: '' })
  })
})
