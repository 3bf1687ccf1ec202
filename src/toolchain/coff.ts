// Windows' object files: what their symbols refer to, and an object that gives the linker instructions.
import type { Detail, ObjectSymbols } from './object-file.ts'

const COFF_X86_64 = 0x8664
const [HEADER_SIZE, SECTION_SIZE, RELOCATION_SIZE] = [20, 40, 10]
const storage = { external: 2, local: 3, weak: 105 }
const flags = { directives: 0xa00, manyRelocations: 0x1000000 }
const SELECT_ANY = 2

/** An object with very many sections has a longer header, and wider section numbers. */
const isBig = (file: Buffer): boolean => file.readUInt32LE(0) === 0xffff0000

export const isCoff = (file: Buffer): boolean => file.readUInt16LE(isBig(file) ? 6 : 0) === COFF_X86_64

interface CoffSymbol {
  readonly name: string
  /** From 1, and 0 if it is undefined. */
  readonly section: number
  readonly isGlobal: boolean
  readonly isWeak: boolean
}

function symbolsOf(file: Buffer): CoffSymbol[] {
  const [size, field] = isBig(file) ? [20, 48] : [18, 8]
  const [start, count] = [file.readUInt32LE(field), file.readUInt32LE(field + 4)]
  const recordAt = (index: number): number => start + size * index
  const sectionOf = (record: number): number => {
    const number = isBig(file) ? file.readInt32LE(record + 12) : file.readUInt16LE(record + 12)
    return number < 0 || (!isBig(file) && number >= 0xff00) ? 0 : number
  }
  const nameOf = (record: number): string => {
    if (file.readUInt32LE(record) !== 0) return file.toString('latin1', record, record + 8).replace(/\0.*/s, '')
    const text = recordAt(count) + file.readUInt32LE(record + 4)
    return file.toString('latin1', text, file.indexOf(0, text))
  }
  const symbols: CoffSymbol[] = []
  const merged = new Set<number>()
  for (let index = 0; index < count; index += 1 + file[recordAt(index + 1) - 1]) {
    const [record, extra] = [recordAt(index), recordAt(index + 1)]
    const [name, kind, hasExtra] = [nameOf(record), file[extra - 2], file[extra - 1] > 0]
    // A weak symbol stands for another, which holds its default.
    const section = sectionOf(kind === storage.weak ? recordAt(file.readUInt32LE(extra)) : record)
    if (kind === storage.local && hasExtra && file[extra + 14] === SELECT_ANY) merged.add(section)
    // The compiler's own, such as `.refptr.name` and `__real@0`, are no concern of other files.
    const isGlobal = (kind === storage.external || kind === storage.weak) && !/^\.|[@?]/.test(name)
    symbols[index] = { name, section, isGlobal, isWeak: kind === storage.weak || merged.has(section) }
  }
  return symbols
}

export function readCoff(file: Buffer, detail: Detail): ObjectSymbols {
  const result: ObjectSymbols = { defines: Object.create(null), roots: [], undefined: [], optional: [] }
  const symbols = symbolsOf(file)
  const [table, sectionCount] = isBig(file) ? [56, file.readUInt32LE(44)] : [HEADER_SIZE, file.readUInt16LE(2)]
  const headerOf = (section: number): number => table + SECTION_SIZE * (section - 1)

  const referencesOf = (section: number): CoffSymbol[] => {
    const header = headerOf(section)
    const start = file.readUInt32LE(header + 24)
    // A count too large for the header takes the place of the first relocation.
    const first = file.readUInt32LE(header + 36) & flags.manyRelocations ? 1 : 0
    const length = first ? file.readUInt32LE(start) - 1 : file.readUInt16LE(header + 32)
    return Array.from({ length }, (_, at) => symbols[file.readUInt32LE(start + RELOCATION_SIZE * (first + at) + 4)])
  }
  const reachedFrom = (first: number): string[] => {
    const globals = new Set<string>()
    const visited = new Set([first])
    for (const section of visited) {
      for (const symbol of referencesOf(section)) {
        if (symbol.isGlobal) globals.add(symbol.name)
        else if (symbol.section) visited.add(symbol.section)
      }
    }
    return [...globals]
  }

  for (const { name, section, isWeak } of symbols.filter(({ isGlobal }) => isGlobal)) {
    if (detail === 'strong' && isWeak) continue
    if (section) result.defines[name] = detail === 'references' ? reachedFrom(section) : []
    else {
      result.undefined.push(name)
      if (isWeak) result.optional.push(name)
    }
  }
  for (let section = 1; section <= sectionCount; section++) {
    const header = headerOf(section)
    if (file.toString('latin1', header, header + 6) === '.ctors') result.roots.push(...reachedFrom(section))
  }
  return result
}

/**
 * An object that lets these symbols stay undefined. The linker looks for undefined symbols before it drops unused
 * functions, so it would refuse those that only such functions refer to.
 */
export function objectExcusing(symbols: readonly string[]): Buffer {
  const directives = Buffer.from(symbols.map((symbol) => ` /alternatename:${symbol}=main`).join(''))
  const headers = Buffer.alloc(HEADER_SIZE + SECTION_SIZE)
  headers.writeUInt16LE(COFF_X86_64, 0)
  headers.writeUInt16LE(1, 2)
  headers.write('.drectve', HEADER_SIZE)
  headers.writeUInt32LE(directives.length, HEADER_SIZE + 16)
  headers.writeUInt32LE(headers.length, HEADER_SIZE + 20)
  headers.writeUInt32LE(flags.directives, HEADER_SIZE + 36)
  return Buffer.concat([headers, directives])
}
