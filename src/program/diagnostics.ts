// What can go wrong while gathering a program. Names are byte strings; paths are ordinary strings.

import type { Diagnostic, Span } from '../diagnostics/diagnostic.ts'
import { toBytes } from '../syntax/source.ts'
import type { NameKind } from './names.ts'
import type { Gap } from './program.ts'
import { basename, extname, join } from './slash-paths.ts'

const diagnostic =
  (severity: Diagnostic['severity']) =>
  (code: string, at: Span, message: string, help: string): Diagnostic => ({ code, severity, at, message, help })
const error = diagnostic('error')
const warning = diagnostic('warning')

const describe = (kind: NameKind, name: string): string => (kind === 'function' ? `${name}()` : `${kind} ${name}`)

export const invalidManifest = (at: Span, reason: string): Diagnostic =>
  error(
    'composer-invalid',
    at,
    toBytes(`Cannot read ${basename(at.file.path)}: ${reason}`),
    at.file.path.endsWith('composer.json')
      ? 'Correct the file; `composer validate` explains its format.'
      : 'Composer writes this file. Restore it, or delete it and run `composer install`.',
  )

export const vendorMissing = (at: Span, required: string, vendor: string): Diagnostic =>
  error(
    'composer-not-installed',
    at,
    toBytes(`composer.json requires ${required}, but nothing is installed in ${vendor}/`),
    'Run `composer install` before the build.',
  )

export const vendorOutOfDate = (at: Span, cause: string, command: 'install' | 'update'): Diagnostic =>
  error(
    'composer-out-of-date',
    at,
    toBytes(`The vendor folder is out of date: ${cause}`),
    `Run \`composer ${command}\` before the build.`,
  )

export const autoloadFileMissing = (at: Span, owner: string, path: string): Diagnostic =>
  error(
    'composer-file-missing',
    at,
    toBytes(`${owner} lists "${path}" under "files", but there is no such file`),
    'Restore the file, or take it out of the list.',
  )

export const autoloadFileOutside = (at: Span, owner: string, path: string): Diagnostic =>
  error(
    'file-outside-package',
    at,
    toBytes(`${owner} lists "${path}" under "files", but that file is not part of the package`),
    'Remove the package, or have its author take the file out of the list.',
  )

export const fileOutsidePackage = (at: Span, path: string): Diagnostic =>
  warning(
    'file-outside-package',
    at,
    toBytes(`A dependency includes "${path}", which is not part of its package, so the file is left out`),
    'If the executable should carry it, name it with --include.',
  )

export const extensionMissing = (at: Span, owner: string, extension: string): Diagnostic =>
  error(
    'extension-missing',
    at,
    toBytes(`${owner} requires the ${extension} extension, which compiled programs do not have`),
    toBytes(`Install a polyfill for it, or, if the program never needs it, pass --ignore-extension ${extension}.`),
  )

export const includeNotFound = (at: Span, path: string, isRequired: boolean): Diagnostic =>
  (isRequired ? error : warning)(
    'include-not-found',
    at,
    toBytes(`Cannot find "${path}"`),
    'Included files are compiled in, so they must exist at build time. Generate this one before the build.',
  )

export const includeUnknown = (at: Span): Diagnostic =>
  warning(
    'include-unknown',
    at,
    'Cannot tell which file this includes',
    'Only compiled files can be included. Start the path with __DIR__ and a folder, or list the files with --include.',
  )

export const fileUnreadable = (at: Span, path: string, reason: string): Diagnostic =>
  error('file-unreadable', at, toBytes(`Cannot read "${path}": ${reason}`), 'Check the permissions of the file.')

export const fileSkipped = (cause: Diagnostic): Diagnostic =>
  warning(
    'file-skipped',
    cause.at,
    `This file is left out because it does not parse: ${cause.message}`,
    'A computed name or path could lead to it. Correct it if the program needs it.',
  )

export const dataNotEmbedded = (at: Span, path: string): Diagnostic =>
  error(
    'data-not-embedded',
    at,
    toBytes(`The executable will not find "${path}"`),
    toBytes(`Pass --embed '${path}' to carry it inside, or --external '${path}' if it is put beside it at run time.`),
  )

