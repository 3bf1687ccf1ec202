// What the code being compiled may know of the rest of the program.
//
// In release mode that is everything. In dev mode each file is compiled and cached alone, so it sees only itself and the
// builtins, apart from the few answers that codegen/cache-key.ts lists.

import { digest } from '../program/digest.ts'
import {
  type ClassInfo,
  candidateNames,
  type FunctionInfo,
  type MethodInfo,
  type Program,
  type ProgramFile,
  type PropertyInfo,
} from '../program/program.ts'
import {
  type Expression,
  type FunctionLike,
  type Hook,
  Modifier,
  type Name,
  type Parameter,
  type Statement,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { type Assumptions, worstCase } from './assumptions.ts'
import { type DeclaredType, declaredType, latticeType, parameterType } from './declared.ts'
import { isBuiltin, type Procedure, qualifiedName } from './procedure.ts'
import type { Type } from './type.ts'

export const symbolPart = (name: string): string => name.replace(/\W/g, '_')

/** Where an initializer is written. */
export interface InitializerContext {
  readonly file: ProgramFile
  readonly owner: ClassInfo | null
  /** Tells it from the same text in another class or method. */
  readonly id: string
}

const bare = { node: null, modifiers: 0, params: [], returnType: null, body: null, hookOf: null, enclosing: null }

export class World {
  readonly program: Program
  /** The file being compiled alone, if any. */
  readonly home: ProgramFile | null
  /** For the whole program, in either mode. */
  readonly actual: Assumptions
  /** What this code may rely on. */
  readonly assume: Assumptions
  readonly #procedures = new Map<string, Procedure>()
  readonly #parameterTypes = new WeakMap<Procedure, (DeclaredType | null)[]>()
  readonly #known = new Map<ClassInfo, boolean>()

  constructor(program: Program, actual: Assumptions, home: ProgramFile | null) {
    this.program = program
    this.home = home
    this.actual = actual
    this.assume = home ? worstCase : actual
  }

  get whole(): boolean {
    return this.home === null
  }

  /** Whether every declaration that a name in this code can stand for is in view. A builtin names only builtins. */
  get resolvesNames(): boolean {
    return this.home === null || this.home.origin === 'builtin'
  }

  sees(file: ProgramFile): boolean {
    return this.home === null || file === this.home || file.origin === 'builtin'
  }

  /** The class, if its members and ancestors can be relied on. */
  known(info: ClassInfo | null | undefined): ClassInfo | null {
    if (!info?.complete || info.kind === 'trait') return null
    let known = this.#known.get(info)
    if (known === undefined) {
      const ancestors = info.parent ? [info.parent, ...info.interfaces] : info.interfaces
      known = this.sees(info.file) && ancestors.every((ancestor) => this.known(ancestor))
      this.#known.set(info, known)
    }
    return known ? info : null
  }

  /** The only class that the name can stand for, though it may not be declared yet. */
  classNamed(name: string, from: ProgramFile): ClassInfo | null {
    const candidates = this.program.classes(name, from).filter((info) => this.sees(info.file))
    if (candidates.length !== 1) return null
    const [info] = candidates
    const certain = info.file.origin === 'builtin' || (this.whole ? !this.program.mayBeAlias(name) : info.topLevel)
    if (this.program.loadsCode && !info.topLevel) return null
    return certain || (info.topLevel && info.file === this.program.entry) ? this.known(info) : null
  }

  /** Every function that a call by that name can reach. */
  functionsNamed(name: Name, from: ProgramFile): FunctionInfo[] {
    const found: FunctionInfo[] = []
    for (const candidate of candidateNames(name)) {
      found.push(...this.program.functions(candidate, from))
      if (found.some((info) => this.alwaysExists(info, from))) break
    }
    return found
  }

  /** Whenever code of `from` runs. */
  alwaysExists({ file, topLevel }: FunctionInfo, from: ProgramFile): boolean {
    return file.origin === 'builtin' || (topLevel && (file === from || (this.whole && this.#runsFirst(file))))
  }

  /** Whenever code of `from` runs, the class has been linked. */
  isLinked(info: ClassInfo, from: Procedure): boolean {
    if (info.file.origin === 'builtin' && !isBuiltin(from)) return false
    if (from.kind !== 'link' && from.owner && (info === from.owner || this.known(from.owner)?.isSubclassOf(info))) {
      return true
    }
    const declaredOnEntry = info.file === from.file || (this.whole && this.#runsFirst(info.file))
    return info.file.origin !== 'builtin' && info.topLevel && info.earlyBinding === 'always' && declaredOnEntry
  }

  /** Whether a trace has the current values of its parameters. */
  showsArguments(procedure: Procedure): boolean {
    return !this.whole || (procedure.node !== null && this.actual.tracedArguments.has(procedure.file))
  }

  #runsFirst(file: ProgramFile): boolean {
    return file === this.program.entry && this.program.preloads.length === 0 && !this.program.startAsPhp
  }

  #intern(id: string, create: () => Omit<Procedure, 'id'>): Procedure {
    let procedure = this.#procedures.get(id)
    if (!procedure) {
      procedure = { id, ...create() }
      this.#procedures.set(id, procedure)
    }
    return procedure
  }

  #ofNode(node: FunctionLike, file: ProgramFile, owner: ClassInfo | null): Omit<Procedure, 'id' | 'kind' | 'name'> {
    const { modifiers, params, returnType, body } = node
    return { node, file, owner, modifiers, params, returnType, body, hookOf: null, enclosing: null }
  }

  functionProcedure({ id, name, node, file }: FunctionInfo): Procedure {
    return this.#intern(id, () => ({ ...this.#ofNode(node, file, null), kind: 'function', name }))
  }

  methodProcedure({ name, node, file, owner, modifiers }: MethodInfo): Procedure {
    const id = `${owner.id}__${/\W/.test(name) ? digest(name, 12) : name}`
    return this.#intern(id, () => ({ ...this.#ofNode(node, file, owner), kind: 'method', name, modifiers }))
  }

  hookProcedure(property: PropertyInfo, hook: Hook): Procedure {
    const { owner, file, type } = property
    const kind = lowerCase(hook.name)
    return this.#intern(`${owner.id}__${kind}_${digest(property.name, 12)}`, () => {
      const { start, end, line } = hook
      const value: Parameter = {
        ...{ kind: 'Parameter', start, end, line, attributes: [], docComment: null },
        ...{ name: 'value', type, default: null, byRef: false, variadic: false, modifiers: 0, hooks: null },
      }
      return {
        ...this.#ofNode(hook, file, owner),
        kind: 'method',
        name: `$${property.name}::${kind}`,
        modifiers: hook.modifiers | (property.modifiers & Modifier.Visibility) | (hook.body ? 0 : Modifier.Abstract),
        params: kind === 'set' && !hook.hasParameterList ? [value] : hook.params,
        returnType: kind === 'get' ? type : { kind: 'BuiltinType', name: 'void', start, end, line },
        hookOf: property.name,
      }
    })
  }

  closureProcedure(node: FunctionLike, enclosing: Procedure): Procedure {
    return this.#intern(`${enclosing.id}_at${node.start}`, () => {
      const { kind, file } = enclosing
      const place = kind === 'closure' ? enclosing.name : enclosing.node ? `${qualifiedName(enclosing)}()` : '\0'
      return {
        ...this.#ofNode(node, file, enclosing.owner),
        kind: 'closure',
        name: `{closure:${place}:${node.line}}`,
        modifiers: node.modifiers | Modifier.Public,
        enclosing,
      }
    })
  }

  fileProcedure(file: ProgramFile): Procedure {
    const { body } = file.script
    return this.#intern(`main_${digest(file.key, 12)}`, () => ({
      ...bare,
      kind: 'file',
      name: '',
      file,
      owner: null,
      body,
    }))
  }

  initializerProcedure(value: Expression, { id, file, owner }: InitializerContext): Procedure {
    return this.#intern(`${id}_value${digest(file.key, 4)}_${value.start}_${value.end}`, () => {
      const body: Statement[] = [{ kind: 'Return', value, start: value.start, end: value.end, line: value.line }]
      return { ...bare, kind: 'initializer', name: '[constant expression]', file, owner, body }
    })
  }

  linkProcedure(owner: ClassInfo): Procedure {
    return this.#intern(`${owner.id}_link`, () => ({
      ...bare,
      kind: 'link',
      name: '',
      file: owner.file,
      owner,
      body: [],
    }))
  }

  /** The class that `self` is sure to mean in it; undefined if that is settled at run time. */
  scopeOf(procedure: Procedure): ClassInfo | null | undefined {
    if (procedure.kind === 'file') return procedure.file === this.program.entry ? null : undefined
    // A loaded class that uses a trait runs the trait's own code.
    if (procedure.kind !== 'closure') return procedure.owner?.kind === 'trait' ? undefined : procedure.owner
    return this.assume.reboundClosures && !isBuiltin(procedure) ? undefined : this.scopeOf(procedure.enclosing!)
  }

  parameterType(procedure: Procedure, index: number): DeclaredType | null {
    let types = this.#parameterTypes.get(procedure)
    if (!types) {
      types = procedure.params.map((param) => parameterType(param, this.#selfInTypes(procedure)))
      this.#parameterTypes.set(procedure, types)
    }
    return types[Math.min(index, types.length - 1)] ?? null
  }

  returnType(procedure: Procedure): DeclaredType | null {
    const { returnType, kind, name } = procedure
    if (returnType) return declaredType(returnType, this.#selfInTypes(procedure))
    if (kind !== 'method' || lowerCase(name) !== '__tostring') return null
    return declaredType({ kind: 'BuiltinType', name: 'string', start: 0, end: 0, line: 0 }, null)
  }

  #selfInTypes({ owner }: Procedure): ClassInfo | null {
    return owner?.kind === 'trait' ? null : owner
  }

  latticeType(declared: DeclaredType | null, from: ProgramFile): Type {
    return latticeType(declared, (name) => this.classNamed(name, from))
  }
}

/** Whether code in `scope` may use a member. False may also mean that it is not certain. */
export function canAccess(modifiers: number, owner: ClassInfo, scope: ClassInfo | null | undefined): boolean {
  if (modifiers & Modifier.Private) return scope === owner
  return !(modifiers & Modifier.Protected) || (!!scope && (scope.isSubclassOf(owner) || owner.isSubclassOf(scope)))
}
