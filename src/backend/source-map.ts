// Maps lines of assembly to places in PHP files.
//
// Both emitters leave their positions as line-table directives, which the C compiler carries through its optimiser.
// C has no way to state a column, so the column goes into a made-up file name.

export interface Listing {
  readonly text: string
  readonly files: readonly string[]
}

interface Mapping {
  /** The first and the last line of assembly, counted from 1. */
  readonly assemblyLine: number
  lastAssemblyLine: number
  readonly file: string
  readonly line: number
  readonly column: number
}

export const markName = (file: number, column?: number): string => `php-source-${file}-${column ?? ''}`

const debugSection = /^\.section\s+(?:\.debug_|__DWARF)/
const sectionChange = /^\.(?:section|text|data|bss)\b/
const routineEnd = /^\.(?:cfi_endproc|size)\b/
const noise = /^(?:\.(?:file|loc|ident|cfi_\w+)\b|\.L(?:VL|F[BE]|B[BEI]|text|etext)\d+:|$)/

export function mapToSource(listings: readonly Listing[]): { assembly: string; map: string } {
  const lines: string[] = []
  const mappings: Mapping[] = []
  for (const { text, files } of listings) {
    const marks = new Map<string, { file: string; column: string }>()
    let place: Pick<Mapping, 'file' | 'line' | 'column'> | undefined
    let current: Mapping | undefined
    let isDebugData = false
    for (const written of text.split('\n')) {
      const line = written.trim()
      const file = /^\.file\s+(\d+) .*"php-source-(\d+)-(\d*)"/.exec(line)
      if (file) marks.set(file[1], { file: files[Number(file[2])], column: file[3] })
      const location = /^\.loc\s+(\d+) (\d+) (\d+)/.exec(line)
      // Code inlined from the runtime has no mark, and stays with the statement that it is part of.
      const mark = location && marks.get(location[1])
      if (mark) place = { file: mark.file, line: Number(location[2]), column: Number(mark.column || location[3]) }
      if (routineEnd.test(line)) place = current = undefined
      if (sectionChange.test(line)) isDebugData = debugSection.test(line)
      if (isDebugData || noise.test(line)) continue
      const isInstruction = /^[a-z]/.test(line) && !/^\S+:/.test(line)
      lines.push(isInstruction ? `\t${line}` : line)
      if (!isInstruction || !place) continue
      if (current && current.file === place.file && current.line === place.line && current.column === place.column) {
        current.lastAssemblyLine = lines.length
      } else mappings.push((current = { assemblyLine: lines.length, lastAssemblyLine: lines.length, ...place }))
    }
  }
  const entries = mappings.map((mapping) => `  ${JSON.stringify(mapping)}`).join(',\n')
  return { assembly: `${lines.join('\n')}\n`, map: `{"version": 1, "mappings": [\n${entries}\n]}\n` }
}
