// Reads a time zone in the TZif format of RFC 8536. The runtime trusts what is accepted here.
import { readFileSync } from 'node:fs'
import { ToolchainError } from './errors.ts'

/** The 64-bit part of the file. */
export interface ZoneFile {
  readonly header: Buffer
  readonly times: readonly bigint[]
  /** What follows the times, with the rule for later years. */
  readonly rest: Buffer
}

const headerSize = 44
const typeSize = 6
/** For each count in a header, the bytes that one item takes. */
const itemSizes = { 32: [1, 1, 8, 5, typeSize, 1], 64: [1, 1, 12, 9, typeSize, 1] }

const abbreviation = String.raw`(?:[A-Za-z]+|<[\w+-]+>)`
const duration = String.raw`[+-]?\d{1,3}(?::\d\d){0,2}`
const change = String.raw`,(?:M(?:1[0-2]|[1-9])\.[1-5]\.[0-6]|J?\d{1,3})(?:/${duration})?`
const footer = new RegExp(`^\n(?:${abbreviation}${duration}(?:${abbreviation}(?:${duration})?${change}${change})?)?\n$`)

/** Of a header and its data. */
function sizeOf(part: Buffer, bits: 32 | 64): number {
  if (part.length < headerSize) return Number.POSITIVE_INFINITY
  return itemSizes[bits].reduce((size, item, index) => size + item * part.readUInt32BE(20 + index * 4), headerSize)
}

function parse(part: Buffer): ZoneFile | undefined {
  const size = sizeOf(part, 64)
  if (size > part.length || !footer.test(part.toString('latin1', size))) return undefined
  const [timeCount, typeCount, letterCount] = [32, 36, 40].map((offset) => part.readUInt32BE(offset))
  const times = Array.from({ length: timeCount }, (_, index) => part.readBigInt64BE(headerSize + index * 8))
  const rest = part.subarray(headerSize + timeCount * 8)
  const nameOffsets = Array.from({ length: typeCount }, (_, index) => rest[timeCount + (index + 1) * typeSize - 1])
  const isSound =
    typeCount > 0 &&
    times.every((time, index) => rest[index] < typeCount && (index === 0 || time > times[index - 1])) &&
    nameOffsets.every((offset) => offset < letterCount)
  return isSound ? { header: part.subarray(0, headerSize), times, rest } : undefined
}

/** Undefined for a file of another kind, or one with only the 32-bit part. */
export function readZoneFile(path: string): ZoneFile | undefined {
  const file = readFileSync(path)
  if (file.toString('latin1', 0, 4) !== 'TZif' || file[4] === 0) return undefined
  const zone = parse(file.subarray(sizeOf(file, 32)))
  if (!zone) throw new ToolchainError(`The time zone file ${path} is damaged. Install it again, or set TZDIR.`)
  return zone
}
