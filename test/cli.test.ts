import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { CompileError, compile } from '../dist/index.js'
import { printedBy, runCli, stopAfterTest } from './helpers/cli.ts'
import { temporaryProject } from './helpers/project.ts'

const hello = { 'src/hello.php': "<?php ifdef LOUD { echo 'HELLO'; } else { echo 'hello'; }" }
const broken = '<?php\n$one = ;\necho 1;\n$two = ;\n'

test('build writes a release executable beside the entry', async () => {
  const project = temporaryProject(hello)
  const { exitCode, stderr } = await runCli(project, ['build', 'src/hello.php', '--define', 'LOUD', '--timings'])
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/total +[\d.]+ ms/)])
  expect((await execa(project.path('src/hello'))).stdout).toBe('HELLO')
})

test('run passes on arguments, input and the exit status, and roots __DIR__ at the entry', async () => {
  const project = temporaryProject({
    'src/main.php': '<?php echo implode("|", $argv), fgets(STDIN), __DIR__; exit(7);',
  })
  const { stdout, exitCode } = await runCli(project, ['run', 'src/main.php', '--', '--mode', '007', 'a b'], {
    input: '<',
  })
  expect([stdout, exitCode]).toEqual([`src/main.php|--mode|007|a b<${project.path('src')}`, 7])
})

test.each(['ir', 'asm'])('a constant branch leaves no comparison in the %s', async (form) => {
  const project = temporaryProject({
    'main.php': '<?php $x = 10; if ($x > 5) { echo "big\\n"; } else { echo "small\\n"; }',
  })
  const { stdout } = await runCli(project, ['build', 'main.php', '--emit', form])
  expect(stdout).toContain('big')
  expect(stdout).not.toContain('small')
})

test('syntax errors are all shown with frames, and the earlier output stays', async () => {
  const project = temporaryProject({ 'main.php': broken, main: 'earlier' })
  const { exitCode, stderr } = await runCli(project, ['build', 'main.php'])
  expect(exitCode).toBe(1)
  for (const part of ['main.php:2:8', '$one = ;', 'main.php:4:8', '$two = ;']) expect(stderr).toContain(part)
  expect(readFileSync(project.path('main'), 'utf8')).toBe('earlier')
})

test('check needs no toolchain, and can report as JSON or as PHP', async () => {
  const project = temporaryProject({ ...hello, 'main.php': broken })
  const check = (...words: string[]) => runCli(project, ['check', ...words], { env: { CC: 'no-such-compiler' } })
  expect((await check('src/hello.php')).exitCode).toBe(0)
  expect(JSON.parse((await check('main.php', '--diagnostics', 'json')).stdout)).toMatchObject([
    { line: 2 },
    { line: 4 },
  ])
  expect((await check('main.php', '--diagnostics=php')).stdout).toMatch(/^\nParse error: .* on line 2$/)
})

const noCompiler = { env: { PATH: '/nowhere', CC: '' } }

test('what was built before needs no C compiler, and a change names the command that installs one', async () => {
  const project = temporaryProject({ 'main.php': "<?php echo preg_replace('/a/', 'o', 'warm');" })
  expect((await runCli(project, ['run', 'main.php'])).stdout).toBe('worm')
  expect((await runCli(project, ['run', 'main.php'], noCompiler)).all).toBe('worm')
  project.write('main.php', "<?php echo 'never built with a compiler';")
  const { exitCode, stderr } = await runCli(project, ['run', 'main.php'], noCompiler)
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/No C compiler.*Install one with/)])
})

test('doctor reports the compiler, and how to get what is missing', async () => {
  const project = temporaryProject()
  const withoutLibraries = await runCli(project, ['doctor'], { env: { PKG_CONFIG_LIBDIR: project.root } })
  expect(withoutLibraries.exitCode).toBe(0)
  expect(withoutLibraries.stdout).toMatch(/this machine\)\n {2}C compiler +\/.*SQLite +MISSING.*Install them.*sqlite/s)
  const { exitCode, stdout } = await runCli(project, ['doctor'], noCompiler)
  expect([exitCode, stdout]).toEqual([2, expect.stringMatching(/C compiler +MISSING.*Install one.*Zig/s)])
})

