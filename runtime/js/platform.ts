// Bytes and printing in Node, whose Buffer is quicker than what the standards offer. The parts that are built for
// browsers get platform.web.ts in its place.
import type { OutputHook } from './host.ts'

/** Its content is arbitrary. */
export const allocate = (size: number): Uint8Array => Buffer.allocUnsafe(size)

/** Makes bytes from elsewhere fit for these functions, without a copy. */
export const adopt = ({ buffer, byteOffset, length }: Uint8Array): Uint8Array => Buffer.from(buffer, byteOffset, length)

/** As the application gets it. */
export const copyOf = (bytes: Uint8Array): Uint8Array => Buffer.from(bytes)

/** Gives the number of bytes, for which there must be room. */
export const writeText = (bytes: Uint8Array, start: number, text: string): number =>
  (bytes as Buffer).write(text, start)

export const readText = (bytes: Uint8Array, start: number, end: number): string =>
  (bytes as Buffer).toString('utf8', start, end)

/** One character for each byte, which is the right one for ASCII. */
export const readCharacters = (bytes: Uint8Array, start: number, end: number): string =>
  (bytes as Buffer).toString('latin1', start, end)

/** Takes what PHP prints as it comes, where there is a place for that. */
export const printBytes: ((bytes: Uint8Array) => void) | undefined = (bytes) => void process.stderr.write(bytes)

export const printLine: OutputHook = (line) => void process.stderr.write(`${line}\n`)
