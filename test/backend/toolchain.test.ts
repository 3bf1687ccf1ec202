import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { readDirectives, scanSymbols } from '../../src/toolchain/c-scanner.ts'
import { markUsed } from '../../src/toolchain/cache.ts'
import { evict } from '../../src/toolchain/eviction.ts'
import { createToolchain } from '../../src/toolchain/index.ts'
import { describeComponents } from '../../src/toolchain/licenses.ts'
import { findProgram } from '../../src/toolchain/run.ts'
import { resolveTarget } from '../../src/toolchain/targets.ts'
import { temporaryProject } from '../helpers/index.ts'
import { buildUnit, checksumming, printingUnit, runUnit, testRuntime } from './build.ts'
import { symbol } from './random-unit.ts'

let folder = ''
let entries = ''
let progress = []
const dev = { mode: 'dev', onProgress: (message) => progress.push(message) }

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'tool chain é '))
  entries = join(folder, 'cache/entries')
  progress = []
  vi.stubEnv('PHP_NATIVE_CACHE_DIR', join(folder, 'cache'))
})

afterEach(() => {
  vi.unstubAllEnvs()
  fs.rmSync(folder, { recursive: true })
})

test('a known key skips lowering, also in a cache that was moved', async () => {
  const first = await createToolchain(dev, testRuntime).cachedObject('key', printingUnit)
  expect(first).toMatchObject({ defines: ['program'], needs: expect.arrayContaining(['next_count', 'print_word']) })
  const { hash } = await createToolchain(dev, testRuntime).link([first])

  fs.cpSync(join(folder, 'cache'), join(folder, 'moved'), { recursive: true })
  fs.cpSync(testRuntime, join(folder, 'runtime'), { recursive: true })
  vi.stubEnv('PHP_NATIVE_CACHE_DIR', join(folder, 'moved'))
  const toolchain = createToolchain(dev, join(folder, 'runtime'))
  const again = await toolchain.cachedObject('key', () => expect.unreachable())
  expect(await toolchain.link([again])).toMatchObject({ hash, path: expect.stringContaining('moved') })
  expect(progress).toEqual(['Compiling the runtime: c/main.c'])
})

test.each(['dev', 'release'])('a %s build gives the same bytes from another cache', async (mode) => {
  const { hash } = await buildUnit(printingUnit(), { mode })
  vi.stubEnv('PHP_NATIVE_CACHE_DIR', join(folder, 'other'))
  expect((await buildUnit(printingUnit(), { mode })).hash).toBe(hash)
})

test('eight builds at once compile the runtime once', async () => {
  const outputs = await Promise.all(Array.from({ length: 8 }, () => runUnit(printingUnit(), dev)))
  expect(outputs).toEqual(Array(8).fill('7\n'))
  expect(progress).toHaveLength(1)
})

test.each([/\.json$/, /^[^.]+(\.o)?$/])('damage to the files matching %s is repaired', async (pattern) => {
  await runUnit(printingUnit(), dev)
  for (const name of fs.readdirSync(entries).filter((each) => pattern.test(each))) {
    const content = fs.readFileSync(join(entries, name))
    content[content.length >> 1] ^= 1
    fs.writeFileSync(join(entries, name), content)
  }
  expect(await runUnit(printingUnit(), dev)).toBe('7\n')
  expect(progress).toHaveLength(2)
})

test('the lock of a build that was killed is broken', async () => {
  await runUnit(printingUnit(), dev)
  const deadProcess = execFileSync('sh', ['-c', 'echo $$'], { encoding: 'utf8' }).trim()
  for (const name of fs.readdirSync(entries)) {
    fs.rmSync(join(entries, name))
    fs.writeFileSync(join(entries, `${name}.lock`), `${deadProcess} ${Date.now()}`)
  }
  expect(await runUnit(printingUnit(), dev)).toBe('7\n')
})

test('a changed header or compiler is noticed', async () => {
  const [runtime, compiler] = [join(folder, 'runtime'), join(folder, 'cc')]
  const useCompiler = (flags) => fs.writeFileSync(compiler, `#!/bin/sh\nexec cc ${flags} "$@"\n`, { mode: 0o755 })
  fs.cpSync(testRuntime, runtime, { recursive: true })
  vi.stubEnv('CC', compiler)
  useCompiler('-DFACTOR=2')
  expect(await runUnit(printingUnit(), dev, runtime)).toBe('7\n')
  const header = join(runtime, 'c/php.h')
  fs.writeFileSync(header, fs.readFileSync(header, 'utf8').replace('+= step', '+= FACTOR * step'))
  expect(await runUnit(printingUnit(), dev, runtime)).toBe('14\n')
  useCompiler('-DFACTOR=3')
  expect(await runUnit(printingUnit(), dev, runtime)).toBe('21\n')
})

