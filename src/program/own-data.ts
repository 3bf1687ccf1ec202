// Names the project's files that the program can reach and the executable will not find.
//
// A plain read is certain to fail, and is an error. Behind a test, a listing or another function, the file would only
// look absent, so that gets a warning.

import { type Span, spanOf } from '../diagnostics/diagnostic.ts'
import { BaseSearch, ownBases } from './base-folders.ts'
import { classesDeclaredIn } from './class-scan.ts'
import { codeNotCompiled, dataLooksAbsent, dataNotEmbedded, sourceNotEmbedded } from './diagnostics.ts'
import type { Discovery } from './discovery.ts'
import { isInside, isPhpPath } from './disk.ts'
import { contentsOf, habitsOf, isBase, isListed, type NamedPath, pathsIn, readsSources } from './named-paths.ts'
import { filesOfOption } from './option-files.ts'
import type { ProgramFile } from './program.ts'
import { basename, dirname, join, relative, slashed } from './slash-paths.ts'
import { textOf } from './symbolic-values.ts'
import { calleeName, literalText } from './syntax-queries.ts'
import { usageOf } from './usage.ts'

/** What these are given need not exist. */
const writers = new Set(['file_put_contents', 'mkdir', 'touch', 'unlink', 'rmdir', 'set_include_path'])
const ofTools = /^\.(?:git\w*|keep|DS_Store|editorconfig)$/

interface Circumstances {
  readonly embedded: readonly string[]
  /** The folder that the executable will stand in, if that is known. */
  readonly runRoot: string | undefined
  readonly hasUnknownInclude: boolean
}

class OwnData {
  readonly #discovery: Discovery
  readonly #hasUnknownInclude: boolean
  readonly #listsFolders: boolean
  readonly #runRoot: string | undefined
  readonly #supplied: ReadonlySet<string>
  readonly #reported = new Set<string>()
  readonly #ownFiles: readonly ProgramFile[]

  constructor(discovery: Discovery, { embedded, runRoot, hasUnknownInclude }: Circumstances) {
    this.#hasUnknownInclude = hasUnknownInclude
    this.#discovery = discovery
    this.#listsFolders = discovery.files.some((file) => habitsOf(file).listsFolders)
    this.#runRoot = runRoot && slashed(runRoot)
    this.#supplied = new Set([...embedded, ...filesOfOption(discovery, 'external').map(({ path }) => path)])
    this.#ownFiles = discovery.files.filter(({ origin }) => origin === 'own')
  }

  #isSupplied(path: string): boolean {
    const { disk, root } = this.#discovery
    const runRoot = this.#runRoot
    if (this.#supplied.has(path) || (runRoot !== undefined && isInside(runRoot, path) && !isInside(runRoot, root)))
      return true
    return runRoot !== undefined && disk.exists(join(runRoot, relative(root, path)))
  }

