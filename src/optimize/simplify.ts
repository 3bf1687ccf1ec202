// Replaces instructions that types have made needless, and calls of builtins that are simpler than a call.

import { mayHaveDestructor } from '../analysis/destructors.ts'
import { effectsOf } from '../analysis/effects.ts'
import { type Analysis, scopeOf } from '../analysis/resolve.ts'
import { contentType } from '../analysis/transfer.ts'
import { keyOf } from '../ir/constant.ts'
import { accepts } from '../ir/declared.ts'
import { foldConcat } from '../ir/fold.ts'
import { findColdBlocks, forEachInstruction, renumber, resolve } from '../ir/graph.ts'
import {
  constant,
  type Instruction,
  type InstructionOf,
  isFloating,
  meta,
  nullValue,
  type PayloadOf,
  WriteArgument,
} from '../ir/ir.ts'
import { operations } from '../ir/operations.ts'
import { attributeOf, isBuiltin, isVariadic } from '../ir/procedure.ts'
import {
  ARRAY,
  BOOL,
  constantOf,
  FLOAT,
  INT,
  isConstant,
  MIXED,
  may,
  mayHoldIdentity,
  NULL,
  NUMBER,
  OBJECT,
  only,
  REF,
  SCALAR,
  STRING,
  typeOf,
  UNDEF,
} from '../ir/type.ts'
import { applyUpdate, yieldsOldValue } from '../lower/places.ts'
import { compareLists, searchList, simplifyEqual, simplifyIdentical } from './comparisons.ts'
import { callDirectly, checkReceiver } from './devirtualize.ts'
import { Editor } from './editor.ts'
import { isNeedlessPoll } from './entry-polls.ts'
import { findFreshObjects } from './fresh-objects.ts'
import {
  assignOffset,
  countDirectly,
  planNamedArguments,
  postponeLookup,
  readOffset,
  testForClosures,
  testForMethods,
} from './indirect-calls.ts'

const typeTests: ReadonlyMap<string, number> = new Map([
  ['is_null', NULL],
  ['is_bool', BOOL],
  ['is_int', INT],
  ['is_integer', INT],
  ['is_long', INT],
  ['is_float', FLOAT],
  ['is_double', FLOAT],
  ['is_string', STRING],
  ['is_array', ARRAY],
  ['is_object', OBJECT],
  ['is_scalar', SCALAR & ~NULL],
])

/** A leaf that returns a scalar has nowhere to keep the list of its arguments. */
function spreadVariadic(
  editor: Editor,
  { data: procedure, args, type }: InstructionOf<'native'>,
): Instruction | undefined {
  const rest = args[args.length - 1]
  if (!isVariadic(procedure) || rest.op !== 'list' || !attributeOf(procedure, 'Leaf') || !only(type, SCALAR))
    return undefined
  return args.some((value) => may(value.type, REF))
    ? undefined
    : editor.emit('spreadNative', [...args.slice(0, -1), ...rest.args], procedure)
}

function simplifyNative(editor: Editor, call: InstructionOf<'native'>): Instruction | undefined {
  if (call.data.kind !== 'function') return undefined
  const { name } = call.data
  const [, value, option] = call.args
  const tested = typeTests.get(name)
  if (tested !== undefined) return editor.emit('isType', [value], tested)
  switch (name) {
    case 'strlen':
      return editor.emit('length', [value])
    case 'count':
    case 'sizeof':
      if (option.op !== 'const' || option.data !== 0n) return undefined
      return value.type.tags === ARRAY ? editor.emit('length', [value]) : countDirectly(editor, value)
    case 'in_array':
      return searchList(editor, call)
    case 'min':
    case 'max': {
      // The operation on two values agrees with the function only for ints.
      const values = option.op === 'list' ? [value, ...option.args] : []
      const agrees = values.length > 2 || (values.length === 2 && values.every(({ type }) => type.tags === INT))
      return agrees ? editor.emit(name, values) : undefined
    }
    default:
      return spreadVariadic(editor, call)
  }
}

/** A write to a new object, to an ArrayAccess, or to a variable that turned out to hold no reference. */
function simplifyWrite(
  editor: Editor,
  write: InstructionOf<'write'>,
  first: PayloadOf<'initialize'> | undefined,
  results: Map<Instruction, Instruction>,
): Instruction | undefined {
  const { root, steps, action, name } = write.data
  const old = write.args[WriteArgument.Root]
  const operand = write.args[WriteArgument.Operand]
  if (first) {
    editor.emit('initialize', [old, operand], first)
    results.set(write, operand)
    return nullValue
  }
  if (assignOffset(editor, write)) {
    results.set(write, operand)
    return old
  }
  if (root !== 'local' || steps.length > 0 || may(old.type, REF) || editor.isCaught || action === 'reference')
    return undefined
  if (action === 'assign') {
    editor.emit('keep', [old])
    results.set(write, operand)
    return operand
  }
  const current = editor.emit('defined', [old], name)
  const updated = applyUpdate(editor, action, current, operand)
  results.set(write, yieldsOldValue(action) ? current : updated)
  return updated
}