test.runIf(process.platform === 'linux')("another machine's library in a prefix is passed over", async () => {
  fs.mkdirSync(join(folder, 'include'))
  fs.writeFileSync(join(folder, 'include/zlib.h'), 'long crc32(long, const void *, unsigned);')
  execFileSync('cc', ['-c', '-xc', '-', '-o', 'crc.o'], { cwd: folder, input: 'long crc32(void) { return 5; }' })
  const object = fs.readFileSync(join(folder, 'crc.o'))
  for (const name of ['lib64', 'lib']) {
    fs.mkdirSync(join(folder, name))
    execFileSync('ar', ['rcs', `${name}/libz.a`, 'crc.o'], { cwd: folder })
    object.writeUInt16LE(process.arch === 'x64' ? 183 : 62, 18)
    fs.writeFileSync(join(folder, 'crc.o'), object)
  }
  expect(await runUnit(checksumming(), { ...dev, libraryPrefix: [folder] })).toBe('5\n')
})

test('a changed library is noticed, be it one of the runtime or one that the program names', async () => {
  fs.mkdirSync(join(folder, 'lib'))
  fs.mkdirSync(join(folder, 'include'))
  fs.writeFileSync(join(folder, 'include/zlib.h'), 'long crc32(long, const void *, unsigned);')
  const toolchain = createToolchain(dev, testRuntime)
  const naming = await toolchain.cachedObject('key', () => printingUnit(symbol('crc32'), []))
  for (const answer of [1, 2]) {
    const input = `long crc32(void) { return ${answer}; }`
    execFileSync('cc', ['-c', '-xc', '-', '-o', 'crc.o'], { cwd: folder, input })
    execFileSync('ar', ['rcs', 'lib/libz.a', 'crc.o'], { cwd: folder })
    expect(await runUnit(checksumming(), { ...dev, libraryPrefix: [folder] })).toBe(`${answer}\n`)
    const { path } = await toolchain.link([naming], { names: ['z'], folders: [join(folder, 'lib')] })
    expect(execFileSync(path, { encoding: 'utf8' })).toBe(`${answer}\n`)
  }
})

test.runIf(process.platform === 'linux')('a release names a library that links only as a shared one', async () => {
  const folder = temporaryProject().root
  const compile = (input: string, ...flags: string[]) =>
    execFileSync('cc', ['-xc', '-', ...flags], { cwd: folder, input })
  const archive = (name: string, input: string) => {
    compile(input, '-c', '-o', `${name}.o`)
    execFileSync('ar', ['rcs', `lib${name}.a`, `${name}.o`], { cwd: folder })
  }
  fs.writeFileSync(join(folder, 'zlib.h'), 'long crc32(long, const void *, unsigned);')
  fs.writeFileSync(
    join(folder, 'zlib.pc'),
    `libdir=${folder}\nincludedir=${folder}\nName: z\nDescription: z\nVersion: 1\n` +
      `Cflags: -I${folder}\nLibs: -L${folder} -lz\nLibs.private: -lbelow\n`,
  )
  vi.stubEnv('PKG_CONFIG_PATH', folder)
  compile('long crc32(void) { return 1; }', '-shared', '-o', 'libz.so')
  archive('z', 'long below(void); long crc32(void) { return below(); }')
  archive('below', 'long absent(void); long below(void) { return absent(); }')
  expect((await buildUnit(checksumming(), { mode: 'release' })).sharedLibraries).toEqual(['libz.so'])
  archive('below', 'long below(void) { return 2; }')
  expect(await runUnit(checksumming(), { mode: 'release' })).toBe('2\n')
})

test('a cache that cannot be written falls back on the temporary folder, and only having neither is an error', async () => {
  fs.writeFileSync(join(folder, 'cache'), '')
  vi.stubEnv('TMPDIR', folder)
  expect((await buildUnit(printingUnit(), dev)).path).toContain(join(folder, 'php-native-'))
  vi.stubEnv('TMPDIR', join(folder, 'cache'))
  await expect(buildUnit(printingUnit(), dev)).rejects.toThrow('Set PHP_NATIVE_CACHE_DIR')
})

test('eviction spares an executable that a running process was given', async () => {
  const { path } = await buildUnit(printingUnit(), dev)
  expect(evict(join(folder, 'cache'), 0, Number.POSITIVE_INFINITY)).toBeGreaterThan(0)
  expect(fs.readdirSync(entries).map((name) => join(entries, name))).toEqual([path, `${path}.json`])
})

test('eviction spares an object that a build takes up while the cache is being listed', () => {
  const [object, held] = [join(entries, 'key.o'), join(folder, 'cache/held')]
  for (const path of [entries, held]) fs.mkdirSync(path, { recursive: true })
  for (const path of [object, `${object}.json`, join(held, '1')]) {
    fs.writeFileSync(path, 'content')
    fs.utimesSync(path, 1, 1)
  }
  // Holders are asked for after the listing, and before anything is removed.
  const asked = vi.spyOn(process, 'kill').mockImplementation(() => markUsed(object))
  expect(evict(join(folder, 'cache'), 0, Date.now() - 1000)).toBe(0)
  asked.mockRestore()
})

