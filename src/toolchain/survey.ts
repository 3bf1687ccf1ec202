// What this machine has of all that building for a target can need. It asks as a build would.
import { normalize } from 'node:path'
import type { Options } from '../options.ts'
import type { Cache } from './cache.ts'
import { staticCLibraryAdvice } from './diagnostics.ts'
import { ToolchainError } from './errors.ts'
import { findLibrary } from './libraries.ts'
import { Linker } from './linker.ts'
import { describedLibraries } from './manifests.ts'
import { howToSupply } from './system-libraries.ts'
import type { Target } from './targets.ts'
import { findTools } from './tools.ts'

export interface Finding {
  readonly title: string
  /** Absent if it is missing. */
  readonly found?: string
}

export interface Survey {
  readonly findings: readonly Finding[]
  /** How to get what is missing. */
  readonly remedies: readonly string[]
  /** Of a program that needs none of the libraries. */
  readonly canBuild: boolean
}

function asResult(error: unknown): ToolchainError {
  if (error instanceof ToolchainError) return error
  throw error
}

export async function survey(target: Target, given: Options, cache: Cache): Promise<Survey> {
  const options = { ...given, target: target.name }
  const tools = await findTools(target, cache).catch(asResult)
  if (tools instanceof ToolchainError || tools.absence) {
    const { message } = tools instanceof ToolchainError ? tools : tools.absence!
    const remedies = [message, 'The libraries can be checked once there is a compiler.']
    return { findings: [{ title: 'C compiler' }], remedies, canBuild: false }
  }
  const findings: Finding[] = [{ title: 'C compiler', found: `${tools.objectCompiler.join(' ')} (${tools.family})` }]
  const remedies: string[] = []

  const cArchives = await new Linker(tools, options, cache).staticLibraries()
  if (!cArchives) remedies.push(staticCLibraryAdvice)
  if (cArchives?.length !== 0) findings.push({ title: 'static C library', found: cArchives && normalize(cArchives[0]) })

  const missing = []
  for (const description of describedLibraries()) {
    const library = await findLibrary(description, tools, options, cache).catch(asResult)
    const isMissing = library instanceof ToolchainError
    const found = isMissing ? undefined : `${library.version ?? 'found'}${library.loads ? ', as a shared library' : ''}`
    findings.push({ title: description.title, found })
    if (isMissing) missing.push(description)
  }
  if (missing.length > 0) {
    remedies.push(`Only a program that uses a library needs it. ${howToSupply(missing, target)}`)
  }
  return { findings, remedies, canBuild: true }
}
