// Loads a program together with the generated file that serves its exports.
//
// That file names classes, which may bring in more files with more to say about the signatures. So the program is
// loaded until the file stops changing; a rebuild starts from the last one, and usually loads once.
import { basename } from 'node:path'
import { isError } from '../diagnostics/diagnostic.ts'
import { loadProgram, type ProgramCache, type ProgramRequest, type Timer } from '../program/load.ts'
import type { Program } from '../program/program.ts'
import { prologueFor } from './prologue.ts'
import { type Exports, surveyExports } from './signatures.ts'

/** A project sets `exportClass` once for all of its entries, and this is the one that exports those classes. */
export const isAutoloader = (entry: string): boolean => basename(entry) === 'autoload.php'

export function loadProgramWithExports(
  request: ProgramRequest,
  cache: ProgramCache,
  timer?: Timer,
): { program: Program; exports?: Exports } {
  const requested = isAutoloader(request.entry) ? request.options.exportClass : []
  const cacheKey = `exports ${request.entry}`
  let prologue = cache.get(cacheKey)?.value as string | undefined
  for (const tried = new Set([prologue]); ; tried.add(prologue)) {
    const program = loadProgram({ ...request, prologue, requiresEntry: requested.length > 0 }, cache, timer)
    // In a file that does not parse, the signatures may be broken too.
    if (program.files.some((file) => file.diagnostics.some(isError))) return { program }
    const { survey, diagnostics } = surveyExports(program, requested)
    prologue = survey && prologueFor(survey)
    if (!tried.has(prologue)) continue
    cache.set(cacheKey, { stamp: '', value: prologue })
    const whole = { ...program, exported: survey?.code, diagnostics: [...program.diagnostics, ...diagnostics] }
    return { program: whole, exports: survey?.exports }
  }
}
