// Finds the paths in a text that the program builds, and tells what a file does with the file system.

import type { Expression, Node } from '../syntax/ast.ts'
import { toBytes } from '../syntax/source.ts'
import { remember } from './collections.ts'
import type { Discovery, Location } from './discovery.ts'
import { isInside, isPhpPath } from './disk.ts'
import type { ProgramFile } from './program.ts'
import { dirname } from './slash-paths.ts'
import { hole, isExact, matcher, rootMark } from './symbolic-values.ts'
import { type Use, usageOf } from './usage.ts'

export interface NamedPath {
  readonly use: Use<Expression>
  /** The file or folder itself, or for a pattern the deepest folder that is known. It exists. */
  readonly location: Location
  /** The rest of a pattern, with holes. */
  readonly pattern?: string
  /** The function, method or class that is given it directly, in lower case. */
  readonly taker?: string
}

/** What ends a path inside a command line, a DSN or a list of folders. */
const boundary = /[\s'";|&?:,<>)]/g
/** The blanks of `glob`, `sprintf` and templates. */
const wildcard = /\*+|\?|\[[^\]/]*]|\{[^}]*}|%(?:\d\$)?[sd]/g

function pathAtStart(discovery: Discovery, text: string): Pick<NamedPath, 'location' | 'pattern'> | undefined {
  const [known] = text.split(hole)
  const ends = [...known.matchAll(boundary)].map(({ index }) => index)
  for (const end of isExact(text) ? [text.length, ...ends.reverse()] : ends.reverse()) {
    const location = discovery.locate(known.slice(0, end))
    if (location && discovery.disk.exists(location.path)) return { location }
  }
  // The name may be completed later, as that of `messages_` or of a file without its extension is.
  const isComplete = !isExact(text) || /\.\w+$|[*?\]}]/.test(text)
  const open = isComplete ? text : text + hole
  for (let end = known.lastIndexOf('/'); end > 0; end = known.lastIndexOf('/', end - 1)) {
    const location = discovery.locate(known.slice(0, end))
    if (!location || !discovery.disk.isFolder(location.path)) continue
    const pattern = open
      .slice(end + 1)
      .replace(wildcard, hole)
      .split(/['"]|(?<=\u2026\S*)\s/)[0]
    if (isExact(pattern)) return undefined
    // In `__DIR__ . $rest`, the rest starts with a slash.
    const whole = pattern.startsWith(known.slice(end + 1) + hole) && discovery.locate(known)
    if (whole && !known.endsWith('/') && !isExact(text) && discovery.disk.isFolder(whole.path)) {
      return { location: whole, pattern: pattern.slice(known.length - end - 1) }
    }
    return { location, pattern }
  }
  return undefined
}

/** A text may hold several, as a command line does. */
export function pathsIn(discovery: Discovery, text: string, use: Use<Expression>): NamedPath[] {
  const taker = usageOf(use.place.file).takers.get(use.node)
  return text
    .split(new RegExp(`(?=${rootMark})`))
    .filter((part) => part.startsWith(rootMark) || part.startsWith('/'))
    .flatMap((part) => pathAtStart(discovery, discovery.withSlashes(part)) ?? [])
    .map((found) => ({ ...found, use, taker }))
}

/** The files and empty folders that it stands for. */
export function contentsOf(discovery: Discovery, { location: { path }, pattern }: NamedPath): string[] {
  if (discovery.disk.isFile(path)) return [path]
  const all = discovery.disk.contentsOf(path, discovery.searchFrom(path))
  if (pattern === undefined) return all
  const tests = [matcher(pattern), matcher(`${pattern.replace(/\/$/, '')}/${hole}`)]
  return all.filter((file) => tests.some((matches) => matches(toBytes(file.slice(path.length + 1)))))
}

const folderListers = /^(?:scandir|opendir|dir|glob|(?:recursive)?directoryiterator|filesystemiterator|globiterator)$/i

/** Symfony's Finder takes its folders through `in`. */
export const isListed = ({ taker = '' }: NamedPath): boolean => folderListers.test(taker) || taker === 'in'

/**
 * A folder that holds the code itself is a starting point for other paths, unless it is listed or the pattern says
 * what is wanted in it.
 */
export function isBase(discovery: Discovery, named: NamedPath): boolean {
  const { location, pattern, use } = named
  if (!discovery.disk.isFolder(location.path) || !isInside(location.path, dirname(use.place.file.source.path)))
    return false
  return pattern === undefined
    ? !isListed(named)
    : pattern.replaceAll('/', '').replaceAll(hole, '') === '' && !isListed(named)
}

export const namesPhp = ({ location, pattern }: NamedPath): boolean => isPhpPath(pattern ?? location.path)

export interface Habits {
  readonly listsFolders: boolean
  readonly readsFiles: boolean
  /** It asks Reflection for the file of a class or function. */
  readonly findsSources: boolean
  readonly startsPhp: boolean
}

const fileReaders =
  /^(?:file_get_contents|file|fopen|readfile|copy|(?:md5|sha1|hash)_file|php_strip_whitespace|splfileobject)$/i
export const namesFileReader = (node: Node): boolean =>
  node.kind === 'Name' && fileReaders.test(node.fallback ?? node.resolved)

const habits = new WeakMap<ProgramFile, Habits>()

export function habitsOf(file: ProgramFile): Habits {
  return remember(habits, file, () => {
    const { references, calledMethods } = usageOf(file)
    const names = [...new Set(references.map(({ name }) => name.fallback ?? name.resolved))]
    return {
      listsFolders: names.some((name) => folderListers.test(name)),
      readsFiles: names.some((name) => fileReaders.test(name)),
      findsSources: calledMethods.has('getfilename') && file.source.text.includes('Reflect'),
      startsPhp: names.includes('PHP_BINARY'),
    }
  })
}

export const findsFolderOfClass = (file: ProgramFile): boolean =>
  habitsOf(file).findsSources && /dirname\s*\(/.test(file.source.text)

/** As a reader of annotations does, to learn a class's imports. */
export const readsSources = (file: ProgramFile): boolean =>
  habitsOf(file).findsSources &&
  habitsOf(file).readsFiles &&
  /(?<!dirname\s*\([^;]*)getFileName/i.test(file.source.text)
