// Whether a program can load PHP that the build has not seen, and what such code may then find and must leave alone.

import { type Diagnostic, type Span, spanOf } from '../diagnostics/diagnostic.ts'
import { manifests } from '../manifests.ts'
import type { Statement } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { servedLike } from './builtin-libraries.ts'
import { type Builtins, nameKinds } from './builtins.ts'
import { remember } from './collections.ts'
import type { Discovery } from './discovery.ts'
import { liveCode } from './live-code.ts'
import { type ConstantInfo, candidateNames, type Program, type ProgramFile } from './program.ts'
import { hole, isExact } from './symbolic-values.ts'
import { contains } from './syntax-queries.ts'
import { usageOf } from './usage.ts'
import type { Place } from './usage-types.ts'

/** An `eval`, or an include of a file that the build cannot know. */
export interface LoadSite {
  readonly kind: 'eval' | 'include'
  readonly place: Place
  readonly at: Span
}

const fileWriters = new Set(['file_put_contents', 'fwrite', 'fputs', 'copy', 'rename', 'dumpfile'])
const writesByFile = new WeakMap<ProgramFile, boolean>()

/** By a function, or by a method such as those of `SplFileObject` and Symfony's `Filesystem`. */
function writesFiles(file: ProgramFile): boolean {
  return remember(writesByFile, file, () => {
    const { references, calledMethods } = usageOf(file)
    const functions = references.flatMap(({ kind, name }) => (kind === 'function' ? candidateNames(name) : []))
    return [...functions, ...calledMethods].some((name) => fileWriters.has(lowerCase(name)))
  })
}

/** `paths` are what an include's path may be, with holes, and `found` those of them that name a file now. */
export function mayLoadUnseenFile(
  { options, files }: Discovery,
  { file, guarded }: Place,
  paths: readonly string[],
  found: readonly string[],
): boolean {
  if (options.interpreter === 'never') return false
  if (paths.length > 0 && paths.every((path) => path.endsWith('/autoload.php'))) return false
  const isUnknown = paths.length === 0 || !paths.every(isExact)
  if (file.origin !== 'own') return isUnknown && found.length === 0
  // With --include, the user has said which files these are.
  if (isUnknown)
    return options.include.length === 0 && (found.length === 0 || paths.some((path) => path.startsWith(hole)))
  const mayAppear = (): boolean =>
    guarded ||
    paths.some((path) => path.includes('://')) ||
    files.some((one) => one.origin === 'own' && writesFiles(one))
  return found.length === 0 && mayAppear()
}

/** The one that best explains why the program gets the interpreter; none if it can reach none. */
export function firstLoadSite({ files }: Discovery, includes: readonly LoadSite[]): LoadSite | undefined {
  const evals = files.flatMap((file) =>
    usageOf(file).evals.map(({ node, place }): LoadSite => ({ kind: 'eval', place, at: spanOf(file.source, node) })),
  )
  const sites = [...evals, ...includes]
  const own = sites.find(({ place }) => place.file.origin === 'own')
  if (own || sites.length === 0) return own
  const isLive = liveCode(files)
  return sites.find(({ place }) => isLive(place))
}

export const interpreterLinked = ({ kind, at }: LoadSite): Diagnostic => ({
  code: 'interpreter-linked',
  severity: 'warning',
  at,
  message: `This ${kind} can load code that the build has not seen, so the program gets the interpreter`,
  help: 'That makes it larger, and some of its calls slower. Say what you want with --interpreter always or never.',
})

/** The builtins for loaded code: all that need no outside library beyond those of the `reached` ones. */
export function builtinsForLoadedCode(builtins: Builtins, reached: readonly ProgramFile[]): ProgramFile[] {
  const reader = builtins.find('function', '__included_source', true)!
  const isServed = servedLike(
    builtins,
    [...reached, reader],
    (extension) => !!manifests().get(extension)?.alwaysForLoadedCode,
  )
  const all = nameKinds.flatMap((kind) =>
    builtins.visibleNames(kind).flatMap((name) => builtins.find(kind, name) ?? []),
  )
  return builtins.closure([...reached, reader, ...[...all, ...builtins.optionalClasses()].filter(isServed)])
}

export function unlinkedConstants(builtins: Builtins, linked: readonly ProgramFile[]): string[] {
  const files = new Set(linked)
  return builtins
    .visibleNames('constant')
    .filter((name) => !files.has(builtins.find('constant', name)!))
    .map(lowerCase)
}

/**
 * The classes and functions that loaded code must not declare, because compiled code is bound to what the build found
 * under their names. Each is its kind and its name, in lower case.
 */
export function boundNames(discovery: Discovery): string[] {
  const { declarations, builtins } = discovery
  const names = new Set<string>()
  for (const file of discovery.files) {
    for (const { kind, name } of usageOf(file).references) {
      if (kind === 'constant') continue
      const declared = (text: string): readonly { file: ProgramFile; topLevel: boolean }[] =>
        kind === 'class'
          ? declarations.classes(text).map((one) => ({ ...one, topLevel: one.file.topLevelClasses.includes(one.node) }))
          : declarations.functions(text)
      const [only, another] = candidateNames(name).flatMap(declared)
      const isBound = only && !another && only.topLevel
      const isBuiltin = isBound && builtins.provides(kind, name.fallback ?? name.resolved)
      if (isBuiltin ? name.fallback : isBound && only.file !== file && discovery.options.mode === 'release') {
        // The global name matters only to a call that fell back on it.
        const isFoundFirst = declared(name.resolved).length > 0
        for (const text of isFoundFirst ? [name.resolved] : candidateNames(name))
          names.add(`${kind} ${lowerCase(text)}`)
      }
    }
  }
  return [...names]
}

/** Whether the constant is declared before the program does anything, so that loaded code cannot define it first. */
export function precedesLoadedCode({ entry, preloads }: Program, { file, value }: ConstantInfo): boolean {
  if (file !== entry || preloads.length > 0) return false
  const statements = entry.script.body.flatMap((one) => (one.kind === 'Namespace' ? one.body : [one]))
  const end = statements.findIndex((one) => one.kind === 'Const' && one.items.some((item) => item.value === value))
  return end >= 0 && statements.slice(0, end).every(runsNoCode)
}

function runsNoCode(statement: Statement): boolean {
  switch (statement.kind) {
    case 'Use':
    case 'Function':
      return true
    case 'Declare':
      return !statement.body
    case 'Const':
      return !contains(statement, ({ kind }) => kind === 'New' || kind === 'ClassConstant')
    default:
      return false
  }
}
