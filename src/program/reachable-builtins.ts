// The builtins that a program can reach: those it names in code, in a string or with `keep`, and all that they need.

import { lowerCase, toBytes } from '../syntax/source.ts'
import { servedLike } from './builtin-libraries.ts'
import { type Builtins, nameKinds } from './builtins.ts'
import { remember } from './collections.ts'
import { selectedByArguments } from './computed-arguments.ts'
import { keepUnknown } from './diagnostics.ts'
import type { Discovery } from './discovery.ts'
import { type NameKind, withoutLeadingBackslash } from './names.ts'
import { expectedProtocols } from './network.ts'
import { candidateNames, type ProgramFile } from './program.ts'
import { hole, matcher, textOf } from './symbolic-values.ts'
import { calleeName } from './syntax-queries.ts'
import { anyConstantUsers, usageOf } from './usage.ts'

const namedByFile = new WeakMap<ProgramFile, ProgramFile[]>()

/** ReflectionExtension may list those of any extension that the file names. */
function reflectedConstants(file: ProgramFile, builtins: Builtins): ProgramFile[] {
  if (!/ReflectionExtension/i.test(file.source.text)) return []
  const named = new Set([...usageOf(file).strings.keys()].map(lowerCase))
  return builtins
    .byExtension()
    .flatMap(([extension, kind, name]) =>
      kind === 'constant' && named.has(extension) ? builtins.find(kind, name)! : [],
    )
}

function namedBy(file: ProgramFile, builtins: Builtins): ProgramFile[] {
  return remember(namedByFile, file, () => {
    const { references, implied, strings } = usageOf(file)
    const found = new Set([
      ...references.flatMap(({ kind, name }) => candidateNames(name).map((text) => builtins.find(kind, text))),
      ...implied.map(([kind, name]) => builtins.find(kind, name)),
      ...[...strings.keys()].flatMap((name) => nameKinds.map((kind) => builtins.find(kind, name))),
      ...builtins.mentionedIn(file.source.text),
    ])
    const named = [...found].filter((builtin) => builtin !== undefined)
    return [...named, ...selectedByArguments(file, named, builtins), ...reflectedConstants(file, builtins)]
  })
}

/** The names, with holes, by which global constants are looked up at run time. */
function constantPatterns(discovery: Discovery): Set<string> {
  const usages = discovery.files.map(usageOf)
  // Passed around as a callable, `constant` can be given any name.
  if (usages.some(({ strings }) => strings.has('constant'))) return new Set([hole])
  const lookups = usages.flatMap((usage) => usage.constantLookups)
  const names = lookups.flatMap(({ node, place }) =>
    anyConstantUsers.has(calleeName(node) ?? '') || !node.args[0]
      ? [hole]
      : discovery.evaluator.at({ node: node.args[0].value, place }).map(textOf),
  )
  return new Set(names.filter((name) => !name.includes('::')).map(withoutLeadingBackslash))
}

export const looksUpAnyConstant = (discovery: Discovery): boolean => constantPatterns(discovery).has(hole)

/** `computedNames` are the texts, perhaps with holes, that the program builds by concatenation. */
export function reachableBuiltins(discovery: Discovery, computedNames: Iterable<string>): ProgramFile[] {
  const { builtins } = discovery
  const roots = new Set<ProgramFile>()
  const add = (kind: NameKind, name: string): boolean => {
    const file = builtins.find(kind, name)
    if (file) roots.add(file)
    return file !== undefined
  }

  for (const file of discovery.files) for (const builtin of namedBy(file, builtins)) roots.add(builtin)
  for (const name of computedNames) {
    if (!name.includes(hole)) for (const kind of nameKinds) add(kind, withoutLeadingBackslash(name))
  }
  for (const kept of [...expectedProtocols(discovery), ...discovery.options.keep]) {
    const name = withoutLeadingBackslash(toBytes(kept))
    const matches = matcher(name.replaceAll('*', hole).toLowerCase())
    const found = nameKinds.flatMap((kind) =>
      builtins.visibleNames(kind).filter((visible) => matches(visible.toLowerCase()) && add(kind, visible)),
    )
    const mentioned = builtins.mentionedIn(name)
    for (const builtin of mentioned) roots.add(builtin)
    if (found.length + mentioned.length === 0) discovery.diagnostics.push(keepUnknown(discovery.start, kept))
  }
  for (const pattern of constantPatterns(discovery)) {
    const constants = builtins.visibleNames('constant').filter(matcher(pattern))
    const isWanted = pattern === hole ? servedLike(builtins, roots) : (): boolean => true
    for (const name of constants) if (isWanted(builtins.find('constant', name)!)) add('constant', name)
  }
  return builtins.closure(roots)
}
