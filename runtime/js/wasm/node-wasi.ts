// The system of a program under Node: no input, and this machine's files.
import { fs } from '../node.ts'
import type { Wasi } from './instance.ts'

type SystemCall = (...values: unknown[]) => number

/** After the standard streams, as the one folder that is opened for the program. */
const root = 3

/** Node closes nothing that a program has left open, so `close` does. */
export function nodeWasi(executable: string, env: object): Wasi & { close(): void } {
  const { WASI } = process.getBuiltinModule('node:wasi')
  // What it prints never gets here. The thread closes this descriptor when it ends.
  const stdin = fs.openSync(process.getBuiltinModule('node:os').devNull, 'r')
  const wasi = new WASI({ version: 'preview1', args: [executable], env, preopens: { '/': '/' }, stdin })
  // Node's WASI crashes if a garbage collection starts during one of V8's fast calls, and none is made through a proxy.
  const proxies = Object.entries(wasi.wasiImport).map(([name, call]) => [name, new Proxy(call, {})])
  const calls: Record<string, SystemCall> = Object.fromEntries(proxies)
  const opened = new Set([root])
  let memory: WebAssembly.Memory | undefined

  const path_open: SystemCall = (...values) => {
    const errno = calls.path_open(...values)
    if (errno === 0) opened.add(new DataView(memory!.buffer).getUint32((values.at(-1) as number) >>> 0, true))
    return errno
  }
  // The standard streams are Node's own.
  const fd_close = (descriptor: number) => (opened.delete(descriptor) ? calls.fd_close(descriptor) : 0)
  return {
    wasiImport: { ...calls, path_open, fd_close },
    start(instance) {
      memory = instance.exports.memory as WebAssembly.Memory
      wasi.start(instance)
    },
    close: () => opened.forEach(fd_close),
  }
}