function listed(names: readonly string[], most = 4): string {
  return names.length > most ? `${names.slice(0, most).join(', ')} and ${names.length - most} more` : names.join(', ')
}

const quoted = (paths: readonly string[], most?: number): string =>
  listed(
    paths.map((path) => `"${path}"`),
    most,
  )

/** One glob for the files that were found in a folder. */
function globFor(paths: readonly string[], folder: string): string {
  if (paths.length === 1) return paths[0]
  const extensions = new Set(paths.map((path) => extname(path)))
  return join(folder, '**', `*${extensions.size === 1 ? [...extensions][0] : ''}`)
}

const looksAbsent =
  (advise: (glob: string) => string) =>
  (at: Span, paths: readonly string[], folder: string): Diagnostic =>
    warning(
      'data-looks-absent',
      at,
      toBytes(`The executable will not find ${quoted(paths)}`),
      toBytes(advise(globFor(paths, folder))),
    )

export const dataLooksAbsent = looksAbsent(
  (glob) => `Pass --embed '${glob}' to carry it inside, or --external '${glob}' if it is optional or supplied later.`,
)

export const codeNotCompiled = looksAbsent(
  (glob) =>
    `Pass --include '${glob}' to compile it in, --embed if it is read as text, or --external if it is optional.`,
)

export const sourceNotEmbedded = (at: Span, paths: readonly string[]): Diagnostic =>
  warning(
    'source-not-embedded',
    at,
    toBytes(`This may read the source of a class or function, and the executable lacks the text of ${quoted(paths)}`),
    'The program stops if it reads one. Carry them with --embed, or list them in --external if they are never read.',
  )

export const ignoredFilesCarried = (at: Span, paths: readonly string[]): Diagnostic =>
  warning(
    'ignored-file-carried',
    at,
    toBytes(`The executable holds what git ignores: ${quoted(paths, 100)}`),
    'Anyone who has the executable can read what is in it. If that is secret, build without the file.',
  )

export const globMatchesNothing = (at: Span, option: string, glob: string): Diagnostic =>
  error(
    'option-matches-nothing',
    at,
    toBytes(`No file matches --${option} '${glob}'`),
    'Globs start from the current folder, or from the option `cwd`.',
  )

export const keepUnknown = (at: Span, name: string): Diagnostic =>
  error(
    'option-matches-nothing',
    at,
    toBytes(`--keep ${name} names no builtin of this runtime`),
    'It takes a builtin function, class or constant. For your own files use --include.',
  )

/** A `target` is given for what other targets have. */
const programsFor = (target?: string): string => (target ? `programs for ${target}` : 'compiled programs')

export const builtinMissing = (
  at: Span,
  kind: NameKind,
  name: string,
  extension: string,
  target?: string,
): Diagnostic =>
  error(
    'builtin-missing',
    at,
    `PHP's ${describe(kind, name)} (${extension}) is not available in ${programsFor(target)}`,
    `Use a polyfill, or test for it with ${kind === 'constant' ? 'defined' : `${kind}_exists`}() first.`,
  )

export const nameUndefined = (at: Span, kind: NameKind, name: string): Diagnostic =>
  warning(
    `undefined-${kind}`,
    at,
    `Nothing declares ${describe(kind, name)}, so this throws an Error when it runs`,
    'Check the spelling and the namespace. If its file is loaded by a computed path, add it with --include.',
  )

export const evalUnsupported = (at: Span): Diagnostic =>
  error(
    'eval-unsupported',
    at,
    'eval() is not available without the interpreter',
    'Build without --interpreter never, or generate the code before the build and include it.',
  )

export const describeGap = ({ kind, name }: Gap): string => (kind === 'eval' ? 'eval()' : describe(kind, name))

export function packageHasGaps(gaps: readonly Gap[], target?: string): Diagnostic {
  return warning(
    'package-gaps',
    gaps[0].at,
    `${toBytes(gaps[0].package)} uses ${listed(gaps.map(describeGap))}, which ${programsFor(target)} do not have`,
    'The program throws an Error if it gets there. `php-native check` shows how each is reached.',
  )
}
