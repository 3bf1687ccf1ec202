// Finds what the program uses and will not have, so that a green build does not fail in production.
//
// Own code is refused for using something that PHP has and this runtime lacks. A dependency only gets a warning,
// since packages are full of paths that a given program never takes. Code that tests first is left alone.

import { spanOf } from '../diagnostics/diagnostic.ts'
import { lowerCase } from '../syntax/source.ts'
import { nameKinds, phpExtensionOf } from './builtins.ts'
import { append, remember } from './collections.ts'
import { builtinMissing, evalUnsupported, extensionMissing, nameUndefined, packageHasGaps } from './diagnostics.ts'
import { type Discovery, systemFolders } from './discovery.ts'
import { isInside } from './disk.ts'
import type { NameKind } from './names.ts'
import { candidateNames, type Gap, type ProgramFacts, type ProgramFile } from './program.ts'
import { dirname, relative } from './slash-paths.ts'
import { type Place, type Reference, usageOf } from './usage.ts'

function chainTo(discovery: Discovery, file: ProgramFile): string[] {
  const chain: string[] = []
  for (let link: ProgramFile | undefined = file; link; link = discovery.reachedFrom.get(link)) chain.unshift(link.key)
  return chain
}

function packageName(discovery: Discovery, { source: { path } }: ProgramFile): string {
  const system = systemFolders.find((folder) => isInside(folder, path))
  if (system) return relative(system, dirname(path)).split('/').slice(0, 3).join('/') || relative(system, path)
  return discovery.packageOf(path)?.name ?? discovery.display(path)
}

function isDeclared({ declarations, builtins }: Discovery, { kind, name }: Reference): boolean {
  const lookUp = { class: 'classes', function: 'functions', constant: 'constants' } as const
  return candidateNames(name).some(
    (text) => builtins.provides(kind, text) || declarations[lookUp[kind]](text).length > 0,
  )
}

/** The target, if another one has any of these. */
const targetLacking = (
  { builtins, options }: Discovery,
  gaps: readonly { kind: NameKind | 'eval'; name: string }[],
): string | undefined =>
  gaps.some(({ kind, name }) => kind !== 'eval' && builtins.find(kind, name, true)) ? options.target : undefined

/** Reports through `discovery.diagnostics`, and gives the gaps in dependencies. */
export function findGaps(discovery: Discovery, mayBeAlias: (name: string) => boolean, loadsCode: boolean): Gap[] {
  const usages = discovery.files.map(usageOf)
  const tested = new Set(usages.flatMap((usage) => [...usage.tested]))
  const definesByComputedName = usages.some((usage) => usage.computedDefines)
  const byPackage = new Map<string, Gap[]>()
  const addGap = (file: ProgramFile, gap: Pick<Gap, 'kind' | 'name' | 'at'>): void => {
    const owner = packageName(discovery, file)
    if (byPackage.get(owner)?.some(({ name }) => name === gap.name)) return
    append(byPackage, owner, { ...gap, package: owner, chain: chainTo(discovery, file) })
  }

  for (const file of discovery.files) {
    const usage = usageOf(file)
    const isOwn = file.origin === 'own'
    for (const { node } of loadsCode ? [] : usage.evals) {
      const at = spanOf(file.source, node)
      if (isOwn) discovery.diagnostics.push(evalUnsupported(at))
      else addGap(file, { kind: 'eval', name: 'eval', at })
    }
    const declared = new Map<string, boolean>()
    for (const reference of usage.references) {
      const { kind, name, strength, place } = reference
      if (strength !== 'needed' || place.guarded) continue
      if (remember(declared, `${kind} ${name.resolved}`, () => isDeclared(discovery, reference))) continue
      const global = name.fallback ?? name.resolved
      const extension = phpExtensionOf(kind, global)
      const guards = isOwn ? tested : usage.tested
      if ([name.resolved, global, extension ?? ''].some((text) => guards.has(lowerCase(text)))) continue
      if (kind === 'class' ? mayBeAlias(global) && !extension : kind === 'constant' && definesByComputedName) continue
      const at = spanOf(file.source, name)
      if (isOwn && extension)
        discovery.diagnostics.push(
          builtinMissing(at, kind, global, extension, targetLacking(discovery, [{ kind, name: global }])),
        )
      else if (isOwn && !loadsCode && !place.caught && global !== '__COMPILER_HALT_OFFSET__') {
        discovery.diagnostics.push(nameUndefined(at, kind, name.resolved))
      } else if (extension && kind !== 'constant') addGap(file, { kind, name: global, at })
    }
  }
  for (const gaps of byPackage.values())
    discovery.diagnostics.push(packageHasGaps(gaps, targetLacking(discovery, gaps)))
  return [...byPackage.values()].flat()
}

/** The names that the program mentions and that only PHP has, in lower case. */
export function lackingNames({ files, builtins }: Discovery): string[] {
  const names = new Set<string>()
  for (const { references, strings } of files.map(usageOf)) {
    for (const { name } of references) names.add(name.fallback ?? name.resolved)
    for (const name of strings.keys()) names.add(name)
  }
  const isLacking = (name: string): boolean =>
    nameKinds.some((kind) => !builtins.provides(kind, name) && phpExtensionOf(kind, name))
  return [...names].filter(isLacking).map(lowerCase)
}

/**
 * False for a method that nothing calls by name. PHP itself calls the magic ones. Also false for what a class names
 * outside its methods: packages have a driver for each extension, and load only the one that is configured.
 */
function mayRun({ function: scope, class: owner, outer }: Place, facts: ProgramFacts): boolean {
  if (!scope) return !owner
  if (scope.kind !== 'Method') return !outer || mayRun(outer, facts)
  const name = lowerCase(scope.name)
  return name.startsWith('__') || facts.calledMethods.has(name) || facts.namesInStrings.has(name)
}

/** The names of an extension that `php-names.json` does not list are told by their start, as in `redis` and `Redis`. */
function reachesExtension(discovery: Discovery, file: ProgramFile, extension: string, facts: ProgramFacts): boolean {
  const { references, tested } = usageOf(file)
  if (tested.has(extension)) return false
  return references.some((reference) => {
    const { kind, name, strength, place } = reference
    const global = name.fallback ?? name.resolved
    if (strength !== 'needed' || place.guarded || tested.has(lowerCase(global))) return false
    const owner = phpExtensionOf(kind, global)
    const belongs = owner ? owner === extension : lowerCase(global).startsWith(extension)
    return belongs && !isDeclared(discovery, reference) && mayRun(place, facts)
  })
}

/** Refuses a package that requires a missing extension and can reach it. */
export function checkExtensions(discovery: Discovery, facts: ProgramFacts): void {
  const packages = discovery.autoloaders.flatMap(({ project }) => project.packages)
  const accepted = discovery.options.ignoreExtension.map((name) => name.toLowerCase().replace(/^ext-/, ''))
  for (const owner of packages) {
    const owns = ({ source: { path } }: ProgramFile): boolean =>
      isInside(owner.folder, path) && discovery.packageOf(path) === owner
    for (const requirement of owner.requires.filter((name) => name.startsWith('ext-'))) {
      const extension = requirement.slice(4)
      const isPolyfilled = packages.some(
        ({ name, provides }) => provides.includes(requirement) || name.endsWith(`polyfill-${extension}`),
      )
      if (isPolyfilled || accepted.includes(extension) || discovery.builtins.extensions.includes(extension)) continue
      if (discovery.files.some((file) => owns(file) && reachesExtension(discovery, file, extension, facts))) {
        discovery.diagnostics.push(extensionMissing(owner.at, owner.name, extension))
      }
    }
  }
}
