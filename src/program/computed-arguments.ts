// The optional builtins that a file may select with a value from outside, such as an encoding that it does not spell.

import type { Call, Expression } from '../syntax/ast.ts'
import type { Builtins } from './builtins.ts'
import type { ProgramFile } from './program.ts'
import { calleeName, forEachDescendant } from './syntax-queries.ts'
import { usageOf } from './usage.ts'

/** A constant's text is somewhere in the program, where it counts as a mention. */
const isSpelled = (node: Expression | undefined): boolean =>
  node?.kind === 'Array'
    ? node.items.every((item) => isSpelled(item?.value))
    : node?.kind === 'String' || node?.kind === 'Constant' || node?.kind === 'ClassConstant'

function mayCompute(call: Call, name: string, position: number): boolean {
  const gives = (argument: Call['args'][number], index: number): boolean =>
    argument.name === null ? index === position : argument.name === name
  return (
    call.firstClassCallable ||
    call.args.some((argument, index) => argument.spread || (gives(argument, index) && !isSpelled(argument.value)))
  )
}

/** Such an argument counts as a mention of "function $parameter". `named` are the builtins that the file names. */
export function selectedByArguments(
  file: ProgramFile,
  named: readonly ProgramFile[],
  builtins: Builtins,
): ProgramFile[] {
  const selectors = named
    .flatMap(({ functions }) => functions)
    .flatMap(({ name, node }) =>
      node.params.map((param, position) => {
        const selected = builtins.mentionedIn(`${name} $${param.name}`)
        return { callee: name, parameter: param.name, position, selected }
      }),
    )
    .filter(({ selected }) => selected.length > 0)
  if (selectors.length === 0) return []
  const calls: Call[] = []
  forEachDescendant(file.script, (node) => {
    if (node.kind === 'Call') calls.push(node)
  })
  return selectors
    .filter(
      ({ callee, parameter, position }) =>
        usageOf(file).strings.has(callee) ||
        calls.some((call) => calleeName(call) === callee && mayCompute(call, parameter, position)),
    )
    .flatMap(({ selected }) => selected)
}
