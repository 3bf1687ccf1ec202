// Reads from a 64-bit executable the shared libraries that it loads.

const elf = { dynamicSection: 6, needed: 1n }
const machO = { headerSize: 32, loadLibrary: 0xc }
/** Every machine of the target's kind has these. */
const ofTheSystem = /^(?:lib(?:c|m|dl|pthread)\.(?:so|musl)|ld-|\/usr\/lib\/|\/System\/)/

const textAt = (file: Buffer, start: number): string => file.toString('utf8', start, file.indexOf(0, start))

function elfNeeds(file: Buffer): string[] {
  const word = (offset: number): number => Number(file.readBigUInt64LE(offset))
  const sections = Array.from({ length: file.readUInt16LE(0x3c) }, (_, index) => word(0x28) + index * 64)
  const dynamic = sections.find((section) => file.readUInt32LE(section + 4) === elf.dynamicSection)
  if (dynamic === undefined) return []
  const strings = word(sections[file.readUInt32LE(dynamic + 40)] + 24)
  return Array.from({ length: word(dynamic + 32) / 16 }, (_, index) => word(dynamic + 24) + index * 16)
    .filter((entry) => file.readBigUInt64LE(entry) === elf.needed)
    .map((entry) => textAt(file, strings + word(entry + 8)))
}

function machONeeds(file: Buffer): string[] {
  const needs: string[] = []
  for (let left = file.readUInt32LE(16), at = machO.headerSize; left > 0; left--, at += file.readUInt32LE(at + 4)) {
    if (file.readUInt32LE(at) === machO.loadLibrary) needs.push(textAt(file, at + file.readUInt32LE(at + 8)))
  }
  return needs
}

/** `withCLibrary` also lists that, which a machine with another one, or an older one, lacks. */
export const sharedNeeds = (file: Buffer, withCLibrary = false): string[] =>
  (file.toString('latin1', 1, 4) === 'ELF' ? elfNeeds(file) : machONeeds(file)).filter(
    (name) => !ofTheSystem.test(name) || (withCLibrary && name.startsWith('libc.')),
  )