test('past its size, the cache drops what was used longest ago', async () => {
  vi.stubEnv('PHP_NATIVE_CACHE_SIZE', '2500000')
  fs.mkdirSync(entries, { recursive: true })
  for (const [name, seconds] of Object.entries({ oldest: 1, older: 2, old: 3 })) {
    fs.writeFileSync(join(entries, name), Buffer.alloc(1e6))
    fs.utimesSync(join(entries, name), seconds, seconds)
  }
  await buildUnit(printingUnit(), dev)
  expect(fs.readdirSync(entries).filter((name) => name.startsWith('old'))).toEqual(['old', 'older'])
})

test('references are followed function by function, and bring their libraries', async () => {
  const toolchain = createToolchain(dev, testRuntime)
  expect(await toolchain.runtimeNeeds(['read_supplied'])).toContain('supplied_by_program')
  expect(await toolchain.runtimeNeeds(['checksum'])).not.toContain('supplied_by_program')
  expect(await runUnit(checksumming(), { mode: 'release' })).toBe(`${0x352441c2}\n`)
})

test('a missing compiler or library says how to install it', async () => {
  vi.stubEnv('PKG_CONFIG_LIBDIR', folder)
  await expect(buildUnit(checksumming(), dev)).rejects.toThrow(/needs zlib.*\n.*(install|add|-S) zlib/)
  vi.stubEnv('CC', 'no-such-compiler')
  await expect(buildUnit(printingUnit(), dev)).rejects.toThrow(/"no-such-compiler".*Install one with:\n {2}\S+/)
})

test.runIf(findProgram('gdb')).each(['dev', 'release'])('gdb stops on a source line of a %s build', async (mode) => {
  const unit = { ...printingUnit(), files: ['tool.php'] }
  const { instructions } = unit.routines[0].blocks[0]
  instructions.splice(1, 0, { op: 'position', file: 0, line: 12, column: 1 })
  instructions.unshift({ op: 'position', file: 0, line: 11, column: 1 })
  const { path } = await buildUnit(unit, { mode, debug: true })
  const commands = ['break tool.php:12', 'run', 'backtrace'].flatMap((command) => ['-ex', command])
  const session = execFileSync('gdb', ['-nx', '-batch', ...commands, path], { encoding: 'utf8', stdio: 'pipe' })
  expect(session).toMatch(/#0 .*program \(\) at (\.\/)?tool\.php:12\n#1 .* main /)
})

test('the scanner tells definitions from declarations', () => {
  const { code, macros } = readDirectives(`
    #define PAIR(name) int get_##name(void) { return 0; } static int hidden_##name;
    PAIR(size)
    extern Class class_A, class_B; // int commented(void) {}
    COLD void raise(const char *format, ...) PRINTF(1);
    typedef struct Node { int a, b; } Node;
    struct Forward;
    enum { FIRST, SECOND };
    const struct Native table[] = {{"}", f(1)}}, other = {0};
    void (*hook)(int);
    FAST int quick(int a) { return a; }
    __attribute__((weak)) void fallback(void) {}`)
  expect(scanSymbols(code, macros).map(({ name, kind }) => `${kind} ${name}`)).toEqual([
    'defined get_size',
    'declared class_A',
    'declared class_B',
    'declared raise',
    'defined table',
    'defined other',
    'defined hook',
    'fast quick',
    'weak fallback',
  ])
})

test("an installed libraries package comes before the system's, and its licences are listed", async () => {
  const name = `unplugin-php-native-libraries-${resolveTarget().name}`
  const inPackage = (path) => `node_modules/${name}/${path}`
  const project = temporaryProject({
    [inPackage('package.json')]: JSON.stringify({
      name,
      libraries: { zlib: { version: '9.9', uses: ['libbelow.a'] } },
    }),
    [inPackage('include/zlib.h')]: 'long crc32(long, const void *, unsigned);',
    [inPackage('lib/z.c')]: 'long below(void); long crc32(void) { return below(); }',
    [inPackage('lib/below.c')]: 'long below(void) { return 5; }',
    [inPackage('licenses/zlib.txt')]: 'The terms.',
  })
  const script = 'cc -c z.c below.c && ar rcs libz.a z.o && ar rcs libbelow.a below.o'
  execFileSync('sh', ['-c', script], { cwd: project.path(inPackage('lib')) })
  const { path, components } = await buildUnit(checksumming(), { ...dev, cwd: project.root })
  expect(execFileSync(path, { encoding: 'utf8' })).toBe('5\n')
  expect(describeComponents(components)).toMatch(/contains:\n {2}zlib 9\.9: Zlib\n[\s\S]*The terms\./)
})
