// The system of a program under Node: no input, and this machine's files.
//
// When a thread is stopped, Node closes what `fs` opened but not what its WASI did. So files are opened by `fs`, and each
// is the standard input of a WASI of its own. A folder is opened only for the length of one system call.
import type { WASIOptions } from 'node:wasi'
import { fs } from '../node.ts'
import type { Wasi } from './instance.ts'

// biome-ignore lint/suspicious/noExplicitAny: each takes the numbers and big integers that WASI gives it
type Calls = Record<string, (...values: any[]) => number>
type Opened = { readonly folder: string } | { readonly descriptor: number; readonly calls: Calls }

/** A WASI has its standard streams, and then the folder that was opened for it. */
const [input, firstFolder] = [0, 3]
const Errno = { None: 0, BadDescriptor: 8 } as const
const [rightToRead, rightToWrite, appends] = [1n << 1n, 1n << 6n, 1]

function accessMode(rights: bigint, flags: number): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND } = fs.constants
  const access = !(rights & rightToWrite) ? O_RDONLY : rights & rightToRead ? O_RDWR : O_WRONLY
  return access | (flags & appends ? O_APPEND : 0)
}

/** Node's WASI crashes if a garbage collection starts during one of V8's fast calls, and none is made through a proxy. */
const guarded = (calls: Calls): Calls => new Proxy(calls, { get: (_, name: string) => new Proxy(calls[name], {}) })

export function nodeWasi(executable: string, env: object): Wasi {
  const { WASI } = process.getBuiltinModule('node:wasi')
  // What it prints never gets here.
  const stdin = fs.openSync(process.getBuiltinModule('node:os').devNull, 'r')
  const wasi = new WASI({ version: 'preview1', args: [executable], env, stdin })
  const own = guarded(wasi.wasiImport)
  const opened = new Map<number, Opened>([[firstFolder, { folder: '/' }]])
  let memory: WebAssembly.Memory

  function callsWith(options: Partial<WASIOptions>): Calls {
    const other = new WASI({ version: 'preview1', ...options })
    other.initialize({ exports: { memory } })
    return guarded(other.wasiImport)
  }

  /** `act` gets a system, and the descriptor's number there. */
  function using(number: number, act: (calls: Calls, there: number) => number): number {
    const target = opened.get(number)
    if (!target) return number < firstFolder ? act(own, number) : Errno.BadDescriptor
    if ('calls' in target) return act(target.calls, input)
    const calls = callsWith({ preopens: { '/': target.folder } })
    try {
      return act(calls, firstFolder)
    } finally {
      calls.fd_close(firstFolder)
    }
  }

  // WASI opens it first, and so makes or empties the file, or has the error.
  const path_open: Calls[string] = (from, lookup, name, length, how, rights, inherited, flags, result) =>
    using(from, (calls, there) => {
      const errno = calls.path_open(there, lookup, name, length, how, rights, inherited, flags, result)
      if (errno !== Errno.None) return errno
      const view = new DataView(memory.buffer)
      const { folder } = opened.get(from) as { folder: string }
      const path = `${folder}/${Buffer.from(memory.buffer, name >>> 0, length)}`
      calls.fd_close(view.getUint32(result >>> 0, true))
      let number = firstFolder
      while (opened.has(number)) number++
      const descriptor = fs.statSync(path).isDirectory() ? undefined : fs.openSync(path, accessMode(rights, flags))
      opened.set(
        number,
        descriptor === undefined ? { folder: path } : { descriptor, calls: callsWith({ stdin: descriptor }) },
      )
      view.setUint32(result >>> 0, number, true)
      return errno
    })

  // The standard streams are Node's own.
  function fd_close(number: number): number {
    const target = opened.get(number)
    if (target && 'descriptor' in target) fs.closeSync(target.descriptor)
    opened.delete(number)
    return Errno.None
  }

  const routed = Object.keys(wasi.wasiImport).map((name): [string, Calls[string]] => {
    const call = (calls: Calls, values: unknown[]): number => calls[name](...values)
    // A descriptor that is not the first argument is always the root's, which has the same number there.
    if (name === 'path_symlink') return [name, (...values) => using(firstFolder, (calls) => call(calls, values))]
    if (!/^(?:fd|path)_/.test(name)) return [name, (...values) => call(own, values)]
    return [name, (number, ...values) => using(number, (calls, there) => call(calls, [there, ...values]))]
  })
  return {
    wasiImport: { ...Object.fromEntries(routed), path_open, fd_close },
    start(instance) {
      memory = instance.exports.memory as WebAssembly.Memory
      wasi.start(instance)
    },
  }
}