  checkReads(): void {
    const discovery = this.#discovery
    for (const file of this.#ownFiles) {
      for (const { node, place } of usageOf(file).reads) {
        const isWrite = calleeName(node) === 'fopen' && !literalText(node.args[1]?.value)?.startsWith('r')
        if (place.guarded || isWrite || !node.args[0]) continue
        const use = { node: node.args[0].value, place }
        const missed = discovery.evaluator
          .at(use)
          .flatMap((value) => pathsIn(discovery, textOf(value), use))
          .flatMap((named) => this.#certainlyMissed(named))
        if (missed.length === 0) continue
        for (const path of missed) this.#reported.add(path)
        discovery.diagnostics.push(dataNotEmbedded(spanOf(file.source, node), discovery.display(missed[0])))
      }
    }
  }

  /** A pattern counts only below the code's own folder, since `__DIR__ . "/$name"` may name anything. */
  #certainlyMissed(named: NamedPath): string[] {
    const discovery = this.#discovery
    const { path, rooted } = named.location
    const isFile = discovery.disk.isFile(path)
    if (!rooted || (!isFile && isInside(path, named.use.place.file.source.path))) return []
    const files = contentsOf(discovery, named).filter(
      (file) => isFile || (discovery.disk.isFile(file) && !basename(file).startsWith('.')),
    )
    if (isFile || named.pattern !== undefined) return files.filter((file) => !this.#isSupplied(file))
    return files.length === 0 || files.some((file) => this.#isSupplied(file) || discovery.fileAt(file))
      ? []
      : [path, ...files]
  }

  checkNamed(named: NamedPath): void {
    const discovery = this.#discovery
    const { location, use, taker = '' } = named
    if (writers.has(taker) || isBase(discovery, named)) return
    // Of a folder that holds the code, a plain listing shows only the top.
    const isShallow = isListed(named) && !named.pattern?.includes('/') && !/^(?:recursive|in$)/.test(taker)
    const paths = contentsOf(discovery, named).filter(
      (path) => !isShallow || dirname(path) === location.path || path === location.path,
    )
    this.#report(spanOf(use.place.file.source, use.node), location.path, paths)
  }

  /** `paths` are what `named` stands for. */
  #report(at: Span, named: string, paths: readonly string[]): void {
    const discovery = this.#discovery
    const { disk } = discovery
    const isClass = (path: string): boolean => isPhpPath(path) && classesDeclaredIn(disk, path).length > 0
    // PHP in a folder is reached by listing it, or by an include whose path the build could not work out.
    const isReachable = (path: string): boolean =>
      !isPhpPath(path) || this.#listsFolders || (this.#hasUnknownInclude && !isClass(path))
    const missed = paths
      .filter((path) => !this.#reported.has(path) && !this.#isSupplied(path) && !discovery.fileAt(path))
      .filter((path) => path === named || (!ofTools.test(basename(path)) && isReachable(path)))
    // A folder that holds only a placeholder is expected to be there all the same.
    const isBare = paths.length > 0 && paths.every((path) => path !== named && ofTools.test(basename(path)))
    if (isBare && !this.#reported.has(named) && !paths.some((path) => this.#isSupplied(path))) missed.push(named)
    for (const path of missed) this.#reported.add(path)
    for (const [describe, group] of [
      [codeNotCompiled, missed.filter(isPhpPath)],
      [dataLooksAbsent, missed.filter((path) => !isPhpPath(path))],
    ] as const) {
      if (group.length > 0)
        discovery.diagnostics.push(
          describe(
            at,
            group.map((path) => discovery.display(path)),
            discovery.display(named),
          ),
        )
    }
  }

  checkBases(bases: readonly string[]): void {
    const { disk, files } = this.#discovery
    for (const { file, literal, path } of new BaseSearch(this.#discovery).find(bases, files)) {
      if (ofTools.test(basename(path))) continue
      this.#report(
        spanOf(file.source, literal),
        path,
        disk.isFile(path) ? [path] : disk.contentsOf(path, { isGuess: true }),
      )
    }
  }

  checkSources(): void {
    const discovery = this.#discovery
    const reader = discovery.files.find(readsSources)
    const missed = this.#ownFiles.filter(
      ({ classes, functions, source }) => classes.length + functions.length > 0 && !this.#isSupplied(source.path),
    )
    if (!reader || missed.length === 0) return
    const start = Math.max(0, reader.source.text.search(/getFileName/i))
    const at = { file: reader.source, start, end: start + 'getFileName'.length, line: reader.source.lineAt(start) }
    discovery.diagnostics.push(
      sourceNotEmbedded(
        at,
        missed.map(({ source }) => discovery.display(source.path)),
      ),
    )
  }
}

export function checkOwnData(discovery: Discovery, named: readonly NamedPath[], circumstances: Circumstances): void {
  const data = new OwnData(discovery, circumstances)
  data.checkReads()
  for (const path of named) data.checkNamed(path)
  data.checkBases(ownBases(discovery, named))
  data.checkSources()
}
