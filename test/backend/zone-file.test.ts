import { readFileSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ToolchainError } from '../../src/toolchain/errors.ts'
import { readZoneFile } from '../../src/toolchain/zone-file.ts'
import { temporaryProject } from '../helpers/project.ts'

const paris = readFileSync('/usr/share/zoneinfo/Europe/Paris')

function reader() {
  const path = temporaryProject().path('Zone')
  return (bytes: Buffer) => {
    writeFileSync(path, bytes)
    return readZoneFile(path)
  }
}

test('a zone has its transitions, and a file of another kind is passed over', () => {
  const read = reader()
  expect(read(paris)?.times).toContain(BigInt(Date.parse('1976-03-28T00:00Z') / 1000))
  expect(read(Buffer.from('# A list of leap seconds'))).toBeUndefined()
})

test('a zone that is cut short anywhere is refused by name', () => {
  const read = reader()
  const cut = fc.property(fc.integer({ min: 5, max: paris.length - 1 }), (length) => {
    expect(() => read(paris.subarray(0, length))).toThrow(/Zone is damaged/)
  })
  fc.assert(cut, { seed: 1 })
})

test('a changed byte gives ascending transitions of known types, or a refusal', () => {
  const read = reader()
  const changed = fc.property(fc.integer({ min: 5, max: paris.length - 1 }), fc.nat(255), (at, byte) => {
    const bytes = Buffer.from(paris).fill(byte, at, at + 1)
    let zone: ReturnType<typeof read>
    try {
      zone = read(bytes)
    } catch (error) {
      return error instanceof ToolchainError
    }
    const { header, times, rest } = zone!
    return times.every((time, index) => rest[index] < header.readUInt32BE(36) && !(time <= times[index - 1]))
  })
  fc.assert(changed, { seed: 1, numRuns: 1000 })
})
