// The SSA form of one function, in PHP's operations.
//
// An instruction that throws leaves the function, unless it ends its block (a `writeResult` aside) and a `catch`
// terminator names it. Its result is then defined on both edges, because a `write` gives back its container even when
// it fails. Constants float: they belong to no block.
//
// No instruction counts references until `insertRefcounts`. Until then `keep` marks where PHP would release a value.

import type { Field } from '../backend/layouts.ts'
import type { Tier } from '../backend/lir.ts'
import type { ClassInfo, ProgramFile } from '../program/program.ts'
import type { Attribute } from '../syntax/ast.ts'
import type { Constant, ConstantArray } from './constant.ts'
import { type Op, operations } from './operations.ts'
import type { Procedure } from './procedure.ts'
import { instanceOf, never, RAW, REF, type Type, typeOf, typeOfConstant } from './type.ts'

/** A place in the source, and the calls through which it was inlined. Builtins have no file. */
export interface Site {
  readonly file: ProgramFile | null
  readonly line: number
  readonly offset: number
  readonly strict: boolean
  readonly inlined: Procedure | null
  readonly parent: Site | null
}

/** The address of static data, or a plain word. */
export type Meta =
  | { readonly kind: 'word'; readonly value: number }
  | { readonly kind: 'symbol'; readonly name: string }
  | { readonly kind: 'globals' }
  | { readonly kind: 'class'; readonly info: ClassInfo }
  | { readonly kind: 'function' | 'statics'; readonly procedure: Procedure }
  | { readonly kind: 'file'; readonly file: ProgramFile }
  | { readonly kind: 'className'; readonly name: string }
  | {
      readonly kind: 'functionName' | 'constantName'
      readonly name: string
      readonly fallback?: string
      /** Tells apart the uses of a name that may fall back at one time and not at another. Each keeps its answer. */
      readonly use?: string
    }
  | { readonly kind: 'annotations'; readonly attributes: readonly Attribute[]; readonly procedure: Procedure }

export const Fetch = {
  Read: 0,
  Quiet: 1,
  List: 2,
  Write: 3,
  Update: 4,
  Unset: 5,
  Reference: 6,
  Raw: 8,
  ForObject: 16,
} as const

/** In the order of the runtime's UPDATE_ constants. */
export const updates = [
  'add',
  'subtract',
  'multiply',
  'divide',
  'power',
  'modulo',
  'shiftLeft',
  'shiftRight',
  'bitAnd',
  'bitOr',
  'bitXor',
  'concat',
  'preIncrement',
  'preDecrement',
  'postIncrement',
  'postDecrement',
] as const
export type Update = (typeof updates)[number]

/**
 * What a `write` does. Its arguments are the scope, the operand, two for the root, and a key or name for each step.
 *
 * Roots: a `local` value, which is consumed and given back changed; an `object`; a `static` property (class and name);
 * a variable in a `table` (table and name); a raw `slot`.
 */
export interface WritePath {
  readonly root: 'local' | 'object' | 'static' | 'table' | 'slot'
  /** Of the variable, to warn that it is undefined. */
  readonly name: string | null
  readonly steps: readonly ('element' | 'property' | 'rawProperty')[]
  readonly action: 'assign' | 'unset' | 'reference' | 'bind' | Update
}

export const isUpdate = (action: WritePath['action']): action is Update => updates.includes(action as Update)

export const WriteArgument = { Scope: 0, Operand: 1, Root: 2, RootName: 3, FirstStep: 4 } as const

/** A function compiled for certain types of arguments, and called directly. */
export interface Version {
  readonly symbol: string
  readonly procedure: Procedure
  readonly tier: Tier
  /** The context's, then one for each parameter. */
  readonly parameterTypes: readonly Type[]
  /** Those are the declared types, so it serves any call. */
  readonly isGeneral: boolean
  /** Whether it consumes each of those. */
  consumes: readonly boolean[]
  graph: Graph
  returnType: Type
  effects: number
  state: 'optimizing' | 'done'
  recursive: boolean
}

interface Payloads {
  const: Constant
  meta: Meta
  parameter: number
  takeParameter: number
  rest: number
  capture: number
  /** What is known of the value from here on. With a second argument, how the first compares with it. */
  refine: { readonly bound: Type; readonly relation?: 'lt' | 'le' | 'gt' | 'ge' }
  /** The name to warn about. */
  defined: string | null
  isType: number
  load: { readonly field: Field; readonly type: Type }
  address: number
  shape: ConstantArray
  write: WritePath
  initialize: { readonly name: string; readonly slot: number; readonly old: Constant }
  closure: Procedure
  native: Procedure
  spreadNative: Procedure
  invoke: Version
  verifyArgument: { readonly procedure: Procedure; readonly index: number }
  verifyReturn: Procedure
  /** The call that has returned; none if it threw. */
  reclaim: { readonly procedure: Procedure; readonly argumentCount: number } | undefined
  /** The live values, which a generator saves. */
  suspend: { owned: Instruction[]; others: Instruction[] }
  /** Its arguments are what to release if `guarded` threw. */
  check: { readonly guarded: Instruction }
  /** Set on what is left of a call once its likely targets have been tested for. */
  call: 'tested' | undefined
  /** Set once a `requireMethod` has made sure that it cannot fail. */
  findMethod: 'checked' | undefined
  /** The classes that have the method; null for any object. */
  requireMethod: readonly ClassInfo[] | null
  /** Set once the values that it tests have been refined on its edges. */
  branch: 'refined' | undefined
  catch: Instruction
}

