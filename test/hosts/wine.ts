// Node for Windows under Wine, with this machine's Zig behind a zig.exe that forwards to it.
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll } from 'vitest'
import { cacheFolders } from '../../src/toolchain/cache.ts'
import { findProgram } from '../../src/toolchain/run.ts'

export const hasWine = Boolean(process.env.WINDOWS_NODE && findProgram('wine') && findProgram('zig'))

export const windowsPath = (path: string) => `Z:${path.replaceAll('/', '\\')}`
const linuxPaths = (text: string) => text.replace(/Z:[\\/][^"]*/gi, (path) => path.slice(2).replaceAll('\\', '/'))

async function forward(request: string) {
  const [cwd, ...args] = fs.readFileSync(request, 'utf16le').split('\0').slice(0, -1).map(linuxPaths)
  const fileFor = (ending) => request.replace(/request$/, ending)
  fs.rmSync(request)
  for (const list of args.flatMap((word) => (word.startsWith('@') ? word.slice(1) : []))) {
    fs.writeFileSync(list, linuxPaths(fs.readFileSync(list, 'utf8')))
  }
  const [stdout, stderr] = ['stdout', 'stderr'].map((ending) => ({ file: fileFor(ending) }))
  const { failed } = await execa('zig', args, { cwd, stdout, stderr, reject: false })
  fs.writeFileSync(fileFor(failed ? 'failed' : 'done'), '')
}

/** Gives a function that runs a script there, in a folder. Both systems build into one cache. */
export function nodeUnderWine() {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'php-native-wine-')))
  const [tools, cache] = [join(home, 'tools'), cacheFolders()[0]]
  const env = {
    WINEDEBUG: '-all',
    WINEPREFIX: join(home, 'prefix'),
    WINEPATH: windowsPath(tools),
    FORWARD_FOLDER: windowsPath(tools),
    PHP_NATIVE_CACHE_DIR: windowsPath(cache),
    TZDIR: windowsPath('/usr/share/zoneinfo'),
    // Wine's own file names are UTF-8 only in such a locale.
    LC_ALL: 'C.UTF-8',
  }
  let timer: NodeJS.Timeout

  beforeAll(async () => {
    fs.mkdirSync(tools)
    const source = join(import.meta.dirname, 'forward.c')
    await execa('zig', ['cc', '-target', 'x86_64-windows-gnu', '-s', '-municode', source, '-o', join(tools, 'zig.exe')])
    await execa('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' })
    timer = setInterval(() => {
      for (const name of fs.readdirSync(tools)) if (name.endsWith('.request')) void forward(join(tools, name))
    }, 20)
  })

  afterAll(async () => {
    clearInterval(timer)
    await execa('wineserver', ['--kill'], { env, reject: false })
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 })
  })

  return async (cwd: string, ...args: string[]) => {
    // Node cannot use a pipe of Linux.
    const log = join(home, 'log')
    const command = ['-c', 'exec wine "$@" >"$0" 2>&1', log, process.env.WINDOWS_NODE, ...args]
    await execa('sh', command, { cwd, env, stdio: 'ignore', reject: false })
    return fs.readFileSync(log, 'utf8')
  }
}
