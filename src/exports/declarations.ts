// Writes the TypeScript declarations of one PHP entry, in a file beside it that TypeScript finds from the import.
// Windows allows no `?` in a file's name, so there the file declares a wildcard module. That is the lesser way: the file
// must be included in the project, and two entries of one base name cannot be told apart.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { isWindows } from '../paths.ts'
import { basename, dirname, join, slashed } from '../program/slash-paths.ts'
import { attempt } from '../toolchain/cache.ts'
import { ClassPrinter } from './class-printer.ts'
import type { Exports } from './signatures.ts'
import { commentOf, TypePrinter } from './type-printer.ts'

const references = ['/// <reference lib="es2018.asynciterable" />', '/// <reference lib="esnext.disposable" />']

const controls = `export interface $Options {
  /** Cancels the call. If it is running, that kills its child. */
  signal?: globalThis.AbortSignal
  /** Cancels it after this many milliseconds. A synchronous call has 30,000 by default. */
  timeout?: number
}
export interface $Async extends $Functions {
  /** The same exports, with these options for each call. */
  $with(options: $Options): $Async
  /** The same exports, which block until PHP has answered. */
  readonly $sync: $Sync
}
export interface $Sync extends $SyncFunctions {
  $with(options: $Options): $Sync
}
export interface $Pool extends $Async, globalThis.AsyncDisposable {
  /** Starts PHP ahead of the first call. */
  $ready(): globalThis.Promise<void>
  /** Ends the children once the calls made so far are answered. */
  $close(): globalThis.Promise<void>
}
export type $OutputHook = (line: string, stream: 'stdout' | 'stderr') => void
export const $with: $Pool['$with']
export const $sync: $Sync
/**
 * Starts PHP ahead of the first call. In a browser, synchronous calls work from then on, and a WebAssembly.Module may
 * be given where it cannot be fetched.
 */
export function $ready(module?: object): globalThis.Promise<void>
export const $close: $Pool['$close']
/** Children of its own, started as needed: by default, up to one for each processor. */
export function $pool(options?: { size?: number; onOutput?: $OutputHook }): $Pool
/** Gets each line that PHP prints, which otherwise goes to stderr. */
export function $onOutput(hook?: $OutputHook): void
/** What a call rejects with when PHP throws. \`name\` is the class too, and \`cause\` the previous exception. */
export interface $PhpError<Properties = { [key: string]: unknown }> extends globalThis.Error {
  phpClass: string
  code: number | string
  file: string
  line: number
  trace: string
  /** The exception's public properties. Those whose names are free are on the error itself too. */
  readonly properties: Properties
}
declare const $classes: unique symbol
/** The handle of a PHP object of that class, whether its calls are synchronous or not. */
export interface $Instance<Class extends string> {
  readonly [$classes]: { [Name in Class]: true }
}`

/** How an export list spells a name. */
export const exportName = (name: string): string =>
  /^[\p{ID_Start}_$]\p{ID_Continue}*$/u.test(name) ? name : JSON.stringify(name)

function exportDeclarations(exports: Exports): string[] {
  const types = new TypePrinter(exports)
  const classes = new ClassPrinter(exports, types)
  const lines: string[] = []
  const [asyncMembers, syncMembers] = [classes.exportMembers(false), classes.exportMembers(true)]
  for (const index of exports.functions) {
    const signature = exports.operations[index]
    const [name, comment] = [exportName(signature.name), commentOf(exports.descriptions[index])]
    lines.push(
      `${comment}declare function $${index}${types.signature(signature, false)}`,
      `export { $${index} as ${name} }`,
    )
    asyncMembers.push(`${name}: typeof $${index}`)
    syncMembers.push(`${comment}${name}: { ${types.signature(signature, true)} }`)
  }
  const block = (members: string[]) => `{\n${members.map((member) => `  ${member}\n`).join('')}}`
  lines.push(
    `export interface $Functions ${block(asyncMembers)}`,
    `export interface $SyncFunctions ${block(syncMembers)}`,
  )
  for (const index of exports.exceptions) types.exception(index)
  return [...lines, ...classes.declarations(), ...types.aliases, controls]
}

/** Of two patterns TypeScript takes the one with more before the star, so the dot outranks that of client.d.ts. */
function asWildcardModules(body: string, fileName: string): string {
  const [relative, aliased] = ['.*', '*'].map((start) => JSON.stringify(`${start}/${fileName}?native`))
  return `declare module ${relative} {
${body.replace(/^declare /gm, '')}
}
declare module ${aliased} {
export * from ${relative}
export { default } from ${relative}
}`
}

/** With `wildcardName`, they are for every import of a PHP file of that name. */
export function declarationsFor(exports: Exports | undefined, wildcardName?: string): string {
  const body = [
    'declare const $executable: string',
    'export default $executable',
    ...(exports ? exportDeclarations(exports) : []),
  ].join('\n')
  const lines = [
    '// Generated by unplugin-php-native. Do not edit or commit.',
    ...(exports ? references : []),
    wildcardName ? asWildcardModules(body, wildcardName) : body,
  ]
  return `${lines.join('\n')}\n`
}

function allowsArbitraryExtensions(folder: string): boolean {
  const config = join(folder, 'tsconfig.json')
  if (existsSync(config)) return /^[^/\n]*"allowArbitraryExtensions"\s*:\s*true/m.test(readFileSync(config, 'utf8'))
  return folder !== dirname(folder) && allowsArbitraryExtensions(dirname(folder))
}

function declarationPath(entry: string): string {
  if (isWindows) return `${entry}-native.d.ts`
  // The first spelling is the only one that `nodenext` finds, but it is an error without that compiler option.
  return allowsArbitraryExtensions(dirname(entry))
    ? entry.replace(/\.php$/, '.d.php?native.ts')
    : `${entry}?native.d.ts`
}

/** Leaves a file that is up to date alone, so as not to wake watchers. */
export function writeDeclarations(entry: string, exports: Exports | undefined): string {
  const path = declarationPath(entry)
  const text = declarationsFor(exports, isWindows ? basename(entry) : undefined)
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text)
  return path
}

/** For a build, which should not litter a project that exports nothing, or write into an installed package. */
export function refreshDeclarations(entry: string, exports: Exports | undefined): void {
  if (slashed(entry).includes('/node_modules/') || !entry.endsWith('.php')) return
  if (exports || existsSync(declarationPath(entry))) attempt(() => writeDeclarations(entry, exports))
}
