// Loads a program together with the generated file that serves its exports.
//
// That file names classes, which may bring in more files with more to say about the signatures. So the program is
// loaded until the file stops changing; a rebuild starts from the last one, and usually loads once.
import { isError } from '../diagnostics/diagnostic.ts'
import { loadProgram, type ProgramCache, type ProgramRequest, type Timer } from '../program/load.ts'
import type { Program } from '../program/program.ts'
import { type ExportSurvey, type Exports, surveyExports } from './signatures.ts'

/** Names are made of letters, digits and backslashes, so they need no escaping. */
function prologueFor({ functionNames, classNames, absentClasses }: ExportSurvey): string {
  const functions = functionNames.map((name) => `'${name}'`)
  const classes = [...classNames, ...absentClasses].map((name) => `\\${name}::class`)
  return `<?php\n\\Native\\serve_exports([${functions.join(', ')}], [${classes.join(', ')}]);\n`
}

export function loadProgramWithExports(
  request: ProgramRequest,
  cache: ProgramCache,
  timer?: Timer,
): { program: Program; exports?: Exports } {
  const cacheKey = `exports ${request.entry}`
  let prologue = cache.get(cacheKey)?.value as string | undefined
  for (const tried = new Set([prologue]); ; tried.add(prologue)) {
    const program = loadProgram({ ...request, prologue }, cache, timer)
    // In a file that does not parse, the signatures may be broken too.
    if (program.files.some((file) => file.diagnostics.some(isError))) return { program }
    const survey = surveyExports(program)
    prologue = survey?.functionNames.length ? prologueFor(survey) : undefined
    if (!tried.has(prologue)) continue
    cache.set(cacheKey, { stamp: '', value: prologue })
    const diagnostics = [...program.diagnostics, ...(survey?.diagnostics ?? [])]
    return { program: { ...program, diagnostics }, exports: prologue ? survey?.exports : undefined }
  }
}
