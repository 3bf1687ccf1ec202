// Decides which data files the executable carries.
//
// What a dependency names through `__DIR__` is embedded, a whole folder if no more is known. Own files may be
// secrets, so they are embedded only on request, and reading one that will not be there is an error.

import { dirname, join, relative } from 'node:path'
import { globSync } from 'tinyglobby'
import { spanOf } from '../diagnostics/diagnostic.ts'
import { classesDeclaredIn } from './class-scan.ts'
import { dataNotEmbedded, globMatchesNothing } from './diagnostics.ts'
import { isInside, isPhpPath } from './disk.ts'
import type { Includes } from './includes.ts'
import type { EmbeddedFile, ProgramFile } from './program.ts'
import { hole, isExact, textOf } from './symbolic-values.ts'
import { calleeName, literalText } from './syntax-queries.ts'
import { usageOf } from './usage.ts'
import type { Location, World } from './world.ts'

/** The files that an option's globs match. */
export function filesOfOption(world: World, option: 'include' | 'embed' | 'external'): Location[] {
  const { cwd, [option]: globs } = world.options
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))
  return globs
    .filter((glob) => !glob.startsWith('!'))
    .flatMap((glob) => {
      const paths = globSync(glob, { cwd, absolute: true, ignore }).sort()
      if (option === 'external') return paths
      const fixedPart = join(glob.startsWith('/') ? '/' : cwd, glob.replace(/[^/]*[*?[{(].*/, ''))
      if (!world.disk.isFile(fixedPart)) world.disk.watchFolder(fixedPart)
      if (paths.length === 0) world.diagnostics.push(globMatchesNothing(world.start, option, glob))
      return paths
    })
    .map((path) => ({ path: join(world.disk.realPath(dirname(path)), relative(dirname(path), path)), rooted: true }))
}

export class DataFiles {
  readonly #world: World
  readonly #includes: Includes
  readonly #embedded = new Map<string, string>()

  constructor(world: World, includes: Includes) {
    this.#world = world
    this.#includes = includes
  }

  /** Takes a computed text, which may have holes, for a path if it starts at a folder of the program. */
  addComputed(text: string, from: ProgramFile): void {
    const world = this.#world
    const start = world.locate(text.split(hole)[0])
    const isOwn = from.origin === 'own'
    if (!start || (!start.rooted && world.originOf(start.path) === 'own')) return
    // In own code, a path to a PHP file may be on its way to an include in some other function.
    if (isOwn && !(isPhpPath(text) && this.#includes.withUnknownPath.size > 0)) return
    for (const location of this.#filesNamed(text, start, from)) {
      const { path } = location
      if (!isOwn && world.originOf(world.disk.realPath(path)) === 'own') continue
      if (!world.mayBring(from, path)) continue
      if (!isPhpPath(path)) this.#embed(location)
      else if (world.autoloaderAt(path)) continue
      else if (isPhpPath(text) || classesDeclaredIn(world.disk, path).length === 0) {
        world.request({ location, from, speculative: true }, 'require')
      }
    }
  }

  #filesNamed(text: string, start: Location, from: ProgramFile): Location[] {
    const world = this.#world
    if (isExact(text) && world.disk.isFile(start.path)) return [start]
    if (isExact(text) && !world.disk.isFolder(start.path)) return []
    // A folder that holds the code itself is a starting point for other paths, not data.
    const folder = isExact(text) || text.includes(`/${hole}`) ? start.path : dirname(start.path)
    const isAroundCode = isInside(folder, from.source.path)
    if (isAroundCode && (isExact(text) || from.origin !== 'own')) {
      const home = world.packageOf(from.source.path)?.folder ?? dirname(from.source.path)
      if (isExact(text) || !isInside(home, folder)) return []
    }
    const matches = this.#includes.matching(isExact(text) ? `${text}/${hole}` : text, from, true, () => true)
    return isAroundCode && !isPhpPath(text) ? matches.filter(({ path }) => !isPhpPath(path)) : matches
  }

  #embed(location: Location): void {
    this.#embedded.set(this.#world.keyOf(location), location.path)
  }

  /** `runRoot` is the folder that the executable will stand in, if that is known. */
  finish(runRoot: string | undefined): EmbeddedFile[] {
    const world = this.#world
    for (const location of filesOfOption(world, 'embed')) this.#embed(location)
    this.#checkOwnReads(runRoot)
    return [...this.#embedded]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, path]) => ({ key, content: world.disk.read(path) }))
  }

  #checkOwnReads(runRoot: string | undefined): void {
    const world = this.#world
    const { disk } = world
    if (runRoot !== undefined && disk.realPath(runRoot) === world.root) return
    const supplied = [...this.#embedded.values(), ...filesOfOption(world, 'external').map(({ path }) => path)]
    const isFound = (path: string): boolean =>
      supplied.some((file) => isInside(path, file)) ||
      (runRoot !== undefined && disk.isFile(join(runRoot, relative(world.root, path))))
    for (const file of world.files.filter(({ origin }) => origin === 'own')) {
      for (const { node, place } of usageOf(file).reads) {
        const isWrite = calleeName(node) === 'fopen' && !literalText(node.args[1]?.value)?.startsWith('r')
        if (place.guarded || isWrite || !node.args[0]) continue
        const missed = world.evaluator
          .at({ node: node.args[0].value, place })
          .flatMap((value) => this.#existingData(textOf(value), file))
          .find((path) => !isFound(path))
        if (missed) world.diagnostics.push(dataNotEmbedded(spanOf(file.source, node), world.display(missed)))
      }
    }
  }

  /** A pattern counts only below the code's own folder, since `__DIR__ . "/$name"` may name anything. */
  #existingData(text: string, from: ProgramFile): string[] {
    const { disk } = this.#world
    const start = this.#world.locate(text.split(hole)[0].replace(isExact(text) ? '' : /[^/]*$/, ''))
    if (!start?.rooted || isInside(start.path, from.source.path) !== (start.path === from.source.path)) return []
    if (!isExact(text)) return this.#includes.matching(text, from, false, () => true).map(({ path }) => path)
    return disk.isFile(start.path) || disk.filesUnder(start.path).length > 0 ? [start.path] : []
  }
}
