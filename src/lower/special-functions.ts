// Lowers the builtins that look at their caller: its arguments, its variables or its class.

import { type Constant, isArray, type Key } from '../ir/constant.ts'
import { constant, Fetch, type Instruction, nullPointer, undef, word } from '../ir/ir.ts'
import { isBuiltin, isGenerator } from '../ir/procedure.ts'
import { ARRAY, sizeType, UNDEF } from '../ir/type.ts'
import { responseHeaderVariable, urlOpeners } from '../program/network.ts'
import { contains } from '../program/syntax-queries.ts'
import type { Argument, Call, Expression, Node } from '../syntax/ast.ts'
import { printExpression } from '../syntax/print.ts'
import { callBuiltin } from './calls.ts'
import { lowerClass, nameOfClass } from './classes.ts'
import { delay, lower } from './expressions.ts'
import type { Lowering } from './lowering.ts'
import { lowerReference, rawValue, readPlace, tableContents, variablePlace, writePlace } from './places.ts'

const declaredParameters = ({ procedure }: Lowering) => procedure.params.filter((param) => !param.variadic)

/** The arguments of the running call, with the current values of the parameters. */
function currentArguments(code: Lowering): Instruction {
  const values = declaredParameters(code).map(({ name }) => readPlace(code, variablePlace(code, name), Fetch.Quiet))
  return code.savedArguments
    ? code.emit('savedArguments', [code.savedArguments, code.emit('list', values)])
    : code.emit('extraArguments', [code.emit('frame', []), code.emit('list', values)])
}

/** Leaves out the values of the parameters, which may change. */
export function saveArguments(code: Lowering): void {
  const blanks = declaredParameters(code).map(() => constant(null))
  code.savedArguments = code.emit('extraArguments', [code.emit('frame', []), code.emit('list', blanks)])
}

function lowerArgumentAccess(code: Lowering, name: string, args: Instruction[]): Instruction {
  const { procedure } = code
  if (!procedure.node) {
    const where =
      name === 'func_num_args' ? 'must be called from a function context' : 'cannot be called from the global scope'
    return code.fail('Error', `${name}() ${where}`)
  }
  code.usage.needsArguments = true
  if (name === 'func_num_args' && !isGenerator(procedure))
    return code.field('Frame.count', sizeType, code.emit('frame', []))
  const all = currentArguments(code)
  if (name === 'func_get_args') return all
  if (name === 'func_num_args') return code.emit('length', [all])
  const position = code.emit('toInt', args)
  code.when(code.emit('less', [position, constant(0n)]), () =>
    code.fail('ValueError', 'func_get_arg(): Argument #1 ($position) must be greater than or equal to 0'),
  )
  code.when(code.emit('lessOrEqual', [code.emit('length', [all]), position]), () =>
    code.fail(
      'Error',
      'func_get_arg(): Argument #1 ($position) must be less than the number of the arguments passed to the currently executed function',
    ),
  )
  return code.emit('element', [all, position, word(Fetch.Read)])
}

function literalNames(value: Constant): string[] | undefined {
  if (typeof value === 'string') return [value]
  if (!isArray(value)) return undefined
  const names = [...value.entries.values()].map(literalNames)
  return names.includes(undefined) ? undefined : (names.flat() as string[])
}

/** With literal names, the variables can stay out of a table. */
function lowerCompact(code: Lowering, args: readonly Expression[]): Instruction {
  const names = literalNames({
    entries: new Map<Key, Constant>(args.map((node, index) => [BigInt(index), code.evaluate(node)])),
  })
  if (!names) {
    const given = code.emit(
      'list',
      args.map((node) => lower(code, node)),
    )
    return callBuiltin(code, '__compact', [tableContents(code, code.variables()), given])
  }
  let result = code.emit('newArray', [word(names.length)])
  for (const name of names) {
    const value = name === 'this' ? code.thisOrUndef() : rawValue(code, name)
    const before = result
    const missing = (): Instruction => {
      if (name !== 'this') code.raise('Warning', `compact(): Undefined variable $${name}`)
      return before
    }
    result = code.choose(code.is(value, UNDEF), missing, () =>
      code.emit('arrayAdd', [before, constant(name), code.assume(value)]),
    )
  }
  return result
}

const extractReferences = 256n

function lowerExtract(code: Lowering, [array, flags, prefix]: readonly Expression[]): Instruction {
  const known = flags ? code.evaluate(flags) : 0n
  const bindsReferences = typeof known !== 'bigint' || (known & extractReferences) !== 0n
  const source = bindsReferences ? lowerReference(code, array) : code.emit('toReference', [lower(code, array)])
  const rest = [flags ? lower(code, flags) : constant(0n), prefix ? lower(code, prefix) : undef]
  return callBuiltin(code, '__extract', [code.variables(), source, ...rest])
}