test.each([
  ['biuld x.php', 'Did you mean "build"?'],
  ['build src/hello.php --timigns', 'Did you mean "--timings"?'],
  ['build src/hello.php --mode prod', 'one of dev, release'],
  ['build src/hello.php --heap-size lots', 'number of bytes'],
  ['build absent.php', 'Cannot find "absent.php"'],
  ['build src/hello.php -o src/hello.php', 'would overwrite PHP source'],
  ['build console', 'would overwrite PHP source'],
  ['build src/hello.php -o src', 'is a folder'],
  ['run src/hello.php -o out', 'does not take --output'],
])('refuses "%s"', async (words, message) => {
  const { exitCode, stderr } = await runCli(temporaryProject({ ...hello, console: '<?php' }), words.split(' '))
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)])
})

test('watch recovers from a failure, and restarts the program', async () => {
  const project = temporaryProject({ 'main.php': "<?php require __DIR__ . '/parts/word.php'; sleep(600);" })
  const watcher = runCli(project, ['watch', 'main.php', '--run', '--', 'again'])
  stopAfterTest(watcher)
  const printed = printedBy(watcher)
  const shows = (text: string) => expect.poll(printed).toContain(text)
  await shows('Build failed')
  project.write('parts/word.php', '<?php echo "first\\n";')
  await shows('first')
  project.remove('parts')
  project.write('parts/word.php', '<?php echo "second\\n";')
  await shows('second')
  project.write('parts/word.php', '<?php echo "$argv[1]\\n";')
  await shows('again')
})

test.runIf(process.platform === 'linux')(
  'a build that is killed while it links leaves the earlier output, and the next one is right',
  async () => {
    const project = temporaryProject({ program: 'old' })
    project.write('main.php', `<?php echo '${project.root}';`)
    // In place of the linker: writes part of its output, and kills the build.
    project.write('tools/mold', '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\necho part > "$2"\nkill -9 $PPID\n')
    chmodSync(project.path('tools/mold'), 0o755)
    const words = ['build', 'main.php', '--mode', 'dev', '-o', 'program']
    const { signal } = await runCli(project, words, { env: { PATH: `${project.path('tools')}:${process.env.PATH}` } })
    expect([signal, readFileSync(project.path('program'), 'utf8')]).toEqual(['SIGKILL', 'old'])
    await runCli(project, words)
    expect((await execa(project.path('program'))).stdout).toBe(project.root)
  },
)

test('a build needs no HOME', async () => {
  const env = { HOME: undefined, XDG_CACHE_HOME: undefined, PHP_NATIVE_CACHE_DIR: undefined }
  expect((await runCli(temporaryProject(hello), ['run', 'src/hello.php'], { env })).stdout).toBe('hello')
})

test('clean empties the cache, and leaves other files in its folder', async () => {
  const project = temporaryProject({ 'cache/entries/old': 'x', 'cache/notes.txt': 'mine' })
  await runCli(project, ['clean'], { env: { PHP_NATIVE_CACHE_DIR: 'cache', TMPDIR: project.root } })
  expect(['entries/old', 'notes.txt'].map((name) => existsSync(project.path(`cache/${name}`)))).toEqual([false, true])
})

test('compile() builds, or throws the diagnostics', async () => {
  const project = temporaryProject({ ...hello, 'main.php': broken })
  const { executable } = await compile('src/hello.php', { cwd: project.root, output: 'out/hello', mode: 'dev' })
  expect((await execa(executable)).stdout).toBe('hello')
  const error = await compile(project.path('main.php')).catch((reason) => reason)
  expect(error).toBeInstanceOf(CompileError)
  expect(error.diagnostics).toMatchObject([{ line: 2, column: 8 }, { line: 4 }])
})