function simplifyConcat(editor: Editor, { args }: Instruction, uses: Int32Array): Instruction | undefined {
  const parts: Instruction[] = []
  const add = (part: Instruction): void => {
    const previous = parts.at(-1)
    const joined = previous?.op === 'const' && part.op === 'const' ? foldConcat([previous.data, part.data]) : undefined
    if (joined !== undefined) parts[parts.length - 1] = constant(joined)
    else if (part.op === 'concat' && uses[part.id] === 1 && part.block === editor.current) part.args.forEach(add)
    else if (part.op !== 'const' || part.data !== '') parts.push(part)
  }
  args.forEach(add)
  if (parts.length === 1 && parts[0].type.tags === STRING) return parts[0]
  const same = parts.length === args.length && parts.every((part, index) => part === args[index])
  return same || parts.length === 0 ? undefined : editor.emit('concat', parts, undefined, true)
}

/** So `[$a, $b] = [$b, $a]` makes no array. */
function itemOfLiteral({ args: [array, index] }: Instruction): Instruction | undefined {
  const key = index.op === 'const' ? keyOf(index.data) : undefined
  if (key === undefined) return undefined
  if (array.op === 'shape') return array.args[[...array.data.entries.keys()].indexOf(key)]
  return array.op === 'list' && typeof key === 'bigint' && !may(array.args[Number(key)]?.type ?? typeOf(REF), REF)
    ? array.args[Number(key)]
    : undefined
}

function elementOfLiteral(editor: Editor, read: Instruction): Instruction | undefined {
  const item = itemOfLiteral(read)
  // The other items lived as long as the array would have.
  if (item) editor.emit('keep', [...read.args[0].args])
  return item
}

function simplifyCheck(
  editor: Editor,
  check: InstructionOf<'verifyArgument'> | InstructionOf<'verifyReturn'>,
): Instruction | undefined {
  const { world } = editor.analysis
  const [value] = check.args
  const declared =
    check.op === 'verifyReturn'
      ? world.returnType(check.data)
      : world.parameterType(check.data.procedure, check.data.index)
  if (!declared || accepts(declared, contentType(value)) || (check.type === value.type && value.op === 'context'))
    return value
  if (only(value.type, REF) && accepts(declared, typeOf(MIXED))) return value
  return only(value.type, NUMBER) && (declared.mask & NUMBER) === FLOAT ? editor.emit('toFloat', [value]) : undefined
}

/** count() or strlen() of any value tests for the likely kind first, which then needs neither a check nor a count. */
function measureLikelyKind(
  editor: Editor,
  check: InstructionOf<'verifyArgument'>,
  user: Instruction | undefined,
): Instruction | undefined {
  const [value] = check.args
  const counts =
    user?.op === 'native' && user.data.name === 'count' && user.args[2].type.max === 0n && user.args[2].type.min === 0n
  const tags = counts ? ARRAY : STRING
  if (
    (!counts && user?.op !== 'length') ||
    !may(value.type, tags) ||
    editor.isCaught ||
    !isBuiltin(check.data.procedure)
  )
    return undefined
  if (!editor.analysis.versionFor || editor.analysis.tier !== 'hot') return undefined
  const general = (): Instruction => {
    const other = editor.emit('refine', [value], { bound: typeOf(MIXED & ~tags) })
    const checked = editor.emit('verifyArgument', [other], check.data, true)
    editor.site = user!.site
    return editor.emit(
      user!.op,
      user!.args.map((given) => (given === check ? checked : given)),
      user!.data,
      true,
    )
  }
  const likely = (): Instruction => editor.emit('length', [editor.emit('refine', [value], { bound: typeOf(tags) })])
  user!.replacement = editor.choose(editor.emit('isType', [value], tags), likely, general)
  return value
}

function simplifyKeep({ world }: Analysis, keep: Instruction): Instruction | undefined {
  const matters = (value: Instruction): boolean =>
    !isFloating(value) &&
    value.op !== 'context' &&
    (world.assume.lifetimes ? mayHoldIdentity(value.type) : may(value.type, REF))
  keep.args = keep.args.filter(
    keep.op === 'abandon' ? (value) => !isFloating(value) && mayHoldIdentity(value.type) : matters,
  )
  return keep.args.length === 0 ? nullValue : undefined
}

const identities = {
  toBool: BOOL,
  toInt: INT,
  toFloat: FLOAT,
  toText: STRING,
  toArray: ARRAY,
  toObject: OBJECT,
  iterate: ARRAY,
}