export type PayloadOf<O extends Op> = O extends keyof Payloads ? Payloads[O] : undefined

export interface InstructionOf<O extends Op> {
  readonly op: O
  readonly data: PayloadOf<O>
  args: Instruction[]
  /** Dense within a graph after `renumber`; -1 for constants. */
  id: number
  type: Type
  site: Site | null
  block: Block | null
  /** Set when it is removed in favour of another; `applyReplacements` updates its uses. */
  replacement: Instruction | null
}

export type Instruction = { [O in Op]: InstructionOf<O> }[Op]

export interface Block {
  id: number
  /** The arguments of a phi follow the order of `predecessors`. */
  phis: Instruction[]
  /** The last is the terminator. */
  instructions: Instruction[]
  predecessors: Block[]
  /** For `branch`, true then false; for `catch`, normal then thrown. They are distinct. */
  successors: Block[]
}

export interface Graph {
  readonly procedure: Procedure
  /** In reverse postorder after `orderBlocks`. */
  blocks: Block[]
  instructionCount: number
  /** Parameters that the body assigns or writes into. */
  readonly writtenParameters: ReadonlySet<number>
  /** It or a trace reads its arguments as a list, so it can be entered only through its uniform entry. */
  readonly needsArguments: boolean
  /** It has a `try`, or has had one inlined. */
  catches: boolean
}

/** Whatever can add instructions to a graph: lowering, or a pass. */
export interface Emitter {
  site: Site | null
  emit<O extends Op>(op: O, args: Instruction[], data?: PayloadOf<O>): Instruction
  choose(condition: Instruction, yes: () => Instruction, no: () => Instruction): Instruction
}

export function newInstruction<O extends Op>(
  op: O,
  args: Instruction[],
  data?: PayloadOf<O>,
  site: Site | null = null,
): Instruction {
  return { op, data, args, id: -1, type: never, site, block: null, replacement: null } as Instruction
}

export function constant(value: Constant): Instruction {
  const instruction = newInstruction('const', [], value)
  instruction.type = typeOfConstant(value)
  return instruction
}

export function meta(data: Meta): Instruction {
  const instruction = newInstruction('meta', [], data)
  if (data.kind === 'class') instruction.type = instanceOf(data.info, true, RAW)
  else instruction.type = typeOf(data.kind === 'globals' ? REF : RAW)
  return instruction
}

export const word = (value: number): Instruction => meta({ kind: 'word', value })
export const undef = constant(undefined)
export const nullValue = constant(null)
export const nullPointer = word(0)

export const isFloating = ({ op }: Instruction): boolean => op === 'const' || op === 'meta'
export const wordOf = (value: Instruction): number | undefined =>
  value.op === 'meta' && value.data.kind === 'word' ? value.data.value : undefined

function operandOf({ op, args }: Instruction, name: string): Instruction {
  const index = operations[op].operands.indexOf(name)
  if (index < 0) throw new Error(`The operation ${op} has no operand "${name}"`)
  return args[index]
}

/** How an element or a property is read: one of `Fetch`. */
export const fetchOf = (read: Instruction): number => wordOf(operandOf(read, 'fetch'))!

export const textOfValue = ({ type }: Instruction): string | undefined =>
  typeof type.known === 'string' ? type.known : undefined

export const newBlock = (): Block => ({ id: -1, phis: [], instructions: [], predecessors: [], successors: [] })
export const terminatorOf = (block: Block): Instruction => block.instructions[block.instructions.length - 1]

/** The value that an alias stands for: the same bits, and the same count. */
export function unalias(value: Instruction): Instruction {
  while (value.op === 'refine' || value.op === 'defined') value = value.args[0]
  return value
}

/** The site of code of `procedure` that stands in for a call of it at `call`. */
export function inlinedSite(site: Site | null, procedure: Procedure, call: Site | null): Site {
  const place = site?.file ? site : call
  return {
    file: place?.file ?? null,
    line: place?.line ?? 0,
    offset: place?.offset ?? 0,
    strict: site?.strict ?? false,
    inlined: site?.inlined ?? procedure,
    parent: site?.inlined ? inlinedSite(site.parent, procedure, call) : call,
  }
}
