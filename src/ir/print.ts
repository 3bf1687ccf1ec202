// Prints a graph as text, for --emit ir and for tests.

import { describeConstant } from './constant.ts'
import { forEachInstruction } from './graph.ts'
import { Fetch, type Graph, type Instruction, type Meta, undef, wordOf } from './ir.ts'
import { operations } from './operations.ts'
import { qualifiedName } from './procedure.ts'
import { describeType, typeOf } from './type.ts'

function describeMeta(data: Meta): string {
  if (data.kind === 'word') return String(data.value)
  if (data.kind === 'class') return `@${data.info.name}`
  if (data.kind === 'file') return `@${data.file.key}`
  if ('name' in data) return `@${data.name}`
  return data.kind === 'function' ? `@${qualifiedName(data.procedure)}` : `@${data.kind}`
}

function operand(value: Instruction, numbers: ReadonlyMap<Instruction, number>): string {
  if (value.op === 'const') return describeConstant(value.data)
  return value.op === 'meta' ? describeMeta(value.data) : `v${numbers.get(value)}`
}

const absences: ReadonlySet<string> = new Set(['scope', 'called', 'this', 'context', 'holder'])

const fetchName = (fetch: number): string =>
  Object.entries(Fetch)
    .find(([, value]) => value === fetch)?.[0]
    .toLowerCase() ?? String(fetch)

/** A bare word says nothing, so it goes by its operand's name, and is left out if it is an absent class or context. */
function operands({ op, args }: Instruction, numbers: ReadonlyMap<Instruction, number>): string {
  const texts = args.flatMap((value, index) => {
    const [name, word] = [operations[op].operands[index], wordOf(value)]
    if (name === 'fetch') return word === Fetch.Read ? [] : `fetch=${fetchName(word!)}`
    if ((absences.has(name) || name === 'name') && (word === 0 || value === undef)) return []
    return name && (word !== undefined || absences.has(name))
      ? `${name}=${operand(value, numbers)}`
      : operand(value, numbers)
  })
  return texts.join(', ')
}

function detail(instruction: Instruction): string {
  switch (instruction.op) {
    case 'parameter':
    case 'rest':
    case 'capture':
      return ` ${instruction.data}`
    case 'initialize':
      return ` ${instruction.data.name}`
    case 'isType':
      return ` ${describeType(typeOf(instruction.data))}`
    case 'native':
    case 'spreadNative':
    case 'closure':
      return ` ${qualifiedName(instruction.data)}`
    case 'invoke':
      return ` ${qualifiedName(instruction.data.procedure)}`
    case 'write':
      return ` ${[instruction.data.root, ...instruction.data.steps, instruction.data.action].join('.')}`
    default:
      return ''
  }
}

export function printGraph(
  graph: Graph,
  title: string = qualifiedName(graph.procedure) || '{main}',
  guarded?: ReadonlySet<Instruction>,
): string {
  const numbers = new Map<Instruction, number>()
  forEachInstruction(graph, (instruction) => numbers.set(instruction, numbers.size))
  const isTyped = [...numbers.keys()].some(({ type }) => type.tags !== 0)
  const lines = [`function ${title}`]
  for (const { id, phis, instructions, predecessors, successors } of graph.blocks) {
    lines.push(
      `b${id}:${predecessors.length > 0 ? ` from ${predecessors.map((block) => `b${block.id}`).join(', ')}` : ''}`,
    )
    for (const instruction of [...phis, ...instructions]) {
      const text =
        `${instruction.op}${detail(instruction)} ${operands(instruction, numbers)}`.trimEnd() +
        (guarded?.has(instruction) ? ' [guarded]' : '')
      const targets = instruction === instructions.at(-1) ? successors.map((block) => ` b${block.id}`).join('') : ''
      const silent = operations[instruction.op].result === 'void'
      lines.push(
        silent
          ? `  ${text}${targets}`
          : `  v${numbers.get(instruction)}${isTyped ? `: ${describeType(instruction.type)}` : ''} = ${text}`,
      )
    }
  }
  return `${lines.join('\n')}\n`
}
