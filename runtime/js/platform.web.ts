// What platform.ts describes, from the standards alone.
import type { OutputHook } from './host.ts'
import type * as Platform from './platform.ts'

const encoder = new TextEncoder()
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
const latin1 = new TextDecoder('latin1')

export const allocate: typeof Platform.allocate = (size) => new Uint8Array(size)

export const adopt: typeof Platform.adopt = (bytes) => bytes

export const copyOf: typeof Platform.copyOf = (bytes) => bytes.slice()

export const writeText: typeof Platform.writeText = (bytes, start, text) =>
  encoder.encodeInto(text, bytes.subarray(start)).written

export const readText: typeof Platform.readText = (bytes, start, end) => decoder.decode(bytes.subarray(start, end))

export const readCharacters: typeof Platform.readCharacters = (bytes, start, end) =>
  latin1.decode(bytes.subarray(start, end))

export const printBytes: typeof Platform.printBytes = undefined

export const printLine: OutputHook = (line, stream) => console[stream === 'stdout' ? 'log' : 'error'](line)
