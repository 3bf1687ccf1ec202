// Reads the symbols of a WebAssembly object file, whose format is in Linking.md of the WebAssembly tool conventions.
import type { Detail, ObjectSymbols } from './object-file.ts'

const sectionIds = { custom: 0, imports: 2, code: 10, data: 11 }
const subsections = { initFunctions: 6, symbols: 8 }
const kinds = { function: 0, data: 1, section: 3 }
const flags = { weak: 1, local: 2, undefined: 0x10, exported: 0x20, named: 0x40 }
const typeIndexRelocation = 6
const relocationsWithAddend: ReadonlySet<number> = new Set([3, 4, 5, 8, 9, 11, 21, 23])

export const isWasm = (file: Buffer): boolean => file.toString('latin1', 0, 4) === '\0asm'

class Reader {
  readonly file: Buffer
  at: number

  constructor(file: Buffer, at = 0) {
    this.file = file
    this.at = at
  }

  /** Also passes over a signed one. */
  number(): number {
    let value = 0
    for (let scale = 1; ; scale *= 128) {
      const byte = this.file[this.at++]
      value += (byte & 127) * scale
      if (!(byte & 128)) return value
    }
  }

  bytes(): Buffer {
    const length = this.number()
    return this.file.subarray(this.at, (this.at += length))
  }

  text(): string {
    return this.bytes().toString('latin1')
  }

  list<Item>(read: () => Item): Item[] {
    return Array.from({ length: this.number() }, read)
  }

  /** Sections and subsections alike are a number and a content. */
  parts(): [id: number, content: Reader][] {
    const parts: [number, Reader][] = []
    while (this.at < this.file.length) parts.push([this.number(), new Reader(this.bytes())])
    return parts
  }
}

interface WasmSymbol {
  readonly name: string
  readonly flags: number
  /** For a function or data that is defined: the symbols that its body or segment refers to. */
  readonly uses?: readonly number[]
}

/** The names of the imported functions, which take the first indexes. */
function importedFunctions(section: Reader | undefined): string[] {
  const names = section?.list(() => {
    const [, name, kind] = [section.text(), section.text(), section.number()]
    const [isTable, isMemory] = [kind === 1, kind === 2]
    if (isTable) section.number()
    const first = section.number()
    if (kind !== kinds.function) section.number()
    if ((isTable || isMemory) && first & 1) section.number()
    return kind === kinds.function ? [name] : []
  })
  return names?.flat() ?? []
}

/** For each function's body, or each data segment, the symbols that it refers to. */
function usesIn(section: Reader | undefined, relocations: Reader | undefined, isData: boolean): number[][] {
  const ends = section?.list(() => {
    // A segment starts with its flags and an `i32.const`.
    for (let skipped = 0; isData && skipped < 4; skipped++) section.number()
    section.bytes()
    return section.at
  })
  const uses = (ends ?? []).map((): number[] => [])
  let current = 0
  relocations?.number()
  relocations?.list(() => {
    const [type, offset, symbol] = [relocations.number(), relocations.number(), relocations.number()]
    if (relocationsWithAddend.has(type)) relocations.number()
    while (offset >= ends![current]) current++
    if (type !== typeIndexRelocation) uses[current].push(symbol)
  })
  return uses
}

function readSymbol(table: Reader, imports: readonly string[], bodies: number[][], segments: number[][]): WasmSymbol {
  const [kind, bits] = [table.number(), table.number()]
  const isDefined = !(bits & flags.undefined)
  if (kind === kinds.data) {
    const name = table.text()
    if (!isDefined) return { name, flags: bits }
    const [segment] = [table.number(), table.number(), table.number()]
    return { name, flags: bits, uses: segments[segment] ?? [] }
  }
  const index = table.number()
  const name = kind !== kinds.section && (isDefined || bits & flags.named) ? table.text() : imports[index]
  // Globals, tables and tags are the linker's business.
  if (kind !== kinds.function) return { name: '', flags: flags.local }
  const uses = isDefined ? (bodies[index - imports.length] ?? []) : undefined
  return { name: name === '__main_argc_argv' ? 'main' : name, flags: bits, uses }
}

export function readWasm(file: Buffer, detail: Detail): ObjectSymbols {
  const parts = new Reader(file, 8).parts()
  const sections = new Map(parts.map(([id, content]) => [id === sectionIds.custom ? content.text() : id, content]))
  const linking = sections.get('linking')!
  linking.number()
  const tables = new Map(linking.parts())
  const imports = importedFunctions(sections.get(sectionIds.imports))
  const isDetailed = detail === 'references'
  const bodies = isDetailed ? usesIn(sections.get(sectionIds.code), sections.get('reloc.CODE'), false) : []
  const segments = isDetailed ? usesIn(sections.get(sectionIds.data), sections.get('reloc.DATA'), true) : []
  const [table, constructors] = [tables.get(subsections.symbols), tables.get(subsections.initFunctions)]
  const symbols = table?.list(() => readSymbol(table, imports, bodies, segments)) ?? []

  const reachedFrom = (first: WasmSymbol): string[] => {
    const globals = new Set<string>()
    const visited = new Set([first])
    for (const { uses = [] } of visited) {
      for (const symbol of uses.map((index) => symbols[index])) {
        if (symbol.flags & flags.local) visited.add(symbol)
        else globals.add(symbol.name)
      }
    }
    return [...globals]
  }

  const result: ObjectSymbols = { defines: Object.create(null), roots: [], undefined: [], optional: [] }
  for (const symbol of symbols) {
    const isWeak = symbol.flags & flags.weak
    if (symbol.flags & flags.local || (detail === 'strong' && isWeak)) continue
    if (symbol.uses) result.defines[symbol.name] = reachedFrom(symbol)
    else result.undefined.push(symbol.name)
    if (!symbol.uses && isWeak) result.optional.push(symbol.name)
    if (symbol.flags & flags.exported) result.roots.push(...reachedFrom(symbol))
  }
  constructors?.list(() => {
    const [, index] = [constructors.number(), constructors.number()]
    result.roots.push(...reachedFrom(symbols[index]))
  })
  return result
}
