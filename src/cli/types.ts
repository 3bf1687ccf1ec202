// `php-native types`: writes the TypeScript declarations, with no bundler or toolchain.
import { basename, relative } from 'node:path'
import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import { writeDeclarations } from '../exports/declarations.ts'
import { isAutoloader, loadProgramWithExports } from '../exports/load.ts'
import { UsageError } from '../options.ts'
import { isWindows } from '../paths.ts'
import { importedEntries } from '../plugin/imports.ts'
import { createProgramCache } from '../program/load.ts'
import { resolveEntry } from '../request.ts'
import type { Invocation } from './arguments.ts'
import { printDiagnostics } from './report.ts'

function refuseNamesakes(entries: readonly string[]): void {
  for (const entry of entries) {
    const first = entries.find((other) => basename(other) === basename(entry))!
    if (first === entry) continue
    const both = [first, entry].map((path) => relative('.', path)).join(' and ')
    throw new UsageError(`On Windows, TypeScript cannot tell ${both} apart. Rename one of them.`)
  }
}

export function types({ operands, options }: Invocation): number {
  const named = operands.map((operand) => resolveEntry(operand, options.cwd))
  const entries = new Set(named.length > 0 ? named : importedEntries(options.cwd))
  if (entries.size === 0) throw new UsageError('No script here imports a "./FILE.php?native". Name the PHP files.')
  if (isWindows) refuseNamesakes([...entries])
  const cache = createProgramCache()
  const errors = [...entries].flatMap((entry) => {
    if (isAutoloader(entry) && options.exportClass.length === 0) {
      console.error(`Skipped ${relative('.', entry)}: name its classes with --export-class`)
      return []
    }
    const { program, exports } = loadProgramWithExports({ entry, options }, cache)
    // Packages may not be installed yet, and only the signatures matter here.
    const spoilsSignatures = ({ code, phpLevel }: Diagnostic) =>
      code.startsWith('export-') || phpLevel === 'Parse error'
    const found = program.diagnostics.filter(spoilsSignatures)
    if (found.length === 0) console.error(`Wrote ${relative('.', writeDeclarations(entry, exports))}`)
    return found
  })
  printDiagnostics(errors, options.diagnostics, false)
  return errors.length > 0 ? 1 : 0
}
