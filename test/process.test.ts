// How a compiled program meets the system: its streams, status, arguments, stack and carried files.
import { describe, expect, test } from 'vitest'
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