export function simplify(analysis: Analysis): boolean {
  renumber(analysis.graph)
  const uses = new Int32Array(analysis.graph.instructionCount)
  forEachInstruction(analysis.graph, ({ args }) => {
    for (const { id } of args) if (id >= 0) uses[id]++
  })
  const results = new Map<Instruction, Instruction>()
  const resultOf = new Map<Instruction, Instruction>()
  forEachInstruction(analysis.graph, (instruction) => {
    if (instruction.op === 'writeResult') resultOf.set(instruction.args[0], instruction)
  })
  /** Of checks whose only user comes right after them. */
  const soleUsers = new Map<Instruction, Instruction>()
  for (const { instructions } of analysis.graph.blocks) {
    instructions.forEach((check, index) => {
      const next = instructions[index + 1]
      if (check.op === 'verifyArgument' && uses[check.id] === 1 && next.args.includes(check)) soleUsers.set(check, next)
    })
  }
  // In warm code, the way to an exception is not worth a version of each function that it calls.
  const cold = analysis.tier !== 'warm' ? [] : findColdBlocks(analysis.graph)
  const rare = new Set(analysis.graph.blocks.flatMap(({ id, instructions }) => (cold[id] ? instructions : [])))
  const namedCalls = planNamedArguments(analysis)
  const { dissolved, firstWrites } = findFreshObjects(analysis)

  const rule = (editor: Editor, instruction: Instruction): Instruction | undefined => {
    const { args, type } = instruction
    if (dissolved.has(instruction)) return resolve(dissolved.get(instruction)!)
    // An instruction that must stay for its effects still hands its users the constant.
    for (let index = 0; index < args.length; index++) {
      const argument = args[index]
      if (argument.op !== 'const' && isConstant(argument.type) && instruction.op !== 'writeResult')
        args[index] = constant(constantOf(argument.type))
    }
    const [first] = args
    if (isConstant(type) && operations[instruction.op].result !== 'void' && effectsOf(analysis, instruction) === 0)
      return constant(constantOf(type))
    switch (instruction.op) {
      case 'defined':
        return may(first.type, UNDEF) ? undefined : first
      case 'deref':
        return may(first.type, REF) ? undefined : first
      case 'toReference':
        return first.type.tags === REF ? first : undefined
      case 'toBool':
      case 'toInt':
      case 'toFloat':
      case 'toText':
      case 'toArray':
      case 'toObject':
      case 'iterate':
        return only(first.type, identities[instruction.op]) ? first : undefined
      case 'toPrintable':
        return only(first.type, SCALAR & ~FLOAT) ? first : undefined
      case 'not':
        return first.op === 'not' ? first.args[0] : undefined
      case 'identical':
        return simplifyIdentical(editor, instruction)
      case 'equal':
        return simplifyEqual(editor, instruction)
      case 'compare':
        return compareLists(editor, instruction)
      case 'element':
        return elementOfLiteral(editor, instruction) ?? readOffset(editor, instruction)
      case 'concat':
        return simplifyConcat(editor, instruction, uses)
      case 'keep':
      case 'abandon':
        return simplifyKeep(analysis, instruction)
      case 'verifyArgument':
        return simplifyCheck(editor, instruction) ?? measureLikelyKind(editor, instruction, soleUsers.get(instruction))
      case 'verifyReturn':
        return simplifyCheck(editor, instruction)
      case 'constructionFailed':
        return mayHaveDestructor(analysis.world, first.type) ? undefined : nullValue
      case 'takeParameter':
        return analysis.version || !mayHoldIdentity(first.type) ? first : undefined
      case 'checkArgumentCount':
        return analysis.version ? nullValue : undefined
      case 'entryPoll':
        return isNeedlessPoll(analysis, instruction) ? nullValue : undefined
      case 'capture':
        return first.op === 'closure' ? first.args[3 + instruction.data] : undefined
      case 'classOfObject':
        return type.exact && analysis.world.whole ? meta({ kind: 'class', info: type.class! }) : undefined
      case 'builtinClass':
        return scopeOf(first) === analysis.graph.procedure.owner ? first : undefined
      case 'write': {
        const replacement = simplifyWrite(editor, instruction, firstWrites.get(instruction), results)
        const result = resultOf.get(instruction)
        if (replacement && result) result.replacement = results.get(instruction)!
        return replacement
      }
      case 'native':
        return simplifyNative(editor, instruction)
      case 'findMethod':
        return checkReceiver(editor, instruction) ?? postponeLookup(editor, instruction)
      case 'call':
        if (rare.has(instruction)) return undefined
        return (
          callDirectly(editor, instruction) ??
          testForClosures(editor, instruction) ??
          testForMethods(editor, instruction)
        )
      case 'addArgument':
        return namedCalls.has(instruction) ? first : undefined
      case 'callWithArray': {
        const placed = namedCalls.get(instruction)
        return placed && editor.emit('call', [first, args[1], ...placed.map(resolve)])
      }
      default:
        return undefined
    }
  }
  return new Editor(analysis, rule).run()
}