function withDescription(node: Call): Call {
  const [{ value, name, spread }] = node.args
  if (spread) return node
  const text = `assert(${name === null ? '' : `${name}: `}${printExpression(value)})`
  const description: Argument = {
    ...node.args[0],
    name: name && 'description',
    value: { ...value, kind: 'String', value: text },
  }
  return { ...node, args: [...node.args, description] }
}

function lowerAssert(code: Lowering, node: Call, lowerNormally: (node: Call) => Instruction): Instruction {
  const enabled = code.emit('assertionsEnabled', [])
  return code.choose(
    enabled,
    () => lowerNormally(node.args.length === 1 ? withDescription(node) : node),
    () => constant(true),
  )
}

function lowerClassQuery(code: Lowering, name: string, node: Call): Instruction {
  const relative = (text: string): Instruction =>
    nameOfClass(code, lowerClass(code, { ...node, kind: 'Name', text, resolved: text, qualification: 'unqualified' }))
  const deprecate = (): void => code.raise('Deprecated', `Calling ${name}() without arguments is deprecated`)
  if (name === 'get_parent_class') deprecate()
  const outside = (): Instruction => {
    if (name === 'get_parent_class') return constant(false)
    const how = name === 'get_class' ? ' without arguments' : ''
    return code.fail('Error', `${name}()${how} must be called from within a class`)
  }
  return code.choose(code.emit('sameWord', [code.scope(), word(0)]), outside, () => {
    if (name === 'get_class') deprecate()
    const own = relative(name === 'get_called_class' ? 'static' : 'self')
    return name === 'get_parent_class' ? callBuiltin(code, name, [own]) : own
  })
}

function usesResponseHeader({ procedure }: Lowering): boolean {
  const { file, node } = procedure
  const isVariable = (inner: Node): boolean => inner.kind === 'Variable' && inner.name === responseHeaderVariable
  return file.source.text.includes(responseHeaderVariable) && contains(node ?? file.script, isVariable)
}

/** The http:// wrapper leaves a response's headers in a variable of its caller. */
function lowerOpening(code: Lowering, lowerCall: () => Instruction): Instruction {
  callBuiltin(code, '__take_response_headers', [])
  const result = lowerCall()
  const headers = callBuiltin(code, '__take_response_headers', [])
  code.when(code.is(headers, ARRAY), () =>
    writePlace(code, variablePlace(code, responseHeaderVariable), 'assign', headers),
  )
  return result
}

/** Gives nothing for an ordinary builtin, or for a call that the builtin's own checks must refuse. */
export function lowerSpecialFunction(
  code: Lowering,
  name: string,
  node: Call,
  lowerNormally: (node: Call) => Instruction,
): Instruction | undefined {
  if (name === 'assert') return lowerAssert(code, node, lowerNormally)
  if (urlOpeners.has(name) && usesResponseHeader(code)) return lowerOpening(code, () => lowerNormally(node))
  if (node.args.some((argument) => argument.spread || argument.name !== null)) return undefined
  const args = node.args.map((argument) => argument.value)
  switch (name) {
    case 'func_get_args':
    case 'func_num_args':
    case 'func_get_arg':
      if (args.length !== Number(name === 'func_get_arg')) return undefined
      return lowerArgumentAccess(
        code,
        name,
        args.map((argument) => lower(code, argument)),
      )
    case 'min':
    case 'max': {
      // Written out with two arguments, they break ties and treat NAN otherwise than the functions do.
      if (args.length !== 2) return undefined
      const values = args.map((argument) => delay(code, argument)).map((read) => read())
      code.at(node)
      return code.emit(name, values)
    }
    case '__takes_reference': {
      // As an operation it folds away for a known callback, along with the library's path for such callbacks.
      if (!isBuiltin(code.procedure)) return undefined
      const callee = code.emit('findCallback', [lower(code, args[0])])
      const mode = code.emit('passingMode', [callee, word(Number(code.evaluate(args[1]))), nullPointer])
      return code.emit('identical', [mode, constant(1n)])
    }
    case 'get_defined_vars':
      return args.length === 0 ? tableContents(code, code.variables()) : undefined
    case 'compact':
      return args.length > 0 ? lowerCompact(code, args) : undefined
    case 'extract':
      return args.length > 0 && args.length <= 3 ? lowerExtract(code, args) : undefined
    case 'get_called_class':
    case 'get_class':
    case 'get_parent_class':
      return args.length === 0 ? lowerClassQuery(code, name, node) : undefined
    default:
      return undefined
  }
}
