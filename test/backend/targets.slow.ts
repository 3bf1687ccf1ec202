// Whole PHP programs, built for other machines and for debuggers.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { resolveOptions } from '../../src/options.ts'
import { createCompiler } from '../../src/pipeline.ts'
import { findProgram } from '../../src/toolchain/run.ts'
import { temporaryProject } from '../helpers/index.ts'
import { buildUnit } from './build.ts'
import { randomUnit } from './random-unit.ts'

const source = `<?php
function squares(int $count): Generator {
    for ($i = 1; $i <= $count; $i++) yield $i => $i * $i / 4;
}
function report(array $rows): void {
    echo json_encode($rows), "\\n";
}
$fiber = new Fiber(fn () => report(iterator_to_array(squares(Fiber::suspend()))));
$fiber->start();
$fiber->resume($argc + 2);
try { echo PHP_INT_MAX + $argc, ' ', intdiv(1, $argc - 1); } catch (Error $error) { echo $error->getMessage(); }
`

async function build(options) {
  const project = temporaryProject({ 'main.php': source })
  const output = project.path('main')
  await createCompiler().build({ entry: project.path('main.php'), output, options: resolveOptions(options) })
  return output
}

describe.each(['dev', 'release'])('%s', (mode) => {
  test.runIf(findProgram('aarch64-linux-gnu-gcc') && findProgram('qemu-aarch64'))('runs on ARM64', async () => {
    expect(execFileSync('qemu-aarch64', [await build({ mode, target: 'linux-aarch64' })], { encoding: 'utf8' })).toBe(
      '{"1":0.25,"2":1,"3":2.25}\n9.2233720368548E+18 Division by zero',
    )
  })

  test.runIf(findProgram('gdb'))('gdb stops on a PHP line', async () => {
    const commands = ['break main.php:6', 'run', 'frame'].flatMap((command) => ['-ex', command])
    const args = ['-nx', '-batch', ...commands, await build({ mode, debug: true })]
    expect(execFileSync('gdb', args, { encoding: 'utf8', stdio: 'pipe' })).toMatch(/main\.php:6\n6\s+echo json_encode/)
  })

  test('the source map leads from a call in the assembly to its PHP line', async () => {
    const output = await build({ mode, sourceMap: true })
    const lines = readFileSync(`${output}.s`, 'utf8').split('\n')
    const { mappings } = JSON.parse(readFileSync(`${output}.map`, 'utf8'))
    const code = mappings
      .filter(({ line }) => line === 6)
      .flatMap((entry) => lines.slice(entry.assemblyLine - 1, entry.lastAssemblyLine))
    expect(code.join('\n')).toContain('json_encode')
  })
})

test.runIf(findProgram('zig')).each(['macos-aarch64', 'macos-x86_64'])('assembly links for %s', async (target) => {
  vi.stubEnv('PHP_NATIVE_EMITTER', 'asm')
  const { path } = await buildUnit(randomUnit(1, 10), { mode: 'dev', target }).finally(vi.unstubAllEnvs)
  expect(readFileSync(path).readUInt32LE(0)).toBe(0xfeedfacf)
})
