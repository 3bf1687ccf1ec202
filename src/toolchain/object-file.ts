// Reads which symbols an object file defines, and what each of them refers to.
import { isCoff, readCoff } from './coff.ts'
import { isWasm, readWasm } from './wasm-object.ts'

export interface ObjectSymbols {
  /** Each global definition, with the global symbols that it reaches through local ones. */
  readonly defines: Record<string, string[]>
  /** What is reached whenever the file is linked. */
  readonly roots: string[]
  readonly undefined: string[]
  /** Those undefined symbols that may stay so. */
  readonly optional: string[]
}

/** How much to read: each definition with what it reaches, only the names, or only those that are not weak. */
export type Detail = 'references' | 'names' | 'strong'

const elf = { symbolTable: 2, relocations: 4, initArray: 14, finiArray: 15, local: 0, weak: 2 }
const machO = { symbolTable: 2, external: 0x01, typeMask: 0x0e, debugMask: 0xe0, weakReference: 0x40 }

const textAt = (file: Buffer, start: number): string => file.toString('latin1', start, file.indexOf(0, start))
const emptySymbols = (): ObjectSymbols => ({ defines: Object.create(null), roots: [], undefined: [], optional: [] })

interface Section {
  readonly type: number
  readonly start: number
  readonly end: number
  readonly link: number
  readonly info: number
}

function elfSections(file: Buffer): Section[] {
  const table = Number(file.readBigUInt64LE(0x28))
  // A count too large for the header is kept in the first section's size.
  const length = file.readUInt16LE(0x3c) || file.readUInt32LE(table + 32)
  return Array.from({ length }, (_, index) => {
    const field = (offset: number): number => file.readUInt32LE(table + 64 * index + offset)
    return { type: field(4), start: field(24), end: field(24) + field(32), link: field(40), info: field(44) }
  })
}

function readElf(file: Buffer, detail: Detail): ObjectSymbols {
  const result = emptySymbols()
  const sections = elfSections(file)
  const table = sections.find(({ type }) => type === elf.symbolTable)
  if (!table) return result
  const symbolAt = (index: number): number => table.start + 24 * index
  const bindingOf = (symbol: number): number => file[symbol + 4] >> 4
  const sectionOf = (symbol: number): number => file.readUInt16LE(symbol + 6)
  const nameOf = (symbol: number): string => textAt(file, sections[table.link].start + file.readUInt32LE(symbol))
  const relocations = new Map(sections.filter(({ type }) => type === elf.relocations).map((list) => [list.info, list]))

  const reachedFrom = (first: number): string[] => {
    const globals = new Set<number>()
    const visited = new Set([first])
    for (const section of visited) {
      const { start = 0, end = 0 } = relocations.get(section) ?? {}
      for (let relocation = start; relocation < end; relocation += 24) {
        const symbol = symbolAt(file.readUInt32LE(relocation + 12))
        if (bindingOf(symbol) === elf.local) visited.add(sectionOf(symbol))
        else globals.add(symbol)
      }
    }
    return Array.from(globals, nameOf)
  }

  for (let symbol = symbolAt(table.info); symbol < table.end; symbol += 24) {
    if (detail === 'strong' && bindingOf(symbol) === elf.weak) continue
    const name = nameOf(symbol)
    if (sectionOf(symbol) !== 0) result.defines[name] = detail === 'references' ? reachedFrom(sectionOf(symbol)) : []
    else {
      result.undefined.push(name)
      if (bindingOf(symbol) === elf.weak) result.optional.push(name)
    }
  }
  for (const [index, { type }] of sections.entries()) {
    if (type === elf.initArray || type === elf.finiArray) result.roots.push(...reachedFrom(index))
  }
  return result
}

/** Functions share a section here, so the file counts as needing all that any of them does. */
function readMachO(file: Buffer): ObjectSymbols {
  const result = emptySymbols()
  let command = 32
  for (let remaining = file.readUInt32LE(16); file.readUInt32LE(command) !== machO.symbolTable; ) {
    if (--remaining === 0) return result
    command += file.readUInt32LE(command + 4)
  }
  const [start, count, names] = [8, 12, 16].map((offset) => file.readUInt32LE(command + offset))
  for (let symbol = start; symbol < start + 16 * count; symbol += 16) {
    const type = file[symbol + 4]
    if (type & machO.debugMask || !(type & machO.external)) continue
    const name = textAt(file, names + file.readUInt32LE(symbol)).replace(/^_/, '')
    if (type & machO.typeMask) result.defines[name] = []
    else {
      result.undefined.push(name)
      if (file.readUInt16LE(symbol + 6) & machO.weakReference) result.optional.push(name)
    }
  }
  return { ...result, roots: result.undefined }
}

export function readObjectSymbols(file: Buffer, detail: Detail): ObjectSymbols {
  if (isWasm(file)) return readWasm(file, detail)
  if (isCoff(file)) return readCoff(file, detail)
  return file.toString('latin1', 1, 4) === 'ELF' ? readElf(file, detail) : readMachO(file)
}
