// Brings in the file of every class that reachable code names, through Composer and the registered autoloaders.
//
// A name in a string or built by concatenation is only a guess, so its file is taken only if it declares that class.

import type { Call } from '../syntax/ast.ts'
import { fromBytes, lowerCase } from '../syntax/source.ts'
import { type Attempt, defaultRulePaths, type Rule, RuleRunner, ruleOf } from './autoload-rules.ts'
import { classesDeclaredIn } from './class-scan.ts'
import { append, remember } from './collections.ts'
import type { Discovery, Location } from './discovery.ts'
import { isPhpPath } from './disk.ts'
import { type Includes, isVague } from './includes.ts'
import { isClassPrefix, withoutLeadingBackslash } from './names.ts'
import type { ProgramFile } from './program.ts'
import { basename, dirname } from './slash-paths.ts'
import { hole, isExact, matcher } from './symbolic-values.ts'
import { type Place, type Use, usageOf } from './usage.ts'

interface Wanted {
  /** May have holes. */
  readonly name: string
  readonly from: ProgramFile
  readonly speculative: boolean
}

const namespacedPattern = new RegExp(`^[a-z_\\x80-\\xff][\\w\\x80-\\xff]*[\\\\_][\\w\\x80-\\xff\\\\${hole}]*$`, 'i')

export class Autoload {
  /** The file that Composer loads for each wanted class, by lower-case name. */
  readonly classMap = new Map<string, string>()
  /** Files that a registered autoloader could load, as keys. */
  readonly loadable = new Set<string>()
  readonly #discovery: Discovery
  readonly #includes: Includes
  readonly #runner: RuleRunner
  readonly #seen = new Map<string, boolean>()
  readonly #wanted: Wanted[] = []
  /** How many of the wanted classes each autoloader has been asked for. */
  readonly #progress = new Map<object, number>()
  readonly #rules: { readonly rule: Rule; readonly place: Place }[] = []
  #unresolved: Use<Call>[] = []
  readonly #filesByStem = new Map<string, Map<string, string[]>>()

  constructor(discovery: Discovery, includes: Includes) {
    this.#discovery = discovery
    this.#includes = includes
    this.#runner = new RuleRunner(discovery.evaluator, (attempt) => this.#exists(attempt))
  }

