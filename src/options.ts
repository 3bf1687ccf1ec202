// The one option schema. The command line, the plugin and the API all take their names, checks and help from it.
import { resolve } from 'node:path'
import { closest, distance } from 'fastest-levenshtein'

export const modes = ['dev', 'release'] as const
export const targetNames = [
  'linux-x86_64',
  'linux-aarch64',
  'macos-aarch64',
  'macos-x86_64',
  'windows-x86_64',
  'wasm32',
] as const
const emitForms = ['tokens', 'ast', 'ir', 'asm', 'c'] as const
const interpreterChoices = ['auto', 'always', 'never'] as const
// biome-ignore format: a word list
export const passNames = [
  'lower', 'refine', 'propagate', 'prune', 'simplify', 'dead-code', 'normalize', 'keeps', 'speculate', 'refcount',
] as const
const diagnosticFormats = ['pretty', 'json', 'php'] as const

export type Mode = (typeof modes)[number]
export type TargetName = (typeof targetNames)[number]
export type EmitForm = (typeof emitForms)[number]
export type PassName = (typeof passNames)[number]
export type DiagnosticFormat = (typeof diagnosticFormats)[number]

/** Checked options with their defaults filled in. */
export interface Options {
  /** `dev` builds fast, `release` runs fast. */
  readonly mode: Mode
  /** Symbols for `ifdef`. */
  readonly define: readonly string[]
  /** The machine to build for; the host when absent. */
  readonly target?: TargetName
  /** In own code, a variable changing type and code certain to throw are errors. */
  readonly strict: boolean
  /** Produce this form in place of an executable. */
  readonly emit?: EmitForm
  /** With `emit: 'ir'`, print each function as it leaves this pass. */
  readonly after?: PassName
  /** Also write FILE.s and FILE.map beside the output. */
  readonly sourceMap: boolean
  /** Also write FILE.licenses.txt, which lists the outside libraries in the executable. */
  readonly licenses: boolean
  /** Keep line tables and symbols, for debuggers and profilers. */
  readonly debug: boolean
  /** Report each phase's duration. */
  readonly timings: boolean
  /** Globs of more PHP files to compile in. */
  readonly include: readonly string[]
  /** Builtins to link for calls by computed name. */
  readonly keep: readonly string[]
  /** Globs of data files to carry inside the executable. */
  readonly embed: readonly string[]
  /** Globs of data files supplied beside the executable at run time. */
  readonly external: readonly string[]
  /** PHP extensions that a Composer package may require although the runtime lacks them. */
  readonly ignoreExtension: readonly string[]
  /** Classes that the entry vendor/autoload.php exports to JavaScript, each as `A\B` or `A\B as C`. */
  readonly exportClass: readonly string[]
  /** How many compilers and assemblers may run at once; by default one for each processor. */
  readonly jobs?: number
  /** Cap on the heap in bytes; it grows without limit when absent. */
  readonly heapSize?: number
  /** For `eval` and files that were not compiled; `auto` links it where the program can reach either. */
  readonly interpreter: (typeof interpreterChoices)[number]
  /** Link the system's shared libraries. */
  readonly dynamic: boolean
  /** C libraries for `extern` functions, such as `m` for libm. */
  readonly link: readonly string[]
  /** Folders to look for them in. */
  readonly linkPath: readonly string[]
  /** Folders that hold the target's PCRE2, zlib or SQLite, in include/ and lib/. */
  readonly libraryPrefix: readonly string[]
  /** Unpacked source releases of those libraries, to compile for the target. */
  readonly librarySource: readonly string[]
  /** How errors and warnings are printed. */
  readonly diagnostics: DiagnosticFormat
  /** The absolute folder that globs and relative paths start from. */
  readonly cwd: string
}

export type UserOptions = Partial<Options>

export type OptionSpec = { readonly help: string } & (
  | { readonly kind: 'flag' }
  | { readonly kind: 'choice'; readonly choices: readonly string[] }
  | { readonly kind: 'text' | 'list' | 'bytes' | 'count' | 'map'; readonly placeholder: string }
)

