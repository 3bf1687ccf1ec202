// The C compilers and C libraries that a machine may have in place of GCC and a static glibc.
import { execFileSync } from 'node:child_process'
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { runtimeDirectory } from '../../src/paths.ts'
import { findProgram } from '../../src/toolchain/run.ts'
import { buildUnit, checksumming, printingUnit, runUnit } from '../backend/build.ts'
import { temporaryProject } from '../helpers/index.ts'

const release = { mode: 'release' }

afterEach(() => vi.unstubAllEnvs())

function useScript(variable, script) {
  const path = temporaryProject().path('cc')
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  vi.stubEnv(variable, path)
}

/** A zlib that pkg-config finds, which the command in `CC` has compiled. */
function installZlib() {
  const project = temporaryProject({
    'zlib.h': 'long crc32(long, const void *, unsigned);',
    'z.c': 'long crc32(void) { return 42; }',
  })
  const folders = `libdir=${project.root}\nincludedir=${project.root}\nCflags: -I${project.root}`
  project.write('zlib.pc', `${folders}\nName: z\nDescription: z\nVersion: 1\nLibs: -lz\n`)
  execFileSync('sh', ['-c', '$CC -O2 -c z.c -o z.o && ar rcs libz.a z.o'], { cwd: project.root })
  vi.stubEnv('PKG_CONFIG_PATH', project.root)
}

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('a release without libc.a is linked dynamically, and names the C library', async () => {
    useScript(
      'CC',
      'case "$*" in *-print-file-name=libc.a*) echo libc.a ;; *-static*) exit 1 ;; *) exec cc "$@" ;; esac',
    )
    expect((await buildUnit(printingUnit(), release)).sharedLibraries).toEqual([expect.stringMatching(/^libc\./)])
    expect(await runUnit(printingUnit(), release)).toBe('7\n')
  })

  test.runIf(findProgram('clang')).each(['dev', 'release'])('clang makes a %s build', async (mode) => {
    vi.stubEnv('CC', 'clang')
    expect(await runUnit(checksumming(), { mode })).toBe('891568578\n')
  })

  test.runIf(findProgram('musl-gcc')).each(['dev', 'release'])("a %s build uses musl's libraries", async (mode) => {
    vi.stubEnv('CC', 'musl-gcc')
    await expect(buildUnit(checksumming(), { mode })).rejects.toThrow("the system's was built for glibc")
    installZlib()
    expect(await runUnit(checksumming(), { mode })).toBe('42\n')
  })

  test.runIf(findProgram('zig'))('Zig alone says how to get a library, and can use the system as told', async () => {
    const path = process.env.PATH
    const tools = temporaryProject()
    for (const name of ['zig', 'pkg-config', 'xargs']) symlinkSync(findProgram(name), tools.path(name))
    vi.stubEnv('PATH', tools.root)
    await expect(buildUnit(checksumming(), release)).rejects.toThrow(/libraries-linux[\s\S]*CC='zig cc'/)
    vi.stubEnv('PATH', path)
    vi.stubEnv('CC', 'zig cc')
    expect(await runUnit(checksumming(), release)).toBe('891568578\n')
  })
})

// With clang, and the headers and stubs that Zig has, Apple's linker stands in for Xcode.
const appleLinker = findProgram('arm64-apple-darwin20.0.0-ld')

test.runIf(appleLinker && findProgram('clang') && findProgram('zig'))(
  "Apple's linker gives the same bytes twice",
  async () => {
    const zigFolder = /"?lib_dir"? ?[:=] "(.*)"/.exec(execFileSync('zig', ['env'], { encoding: 'utf8', cwd: '/' }))[1]
    const stub = readFileSync(join('/', zigFolder, 'libc/darwin/libSystem.tbd'))
    const sdk = temporaryProject(
      Object.fromEntries(['System', 'm', 'pthread', 'dl'].map((name) => [`usr/lib/lib${name}.tbd`, stub])),
    )
    symlinkSync(join('/', zigFolder, 'libc/include/any-macos-any'), sdk.path('usr/include'))
    const linker = `-mlinker-version=955 --ld-path=${appleLinker} -Wno-unused-command-line-argument`
    useScript('CC_macos_aarch64', `exec clang -target arm64-apple-macos -isysroot ${sdk.root} ${linker} "$@"`)
    const hashes = []
    for (const cache of ['first', 'second']) {
      vi.stubEnv('PHP_NATIVE_CACHE_DIR', sdk.path(cache))
      hashes.push((await buildUnit(printingUnit(), { ...release, target: 'macos-aarch64' })).hash)
    }
    expect(hashes[1]).toBe(hashes[0])
  },
)

test.skipIf(process.platform === 'win32')('the poll() for macOS serves devices, and any descriptor', () => {
  const [posix, program] = [join(runtimeDirectory, 'c/os/posix'), temporaryProject().path('poll')]
  const sources = [join(import.meta.dirname, 'poll.c'), join(posix, 'poll.c')]
  execFileSync('cc', ['-isystem', join(posix, 'include'), ...sources, '-o', program])
  expect(execFileSync(program, { encoding: 'utf8' })).toBe('0: - - - -\n2: out in\n2: in - in -\n1: closed\n')
})