  #exists({ path, place }: Attempt): boolean {
    const location = place.file.origin === 'own' && this.#discovery.locate(path)
    return location ? this.#discovery.disk.expect(location.path) : this.#includes.find(path, place.file) !== undefined
  }

  isInLoader = ({ place }: { readonly place: Place }): boolean =>
    place.function !== null && this.#runner.loaders.has(place.function)

  /** Notes the files' autoloaders. This comes first, so that the class map inside one is not taken for a use. */
  register(files: readonly ProgramFile[]): void {
    this.#unresolved.push(...files.flatMap((file) => usageOf(file).registrations))
    this.#unresolved = this.#unresolved.filter((use) => {
      const rule = ruleOf(use, this.#discovery.evaluator)
      if (rule) this.#addRule(rule, use.place)
      return !rule
    })
  }

  #addRule(rule: Rule, place: Place): void {
    this.#rules.push({ rule, place })
    if (typeof rule === 'object') this.#runner.run(rule, hole)
  }

  add(file: ProgramFile): void {
    const { references, strings } = usageOf(file)
    for (const { kind, name, strength } of references) {
      // No instance of a class can exist unless something else has loaded it.
      if (kind === 'class' && (strength !== 'tested' || file.origin === 'own')) this.#want(name.resolved, file, false)
    }
    for (const [name, use] of strings) if (!this.isInLoader(use)) this.#want(name, file, true)
    for (const node of file.classes) if (node.name !== null) this.#want(node.resolved, file, true)
  }

  /** Takes a computed text, which may have holes, for a class name if it starts like one. */
  addComputed(text: string, from: ProgramFile): void {
    const name = withoutLeadingBackslash(isClassPrefix(text) ? text + hole : text).split('::')[0]
    if (isExact(name) ? /^[\w\x80-\xff\\]+$/.test(name) : namespacedPattern.test(name)) this.#want(name, from, true)
  }

  #want(name: string, from: ProgramFile, speculative: boolean): void {
    const wasSpeculative = this.#seen.get(name)
    if (wasSpeculative === false || wasSpeculative === speculative) return
    this.#seen.set(name, speculative)
    if (!this.#discovery.builtins.provides('class', name)) this.#wanted.push({ name, from, speculative })
  }

  #unasked(autoloader: object): Wanted[] {
    const asked = this.#progress.get(autoloader) ?? 0
    this.#progress.set(autoloader, this.#wanted.length)
    return this.#wanted.slice(asked)
  }

  #declares(path: string, name: string): boolean {
    const { disk } = this.#discovery
    // An editor makes a file first, and fills it later.
    if (this.#discovery.originOf(path) === 'own') disk.watchFile(path)
    const matches = matcher(lowerCase(name))
    if (classesDeclaredIn(disk, path).some((declared) => matches(lowerCase(declared)))) return true
    // The file of a renamed class may only load its successor, which declares the old name as an alias.
    return name.includes('\\') && disk.derive(path, 'alias', (text) => /class_(?:alias|exists)\s*\(/.test(text))
  }

  askComposer(): void {
    const discovery = this.#discovery
    for (const autoloader of discovery.autoloaders) {
      for (const { name: wanted, from, speculative } of this.#unasked(autoloader)) {
        if (!isExact(wanted)) for (const folder of autoloader.ownFolders()) discovery.disk.watchFolder(folder)
        const names = isExact(wanted) ? [wanted] : [...autoloader.all().keys()].filter(matcher(wanted))
        for (const name of names) {
          const isWatched = (path: string): boolean => !speculative || !discovery.isInVendor(path)
          const exists = (path: string): boolean =>
            isWatched(path) ? discovery.disk.expect(path) : discovery.disk.isFile(path)
          const path = autoloader.candidates(name).find(exists)
          if (!path || (speculative && !this.#declares(path, name))) continue
          if (!this.classMap.has(lowerCase(name))) this.classMap.set(lowerCase(name), path)
          discovery.request({ location: { path, rooted: true }, from, speculative })
        }
      }
    }
  }

  /** Waits until the known files are all in, because a rule may use constants and functions from any of them. */
  askRules(): void {
    for (const use of this.#unresolved.splice(0))
      this.#addRule(ruleOf(use, this.#discovery.evaluator) ?? 'opaque', use.place)
    for (const registered of this.#rules) {
      for (const wanted of this.#unasked(registered)) {
        for (const attempt of this.#attempts(registered, wanted.name)) this.#follow(attempt, wanted)
      }
    }
  }

  #attempts({ rule, place }: { rule: Rule; place: Place }, name: string): Attempt[] {
    if (typeof rule === 'object') return this.#runner.run(rule, name)
    return (rule === 'default' ? defaultRulePaths(name) : [hole]).map((path) => ({ path, place }))
  }

  #locate({ path, place }: Attempt, name: string, isWatched = true): Location[] {
    if (isExact(path)) return [this.#includes.find(path, place.file) ?? []].flat()
    if (isExact(name)) return this.#namedLike(name, place.file).map((found) => ({ path: found, rooted: true }))
    return isVague(path) ? [] : this.#includes.matching(path, place.file, isWatched)
  }

  #follow({ path, place }: Attempt, { name, from, speculative }: Wanted): void {
    const discovery = this.#discovery
    const locations = this.#locate({ path, place }, name)
    const missing = locations.length === 0 && isExact(path) && discovery.locate(path)
    if (missing && place.file.origin === 'own') discovery.disk.expect(missing.path)
    for (const location of locations.filter((each) => !discovery.autoloaderAt(each.path))) {
      const isGuess = speculative || !isExact(path)
      const mustDeclare = isGuess || !discovery.mayBring(place.file, location.path)
      if (mustDeclare && !this.#declares(location.path, name)) continue
      discovery.request({ location, from, speculative: isGuess }, 'require_once')
    }
  }

  /** Where a rule's path cannot be worked out: the files named after the class, in the project or the rule's package. */
  #namedLike(name: string, ruleFile: ProgramFile): string[] {
    const discovery = this.#discovery
    const stem = (text: string): string => text.toLowerCase().replace(/^class[.-]|\..*/g, '')
    const filesByStem = (top: string): Map<string, string[]> =>
      remember(this.#filesByStem, top, () => {
        const groups = new Map<string, string[]>()
        const paths = discovery.disk.filesUnder(top, discovery.searchFrom(top))
        for (const path of paths.filter(isPhpPath)) append(groups, stem(basename(path)), path)
        return groups
      })
    const { path } = ruleFile.source
    const tops = new Set([discovery.autoloaders[0]?.project.root?.folder ?? discovery.root])
    if (ruleFile.origin !== 'own') tops.add(discovery.packageOf(path)?.folder ?? dirname(path))
    const stems = new Set([/[^\\]*$/, /[^\\_]*$/].map((last) => stem(fromBytes(last.exec(name)?.[0] ?? ''))))
    return [...tops].flatMap((top) => [...stems].flatMap((key) => filesByStem(top).get(key) ?? []))
  }

  /** Lists what the rules could load for any class, so that the program can tell what was left out from what is absent. */
  surveyRules(): void {
    for (const registered of this.#rules) {
      const { rule } = registered
      const attempts = this.#attempts(registered, hole)
      for (const { path, place } of typeof rule === 'object' ? attempts : []) {
        for (const location of this.#locate({ path, place }, hole, false)) {
          if (!this.#discovery.fileAt(location.path)) this.loadable.add(this.#discovery.keyOf(location))
        }
      }
    }
  }
}