export const optionSchema: Readonly<Record<keyof Options, OptionSpec>> = {
  mode: { kind: 'choice', choices: modes, help: 'dev builds fast, release runs fast' },
  define: { kind: 'list', placeholder: 'symbol', help: 'Define a symbol for ifdef' },
  target: { kind: 'choice', choices: targetNames, help: 'The machine to build for (default: this one)' },
  strict: { kind: 'flag', help: 'Refuse own code that changes the type of a variable or is certain to throw' },
  emit: { kind: 'choice', choices: emitForms, help: 'Write this form in place of an executable' },
  after: { kind: 'choice', choices: passNames, help: 'With --emit ir, print each function as it leaves this pass' },
  sourceMap: { kind: 'flag', help: 'Also write FILE.s and FILE.map' },
  licenses: { kind: 'flag', help: 'Also write FILE.licenses.txt, which lists the libraries in the executable' },
  debug: { kind: 'flag', help: 'Let gdb and perf show PHP files, lines and function names' },
  timings: { kind: 'flag', help: 'Print the duration of each phase on stderr' },
  include: { kind: 'list', placeholder: 'glob', help: 'Compile in more PHP files' },
  keep: { kind: 'list', placeholder: 'name', help: 'Link a builtin that is called by a computed name' },
  embed: { kind: 'list', placeholder: 'glob', help: 'Carry data files inside the executable' },
  external: { kind: 'list', placeholder: 'glob', help: 'Data files supplied beside the executable at run time' },
  ignoreExtension: { kind: 'list', placeholder: 'name', help: 'Build although a package requires this extension' },
  exportClass: { kind: 'list', placeholder: 'class', help: 'Export a class from vendor/autoload.php to JavaScript' },
  jobs: {
    kind: 'count',
    placeholder: 'n',
    help: 'Run this many C compilers at once (default: one for each processor)',
  },
  heapSize: { kind: 'bytes', placeholder: 'bytes', help: 'Cap the heap' },
  interpreter: {
    kind: 'choice',
    choices: interpreterChoices,
    help: 'Link the interpreter for eval() and unseen files',
  },
  dynamic: { kind: 'flag', help: 'Link the shared libraries of the system' },
  link: { kind: 'list', placeholder: 'name', help: 'Link a C library for extern functions' },
  linkPath: { kind: 'list', placeholder: 'folder', help: 'Look for those libraries in this folder' },
  libraryPrefix: {
    kind: 'list',
    placeholder: 'folder',
    help: 'Find libraries for the target in its include/ and lib/',
  },
  librarySource: {
    kind: 'list',
    placeholder: 'folder',
    help: 'Compile PCRE2, zlib or SQLite from this source release',
  },
  diagnostics: { kind: 'choice', choices: diagnosticFormats, help: 'How errors and warnings are printed' },
  cwd: { kind: 'text', placeholder: 'folder', help: 'The folder that globs and relative paths start from' },
}

/** Not in the schema, since a bundler names its own outputs. */
export const outputOption: OptionSpec = {
  kind: 'text',
  placeholder: 'file',
  help: 'Where to write (default: ENTRY without its extension)',
}

/** The caller asked for something that makes no sense; the command line exits with status 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError'
}

/** A sentence offering the candidate nearest to a misspelt word, or nothing when none is near. */
export function suggestion(word: string, candidates: readonly string[]): string {
  const nearest = candidates.find((name) => word.length > 2 && name.startsWith(word)) ?? closest(word, candidates)
  const isNear = nearest.startsWith(word) || distance(word, nearest) <= Math.max(2, word.length / 2)
  return isNear ? ` Did you mean "${nearest}"?` : ''
}

const isText = (value: unknown): value is string => typeof value === 'string' && value !== ''
const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** What a value should have been, or undefined when it fits. */
function unmetExpectation(spec: OptionSpec, value: unknown): string | undefined {
  switch (spec.kind) {
    case 'flag':
      return typeof value === 'boolean' ? undefined : 'true or false'
    case 'choice':
      return spec.choices.includes(value as string) ? undefined : `one of ${spec.choices.join(', ')}`
    case 'text':
      return isText(value) ? undefined : 'a non-empty string'
    case 'list':
      return Array.isArray(value) && value.every(isText) ? undefined : 'a list of non-empty strings'
    case 'count':
      return Number.isSafeInteger(value) && (value as number) > 0 ? undefined : 'a positive whole number'
    case 'bytes':
      return Number.isSafeInteger(value) && (value as number) > 0 ? undefined : 'a positive whole number of bytes'
    case 'map':
      return isRecord(value) && Object.values(value).every(isText) ? undefined : `an object of ${spec.placeholder}`
  }
}

/** Throws a UsageError at the first option that is unknown or has a wrong value. */
export function checkOptions(given: unknown, schema: Readonly<Record<string, OptionSpec>>): void {
  if (!isRecord(given)) throw new UsageError('The options must be an object.')
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(schema, name)) {
      throw new UsageError(`Unknown option "${name}".${suggestion(name, Object.keys(schema))}`)
    }
    const spec = schema[name]
    const expectation = value === undefined ? undefined : unmetExpectation(spec, value)
    if (!expectation) continue
    const hint = spec.kind === 'choice' && isText(value) ? suggestion(value, spec.choices) : ''
    throw new UsageError(`Option "${name}" must be ${expectation}, not ${JSON.stringify(value)}.${hint}`)
  }
}

export function resolveOptions(given: UserOptions = {}, defaultMode: Mode = 'release'): Options {
  checkOptions(given, optionSchema)
  const absolute = (folders: readonly string[] = []): string[] =>
    folders.map((folder) => resolve(given.cwd ?? '.', folder))
  return {
    ...given,
    mode: given.mode ?? defaultMode,
    define: given.define ?? [],
    strict: given.strict ?? false,
    sourceMap: given.sourceMap ?? false,
    licenses: given.licenses ?? false,
    debug: given.debug ?? false,
    timings: given.timings ?? false,
    include: given.include ?? [],
    keep: given.keep ?? [],
    embed: given.embed ?? [],
    external: given.external ?? [],
    ignoreExtension: given.ignoreExtension ?? [],
    exportClass: given.exportClass ?? [],
    interpreter: given.interpreter ?? 'auto',
    dynamic: given.dynamic ?? false,
    link: given.link ?? [],
    linkPath: absolute(given.linkPath),
    libraryPrefix: absolute(given.libraryPrefix),
    librarySource: absolute(given.librarySource),
    diagnostics: given.diagnostics ?? 'pretty',
    cwd: resolve(given.cwd ?? '.'),
  }
}
