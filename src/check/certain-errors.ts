// Code that throws whenever it is reached. PHP compiles it, so it is only a warning, and only where
// the values are written out and no `catch` is waiting.

import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import {
  type ClassInfo,
  candidateNames,
  type FunctionInfo,
  type Program,
  type ProgramFile,
} from '../program/program.ts'
import {
  type Call,
  type Expression,
  type FunctionLike,
  forEachChild,
  isFunctionLike,
  Modifier,
  type New,
  type Node,
  type StaticCall,
  type TypeNode,
} from '../syntax/ast.ts'
import { ownWarning } from './catalogue.ts'
import { declaredType, TypeBit, typeToString } from './declared-type.ts'
import { isNullLiteral, type Literal, literalType, literalValue } from './literal-value.ts'
import { relativeClassWord } from './scope.ts'
import { acceptsLiteral } from './types.ts'

/** The function that a call is sure to reach. */
export function calledFunction(program: Program, { callee }: Call): FunctionInfo | undefined {
  if (callee.kind !== 'Name') return undefined
  const [only, another] = candidateNames(callee).flatMap((name) => program.functions(name))
  return another ? undefined : only
}

function namedClass(program: Program, reference: New['class']): ClassInfo | undefined {
  if (reference.kind !== 'Name' || relativeClassWord(reference.text)) return undefined
  const [only, another] = program.classes(reference.resolved)
  return another || !only?.complete ? undefined : only
}

const scalarBits = TypeBit.bool | TypeBit.int | TypeBit.float | TypeBit.string

/** Whether PHP might convert the value when types are not strict. */
function mayCoerce(bits: number, value: Literal, toBuiltin: boolean): boolean {
  if (typeof value === 'object' && (value !== null || !toBuiltin)) return false
  const isWords = typeof value === 'string' && !/^\s*[+-]?\.?\d/.test(value)
  return (bits & (isWords ? TypeBit.bool : scalarBits)) !== 0
}

class CertainErrorFinder {
  readonly diagnostics: Diagnostic[] = []
  private readonly program: Program
  private readonly file: ProgramFile

  constructor(program: Program, file: ProgramFile) {
    this.program = program
    this.file = file
  }

  visit(node: Node, owner: FunctionLike | null): void {
    const message = this.errorOf(node, owner)
    if (message)
      this.diagnostics.push(ownWarning('certain-to-throw', this.file.source, node, `This will throw: ${message}`))
    const guarded = node.kind === 'Try' && node.catches.length ? node.body : undefined
    const inner = isFunctionLike(node) ? node : owner
    forEachChild(node, (child) => guarded?.some((statement) => statement === child) || this.visit(child, inner))
  }

  private errorOf(node: Node, owner: FunctionLike | null): string | undefined {
    switch (node.kind) {
      case 'Call': {
        const callee = calledFunction(this.program, node)
        return callee && this.argumentError(node, callee.name, callee)
      }
      case 'StaticCall': {
        const method =
          node.name.kind === 'Identifier' && namedClass(this.program, node.class)?.findMethod(node.name.name)
        return method && method.modifiers & Modifier.Public
          ? this.argumentError(node, `${method.owner.name}::${method.name}`, method)
          : undefined
      }
      case 'New':
        return this.instantiationError(node)
      case 'Throw': {
        if (literalValue(node.operand) !== undefined || node.operand.kind === 'Interpolation')
          return 'Can only throw objects'
        const thrown = this.createdClass(node.operand)
        return thrown && !thrown.isSubclassOf('Throwable')
          ? 'Cannot throw objects that do not implement Throwable'
          : undefined
      }
      case 'Binary':
        if ((node.operator !== '/' && node.operator !== '%') || literalValue(node.right) !== 0n) return undefined
        return node.operator === '/' ? 'Division by zero' : 'Modulo by zero'
      case 'Return': {
        const mismatch =
          node.value && owner?.returnType && !owner.isGenerator && this.mismatch(node.value, owner.returnType, false)
        return mismatch ? `Return value ${mismatch} returned` : undefined
      }
      default:
        return undefined
    }
  }

  private createdClass(node: Expression): ClassInfo | undefined {
    return node.kind === 'New' ? namedClass(this.program, node.class) : undefined
  }

  private instantiationError(node: New): string | undefined {
    const created = this.createdClass(node)
    if (!created) return undefined
    if (created.kind !== 'class') return `Cannot instantiate ${created.kind} ${created.name}`
    if (created.modifiers & Modifier.Abstract) return `Cannot instantiate abstract class ${created.name}`
    const method = created.findMethod('__construct')
    return method && this.argumentError(node, `${method.owner.name}::__construct`, method)
  }

  private argumentError(
    { args, firstClassCallable }: Call | StaticCall | New,
    name: string,
    { node, file }: { node: FunctionLike; file: ProgramFile },
  ): string | undefined {
    if (firstClassCallable || args.some((argument) => argument.spread || argument.name !== null)) return undefined
    const isBuiltin = file.origin === 'builtin'
    const rest = node.params.find((param) => param.variadic)
    const missing = node.params.slice(args.length).find((param) => !param.default && !param.variadic)
    if (missing) return `${name}() needs an argument for $${missing.name}`
    if (isBuiltin && !rest && args.length > node.params.length)
      return `${name}() takes at most ${node.params.length} arguments`
    for (const [position, { value }] of args.entries()) {
      const param = node.params[position] ?? rest
      if (!param?.type || (isNullLiteral(value) && isNullLiteral(param.default))) continue
      const mismatch = this.mismatch(value, param.type, isBuiltin)
      if (mismatch) return `${name}(): Argument #${position + 1} ($${param.name}) ${mismatch} given`
    }
    return undefined
  }

  private mismatch(node: Expression, typeNode: TypeNode, toBuiltin: boolean): string | undefined {
    const value = literalValue(node)
    const created = this.createdClass(node)
    if (value === undefined && !created) return undefined
    const type = declaredType(typeNode, null)
    if (type.bits & (TypeBit.callable | TypeBit.void | TypeBit.never)) return undefined
    const complaint = `must be of type ${typeToString(type)}`
    if (value !== undefined) {
      const fits = acceptsLiteral(type, value) || (!this.file.strictTypes && mayCoerce(type.bits, value, toBuiltin))
      return fits ? undefined : `${complaint}, ${literalType(value)}`
    }
    const mayBe = (name: string): boolean =>
      relativeClassWord(name) !== undefined || this.program.mayBeAlias(name) || created?.isSubclassOf(name) === true
    const converts = type.bits & TypeBit.string && mayBe('Stringable')
    const fits =
      converts || type.bits & (TypeBit.object | TypeBit.static) || type.classes.some((names) => names.every(mayBe))
    return fits ? undefined : `${complaint}, ${created?.name}`
  }
}

export function findCertainErrors(program: Program, file: ProgramFile): Diagnostic[] {
  const finder = new CertainErrorFinder(program, file)
  finder.visit(file.script, null)
  return finder.diagnostics
}
