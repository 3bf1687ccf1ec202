// Tells which machine a static library was built for, so that several targets can be given the same folders.
import { readFileSync } from 'node:fs'
import type { TargetName } from '../options.ts'
import { isCoff } from './coff.ts'
import { isWasm } from './wasm-object.ts'

const SIGNATURE = '!<arch>\n'
const MEMBER_HEADER_SIZE = 60
const elfMachines: Readonly<Record<number, TargetName>> = { 62: 'linux-x86_64', 183: 'linux-aarch64' }
const machOProcessors: Readonly<Record<number, TargetName>> = { 7: 'macos-x86_64', 12: 'macos-aarch64' }

function machineOfObject(object: Buffer): TargetName | 'other' | undefined {
  if (object.length < 20) return undefined
  if (object.toString('latin1', 0, 4) === '\x7fELF') return elfMachines[object.readUInt16LE(18)] ?? 'other'
  if (isWasm(object)) return 'wasm32'
  if (isCoff(object)) return 'windows-x86_64'
  return object.readUInt32LE() === 0xfeedfacf ? (machOProcessors[object[4]] ?? 'other') : undefined
}

/** An archive that does not say, such as a universal or thin one, may be for any. */
export function mayBeFor(target: TargetName, path: string): boolean {
  const archive = readFileSync(path)
  if (archive.toString('latin1', 0, SIGNATURE.length) !== SIGNATURE) return true
  for (let at = SIGNATURE.length; at + MEMBER_HEADER_SIZE <= archive.length; ) {
    const header = archive.toString('latin1', at, (at += MEMBER_HEADER_SIZE))
    const size = Number(/\d+/.exec(header.slice(48, 58)))
    // BSD puts a long name before the content.
    const nameLength = Number(/^#1\/(\d+)/.exec(header)?.[1] ?? 0)
    const machine = machineOfObject(archive.subarray(at + nameLength, at + size))
    if (machine) return machine === target
    at += size + (size % 2)
  }
  return true
}
