// Which files' functions show their arguments in the traces of a release. They are called through their uniform
// entries, which is slower, so only a program that looks at arguments has any.

import type { Program, ProgramFile } from '../program/program.ts'
import { calleeName, contains } from '../program/syntax-queries.ts'
import type { Call, Node } from '../syntax/ast.ts'

const mentionsKey = ({ source }: ProgramFile, keys: string): boolean =>
  new RegExp(`['"](?:${keys})['"]`).test(source.text)

const ignoresArguments = ({ args }: Call): boolean =>
  args.some(({ value }) =>
    contains(value, (node) => node.kind === 'Constant' && node.name.text.endsWith('DEBUG_BACKTRACE_IGNORE_ARGS')),
  )

const takesTrace = (node: Node): boolean =>
  node.kind === 'Call' && /^debug_(?:print_)?backtrace$/.test(calleeName(node) ?? '') && !ignoresArguments(node)

/** Own code that names no key of a trace is taken to print all of it. */
function readsArguments(file: ProgramFile): boolean {
  const { text } = file.source
  if (!/_backtrace|getTrace\b/i.test(text)) return false
  const [isOwn, namesArguments] = [file.origin === 'own', mentionsKey(file, 'args')]
  if (isOwn && namesArguments) return true
  return (
    (namesArguments || (isOwn && !mentionsKey(file, 'file|line|function|class'))) && contains(file.script, takesTrace)
  )
}

/** Those that read arguments, those that call a function which does, and all own code if any of that does. */
export function filesWithTracedArguments({ files }: Program): Set<ProgramFile> {
  const readers = files.filter(readsArguments)
  const functions = readers.flatMap((file) => file.functions.filter(({ node }) => contains(node, takesTrace)))
  const names = new Set(functions.map(({ node }) => node.name.toLowerCase()))
  const callsReader = (node: Node): boolean =>
    node.kind === 'Call' && node.callee.kind === 'Name' && names.has(node.callee.text.replace(/.*\\/, '').toLowerCase())
  const hasOwnReader = readers.some(({ origin }) => origin === 'own')
  const others = files.filter(
    (file) => (hasOwnReader && file.origin === 'own') || (names.size > 0 && contains(file.script, callsReader)),
  )
  return new Set([...readers, ...others])
}
