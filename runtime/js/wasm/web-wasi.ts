// The system of a program in a browser: no input, and a file system in memory that starts with an empty /tmp.
import { Directory, File, OpenFile, PreopenDirectory, WASI } from '@bjorn3/browser_wasi_shim'
import type { Wasi } from './instance.ts'

export function webWasi(): Wasi {
  const standardStreams = [0, 1, 2].map(() => new OpenFile(new File([])))
  const root = new PreopenDirectory('/', new Map([['tmp', new Directory([])]]))
  return new WASI(['/program.wasm'], ['PHP_NATIVE_CALLS=serve'], [...standardStreams, root], { debug: false }) as Wasi
}
