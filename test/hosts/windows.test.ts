// The parts of running on Windows that any machine can check. wine.slow.ts has the rest.
import { win32 } from 'node:path'
import { expect, test } from 'vitest'
import { connectThrough } from '../../runtime/js/calls.ts'
import { RelayedChild } from '../../runtime/js/relay.ts'
import { resolveOptions } from '../../src/options.ts'
import { createCompiler } from '../../src/pipeline.ts'
import { entryFiles } from '../../src/plugin/entries.ts'
import { slashPathsOf } from '../../src/program/slash-paths.ts'
import { resolveOutput } from '../../src/request.ts'
import { temporaryProject } from '../helpers/index.ts'

test('the paths of Windows take one form', () => {
  const { join, resolve, relative, dirname } = slashPathsOf(win32)
  expect(resolve('c:\\app', 'lib\\..\\src/a.php')).toBe('C:/app/src/a.php')
  expect(join('\\\\server\\share', 'app')).toBe('//server/share/app')
  expect(relative('C:/app/bin', 'c:\\app\\src\\a.php')).toBe('../src/a.php')
  expect(relative('C:/app', 'D:/lib/a.php')).toBe('D:/lib/a.php')
  expect([dirname('C:\\app'), dirname('C:/')]).toEqual(['C:/', 'C:/'])
})

test('an executable for Windows ends in .exe', () => {
  const project = temporaryProject({ 'tool.php': '<?php' })
  const options = resolveOptions({ cwd: project.root, target: 'windows-x86_64' })
  const outputs = ['tool', 'tool.EXE'].map((name) => resolveOutput(name, project.path('tool.php'), options))
  expect(outputs).toEqual([project.path('tool.exe'), project.path('tool.EXE')])

  const binary = { bytes: Buffer.from('MZ'), target: 'windows-x86_64' }
  const namesFor = (built) => entryFiles('tool', built).map(([name]) => name)
  expect(namesFor(binary)).toEqual(['tool.exe'])
  const byTarget = new Map(['linux-x86_64', 'windows-x86_64'].map((target) => [target, binary]))
  expect(namesFor({ ...binary, byTarget })).toEqual(['tool', 'tool.linux-x86_64', 'tool.exe'])
})

test('a backslash in an include is a separator for Windows alone', async () => {
  const project = temporaryProject({ 'main.php': "<?php require __DIR__ . '\\lib\\a.php';", 'lib/a.php': '<?php' })
  const filesFor = async (target) => {
    const options = resolveOptions({ cwd: project.root, target })
    return (await createCompiler().build({ entry: project.path('main.php'), options, checkOnly: true })).inputs.files
  }
  expect(await filesFor('windows-x86_64')).toContain(project.path('lib/a.php'))
  if (process.platform !== 'win32') expect(await filesFor('linux-x86_64')).not.toContain(project.path('lib/a.php'))
})

test('calls pass through a thread that owns the child', async () => {
  const project = temporaryProject({
    'text.php': `<?php
      #[Native\\Export] function shout(string $text): string { echo strlen($text), "\\n"; return strtoupper($text); }
      #[Native\\Export] function quit(): void { fwrite(STDERR, 'gone'); exit(3); }
      #[Native\\Export] function spin(): void { while (true); }`,
  })
  const options = resolveOptions({ cwd: project.root }, 'dev')
  const { executable, exports } = await createCompiler().build({ entry: project.path('text.php'), options })
  const connectTo = (path) =>
    connectThrough({ start: (events) => new RelayedChild({ executable: path }, events) }, exports)
  const php = connectTo(executable)
  const lines = []
  php.$onOutput((line) => lines.push(line))

  expect(await php.shout('a')).toBe('A')
  expect(php.$sync.shout('b'.repeat(3_000_000))).toBe('B'.repeat(3_000_000))
  expect(lines).toEqual(['1', '3000000'])
  expect(() => php.$sync.quit()).toThrow('The PHP program ended with status 3:\ngone')
  expect(() => php.$sync.$with({ timeout: 50 }).spin()).toThrow(expect.objectContaining({ name: 'TimeoutError' }))
  expect(await php.shout('c')).toBe('C')
  await php.$close()
  expect(() => connectTo(project.path('absent')).$sync.shout('d')).toThrow(expect.objectContaining({ code: 'ENOENT' }))
})
