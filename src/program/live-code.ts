// Which functions and methods anything may call, going by their names alone.
//
// A package is full of public methods that a given program never calls. One counts as live once live code has its name
// in a call or a string, or the start of its name in a text that is being built.

import { type FunctionLike, forEachChild, Modifier, type Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { append, remember } from './collections.ts'
import { shortName } from './names.ts'
import type { ProgramFile } from './program.ts'
import type { Place } from './usage-types.ts'

interface Mentioned {
  /** In lower case, as are the prefixes. */
  readonly names: Set<string>
  readonly prefixes: Set<string>
  /** What a trait's method is also called, and its own name. */
  readonly aliases: [string, string][]
}

/** Under null is what runs whenever the file does. A closure counts as part of what it stands in. */
type Mentions = Map<FunctionLike | null, Mentioned>

const isNamed = (node: Node): node is FunctionLike => node.kind === 'Function' || node.kind === 'Method'
const mentionsByFile = new WeakMap<ProgramFile, Mentions>()

function note(node: Node, { names, prefixes, aliases }: Mentioned): void {
  const first = node.kind === 'Interpolation' ? node.parts[0] : node.kind === 'Binary' ? node.left : undefined
  if (first?.kind === 'String' && /^\w{2,}$/.test(first.value)) prefixes.add(lowerCase(first.value))
  if (node.kind === 'String' && node.value.length < 200) names.add(lowerCase(/\w*$/.exec(node.value)![0]))
  if (node.kind === 'Call' && node.callee.kind === 'Name') names.add(lowerCase(shortName(node.callee.resolved)))
  if (node.kind === 'TraitAlias' && node.alias) aliases.push([lowerCase(node.alias), lowerCase(node.method)])
  if ((node.kind === 'MethodCall' || node.kind === 'StaticCall') && node.name.kind === 'Identifier') {
    names.add(lowerCase(node.name.name))
  }
}

function mentionsOf({ script }: ProgramFile): Mentions {
  const mentions: Mentions = new Map()
  const visit = (node: Node, owner: FunctionLike | null): void => {
    const inner = isNamed(node) ? node : owner
    note(
      node,
      remember(mentions, inner, () => ({ names: new Set<string>(), prefixes: new Set<string>(), aliases: [] })),
    )
    forEachChild(node, (child) => visit(child, inner))
  }
  visit(script, null)
  return mentions
}

// biome-ignore format: a word list
const calledByBuiltins = [
  'getiterator', 'rewind', 'valid', 'current', 'key', 'next', 'accept', 'count', 'offsetget', 'offsetset', 'offsetexists',
  'offsetunset', 'jsonserialize', 'serialize', 'unserialize', 'stream_open',
]

export function liveCode(files: readonly ProgramFile[]): (place: Place) => boolean {
  const all = files.flatMap((file) =>
    [...remember(mentionsByFile, file, () => mentionsOf(file))].map(([node, mentioned]) => ({ file, node, mentioned })),
  )
  const everMentioned = new Set(all.flatMap(({ mentioned }) => [...mentioned.names]))
  const waiting = new Map<string, typeof all>()
  const live = new Set<(typeof all)[number]>()
  for (const one of all) {
    const name = lowerCase(one.node?.name ?? '')
    // A hidden method that nothing names can only be there for a computed call.
    const isHidden = !!one.node && one.node.modifiers & (Modifier.Protected | Modifier.Private)
    if (!one.node || one.file.origin === 'own' || name.startsWith('__') || (isHidden && !everMentioned.has(name)))
      live.add(one)
    else append(waiting, name, one)
  }
  const aliased = new Map<string, string[]>()
  for (const [alias, name] of all.flatMap(({ mentioned }) => mentioned.aliases)) append(aliased, alias, name)
  const wake = (called: string): void => {
    for (const name of [called, ...(aliased.get(called) ?? [])]) {
      for (const one of waiting.get(name) ?? []) live.add(one)
      waiting.delete(name)
    }
  }
  for (const name of calledByBuiltins) wake(name)
  const prefixes = new Set<string>()
  for (const { mentioned } of live) {
    for (const name of mentioned.names) wake(name)
    for (const prefix of mentioned.prefixes) {
      if (!prefixes.has(prefix)) for (const name of waiting.keys()) if (name.startsWith(prefix)) wake(name)
      prefixes.add(prefix)
    }
  }
  const dead = new Set([...waiting.values()].flat().map(({ node }) => node))
  const isLive = ({ function: node, outer }: Place): boolean =>
    !node || (isNamed(node) ? !dead.has(node) : !outer || isLive(outer))
  return isLive
}
