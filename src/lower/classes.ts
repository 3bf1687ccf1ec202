// Lowers the expressions that name a class or declare one.

import { runtimeName } from '../ir/declared.ts'
import { isRelativeClass } from '../ir/evaluate.ts'
import { type Block, constant, type Instruction, meta, nullPointer, word } from '../ir/ir.ts'
import { STRING, typeOf } from '../ir/type.ts'
import type { ClassInfo } from '../program/program.ts'
import type { ClassDeclaration, ClassReference, Instanceof } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { lower, lowerLink } from './expressions.ts'
import type { Lowering } from './lowering.ts'

const relatives = ['self', 'parent', 'static']

function classByName(code: Lowering, name: string): Instruction {
  const info = code.world.classNamed(name, code.procedure.file)
  if (info && code.world.isLinked(info, code.procedure)) return meta({ kind: 'class', info })
  if (info?.file.origin === 'builtin') return code.emit('builtinClass', [meta({ kind: 'class', info })])
  return code.emit('classNamed', [meta({ kind: 'className', name })])
}

function classOfValue(code: Lowering, node: ClassReference, value: Instruction): Instruction {
  code.at(node)
  return code.emit('classOfValue', [value, code.scope(), code.calledClass()])
}

/** Before a static property or method, which a `?->` on null skips. It does not skip a constant or `new`. */
export const lowerClassLink = (code: Lowering, node: ClassReference): Instruction =>
  node.kind === 'Name' ? lowerClass(code, node) : classOfValue(code, node, lowerLink(code, node))

/** PHP looks a named class up only when it gets to the static property, so the assigned value may declare it. */
export function delayClass(code: Lowering, node: ClassReference): () => Instruction {
  if (node.kind === 'Name' && !isRelativeClass(node)) {
    code.at(node)
    return () => classByName(code, node.resolved)
  }
  const pointer = lowerClassLink(code, node)
  return () => pointer
}

/** PHP words its errors differently where only the name is wanted, as in `self::class`. */
export function lowerClass(code: Lowering, node: ClassReference, forName = false): Instruction {
  if (node.kind !== 'Name') return classOfValue(code, node, lower(code, node))
  code.at(node)
  const relative = relatives.indexOf(lowerCase(node.resolved))
  const { knownScope } = code
  if (relative < 0) return classByName(code, node.resolved)
  if (knownScope && relative === 0) return code.scope()
  if (knownScope && relative === 2) return code.calledClass()
  if (knownScope?.parentName) return classByName(code, knownScope.parentName)
  return code.emit('relativeClass', [
    code.scope(),
    code.calledClass(),
    word(relative + (forName ? relatives.length : 0)),
  ])
}

export function nameOfClass(code: Lowering, pointer: Instruction): Instruction {
  if (pointer.op === 'meta' && pointer.data.kind === 'class') return constant(runtimeName(pointer.data.info))
  return code.field('Class.name', typeOf(STRING), pointer)
}

/** `__CLASS__` */
export function nameOfScope(code: Lowering): Instruction {
  const scope = code.scope()
  if (scope === nullPointer) return constant('')
  if (code.knownScope) return nameOfClass(code, scope)
  return code.choose(
    code.emit('sameWord', [scope, nullPointer]),
    () => constant(''),
    () => nameOfClass(code, scope),
  )
}

export function instanceOfNamed(code: Lowering, value: Instruction, name: string): Instruction {
  const { world, procedure } = code
  const info = world.classNamed(name, procedure.file)
  // Referring to a builtin that nothing creates would only make the executable larger.
  return info && info.file.origin !== 'builtin'
    ? code.emit('instanceOfClass', [value, meta({ kind: 'class', info })])
    : code.emit('instanceOfNamed', [value, meta({ kind: 'className', name })])
}

export function lowerInstanceof(code: Lowering, node: Instanceof): Instruction {
  const value = lower(code, node.operand)
  if (node.class.kind !== 'Name') {
    const named = lower(code, node.class)
    code.at(node)
    return code.emit('instanceOfValue', [value, named])
  }
  if (isRelativeClass(node.class)) return code.emit('instanceOfClass', [value, lowerClass(code, node.class)])
  return instanceOfNamed(code, value, node.class.resolved)
}

/** Loads the traits as declaring the class would, and picks the variant that was compiled for them. */
function chooseVariant(code: Lowering, variants: readonly ClassInfo[]): Instruction {
  const [{ parentName, traitNames }] = variants
  const load = (name: string): [string, Instruction] => [lowerCase(name), code.emit('loadClass', [constant(name)])]
  const loaded = new Map([...(parentName ? [parentName] : []), ...traitNames].map(load))
  const choose = ([variant, ...others]: readonly ClassInfo[]): Instruction => {
    const pointer = meta({ kind: 'class', info: variant })
    if (others.length === 0) return pointer
    const fits = (yes: Block, no: Block): void => {
      for (const info of variant.chosenTraits) {
        const same = code.emit('sameWord', [loaded.get(lowerCase(info.name))!, meta({ kind: 'class', info })])
        code.branch(same, code.block(), no)
      }
      code.jump(yes)
    }
    return code.choose(
      fits,
      () => pointer,
      () => choose(others),
    )
  }
  return choose(variants)
}

export function declareClass(code: Lowering, node: ClassDeclaration): Instruction {
  const variants = code.world.program.variantsOf(node)
  code.at(node)
  const pointer = variants.length > 1 ? chooseVariant(code, variants) : meta({ kind: 'class', info: variants[0] })
  code.emit('declareClass', [pointer])
  return pointer
}

const earlyVariable = (info: ClassInfo): string => `#early${info.id}`

/** At the start of a file: the classes that PHP declares before its first statement. */
export function hoistClass(code: Lowering, node: ClassDeclaration): void {
  const info = code.world.program.classOf(node)
  if (info.earlyBinding === 'always') declareClass(code, node)
  if (info.earlyBinding !== 'if-parent-loaded') return
  const parent = code.emit('findClass', [constant(info.parentName), word(0)])
  const loaded = code.emit('not', [code.emit('sameWord', [parent, nullPointer])])
  code.set(earlyVariable(info), loaded)
  code.when(loaded, () => declareClass(code, node))
}

export function lowerClassStatement(code: Lowering, node: ClassDeclaration): void {
  const info = code.world.program.classOf(node)
  if (!info.topLevel || info.earlyBinding === 'never') declareClass(code, node)
  else if (info.earlyBinding === 'if-parent-loaded') {
    const declared = code.emit('identical', [code.get(earlyVariable(info)), constant(true)])
    code.when(code.emit('not', [declared]), () => declareClass(code, node))
  }
}
