// The functions that a call is likely to reach, by its receiver's type and by what is known of the name that it calls.

import { mentionsOf } from '../ir/assumptions.ts'
import { forEachInstruction } from '../ir/graph.ts'
import { type Graph, type Instruction, textOfValue, unalias } from '../ir/ir.ts'
import { isBuiltin, type Procedure, requiredCount } from '../ir/procedure.ts'
import { mixed, type Type } from '../ir/type.ts'
import type { World } from '../ir/world.ts'
import { append, remember } from '../program/collections.ts'
import { type ClassInfo, candidateNames, type FunctionInfo, type MethodInfo, type Program } from '../program/program.ts'
import { usageOf } from '../program/usage.ts'
import { lowerCase } from '../syntax/source.ts'

export type Targets = readonly Procedure[]

/** What is constant in a name that is put together at run time, in lower case. */
function constantParts(name: Instruction): string[] {
  const value = unalias(name)
  const parts = value.op === 'concat' ? value.args : []
  return parts.flatMap((part) => textOfValue(part) ?? []).map(lowerCase)
}

/** The closures that a function makes for more than a call of a builtin. */
function closuresStoredBy(graph: Graph): Procedure[] {
  const stored: Procedure[] = []
  forEachInstruction(graph, (user) => {
    const named = user.op === 'call' && user.args[0].op === 'callee' ? user.args[0].args[0] : undefined
    const callsBuiltin = named?.op === 'meta' && named.data.kind === 'function' && isBuiltin(named.data.procedure)
    if (callsBuiltin || user.op === 'keep' || user.op === 'abandon' || user.op === 'native') return
    if (user.op === 'findCallable' || (user.op === 'verifyArgument' && isBuiltin(user.data.procedure))) return
    const given = user.op === 'call' ? user.args.slice(2) : user.args
    for (const value of given) if (value.op === 'closure') stored.push(value.data)
  })
  return stored
}

/** Any other builtin class is linked for what might happen, and is a likely receiver only where its type is known. */
function builtinsInUse(program: Program): Set<ClassInfo> {
  const names = program.files.flatMap((file) =>
    usageOf(file).references.flatMap(({ kind, name, strength }) =>
      kind === 'class' && strength === 'needed' ? name.resolved : [],
    ),
  )
  const used = new Set(
    [...new Set(names)].flatMap((name) => program.classes(name)).filter(({ file }) => file.origin === 'builtin'),
  )
  for (const { parent } of used) if (parent) used.add(parent)
  return used
}

/** They are there to be called by a computed name. A package, by contrast, has many that a program never uses. */
function uncalledOwnFunctions({ files }: Program): FunctionInfo[] {
  const references = files.flatMap((file) => usageOf(file).references).filter(({ kind }) => kind === 'function')
  const called = new Set(references.flatMap(({ name }) => candidateNames(name).map(lowerCase)))
  return files
    .flatMap(({ origin, functions }) => (origin === 'own' ? functions : []))
    .filter(({ name }) => !called.has(lowerCase(name)))
}

const takes = (procedure: Procedure, count: number | undefined): boolean =>
  count === undefined || (requiredCount(procedure) <= count && count <= procedure.params.length + 1)

export class CallTargets {
  readonly storedClosures = new Set<Procedure>()
  readonly #world: World
  readonly #methodsByName = new Map<string, MethodInfo[]>()
  readonly #hooksByName = new Map<string, Procedure[]>()
  readonly #lists = new Map<string, Targets>()
  /** By the number of arguments. They grow as closures are found. */
  readonly #unknownCallables = new Map<number | undefined, Procedure[]>()

  constructor(world: World) {
    this.#world = world
    for (const info of [...world.program.userClasses, ...builtinsInUse(world.program)]) {
      if (info.kind === 'trait') continue
      // The library's objects are turned into text for people to read, which is never much.
      const methods = info.methods.filter(({ name, file }) => name !== '__toString' || file.origin !== 'builtin')
      for (const method of methods) if (method.node.body) append(this.#methodsByName, lowerCase(method.name), method)
      for (const property of info.properties)
        for (const hook of property.hooks) append(this.#hooksByName, property.name, world.hookProcedure(property, hook))
    }
  }

  noteClosures(graph: Graph): void {
    for (const closure of closuresStoredBy(graph)) {
      if (this.storedClosures.has(closure)) continue
      this.storedClosures.add(closure)
      for (const [count, callables] of this.#unknownCallables) if (takes(closure, count)) callables.push(closure)
    }
  }

  #methodsOf({ class: base, exact }: Type, name: string): MethodInfo[] {
    const inherited = base?.findMethod(name)
    const mayBeReceiver = (owner: ClassInfo): boolean =>
      !base || (!exact && (!owner.complete || owner.isSubclassOf(base) || this.#lendsTo(owner, base)))
    const declared = (this.#methodsByName.get(name) ?? []).filter(({ owner }) => mayBeReceiver(owner))
    return inherited?.node.body && !declared.includes(inherited) ? [inherited, ...declared] : declared
  }

  /** Whether a subclass of `owner` implements the interface with what it inherits. */
  #lendsTo(owner: ClassInfo, contract: ClassInfo): boolean {
    return (
      contract.kind === 'interface' &&
      this.#world.program.userClasses.some((info) => info.parent === owner && info.isSubclassOf(contract))
    )
  }

  methods(receiver: Type, name: string): Targets {
    return remember(this.#lists, `method ${receiver.class?.id} ${receiver.exact} ${name}`, () => {
      const found = this.#methodsOf(receiver, lowerCase(name))
      const fallsBack = found.length === 0 && !name.startsWith('__') && !name.startsWith('offset')
      const methods = fallsBack
        ? ['__call', '__callstatic'].flatMap((magic) => this.#methodsOf(receiver, magic))
        : found
      return methods.map((method) => this.#world.methodProcedure(method))
    })
  }

  hooks(property: string): Targets {
    return this.#hooksByName.get(property) ?? []
  }

  /** A computed name has its constant parts. Without any, it is taken to be one that a string mentions. */
  #isLikelyName(name: string, parts: readonly string[]): boolean {
    const { facts, files } = this.#world.program
    if (parts.length > 0) return parts.every((part) => name.includes(part))
    return facts.namesInStrings.has(name) && !files.some((file) => mentionsOf(file).probed.has(name))
  }

  #computedMethods(receiver: Type, parts: readonly string[]): Targets {
    const { calledMethods } = this.#world.program.facts
    // A method of a known class that nothing calls by name is there to be called in this way.
    const fits = (name: string): boolean =>
      this.#isLikelyName(name, parts) || (parts.length === 0 && !!receiver.class && !calledMethods.has(name))
    return remember(this.#lists, `computed ${receiver.class?.id} ${receiver.exact} ${parts}`, () =>
      [...this.#methodsByName.keys()]
        .filter(fits)
        .flatMap((name) => this.#methodsOf(receiver, name))
        .filter(({ file }) => file.origin !== 'builtin')
        .map((method) => this.#world.methodProcedure(method)),
    )
  }

  #functionsNamed(names: readonly string[]): Targets {
    const world = this.#world
    return names.flatMap((name) => world.program.functions(name)).map((info) => world.functionProcedure(info))
  }

  #computedFunctions(parts: readonly string[]): Targets {
    const world = this.#world
    const bareParts = parts.map((part) => part.replace(/^\\/, ''))
    return remember(this.#lists, `functions ${parts}`, () => {
      const uncalled = parts.length === 0 ? uncalledOwnFunctions(world.program) : []
      const named = world.program.files
        .flatMap(({ functions }) => functions)
        .filter(({ name }) => this.#isLikelyName(lowerCase(name), bareParts))
      return [...new Set([...named, ...uncalled])].map((info) => world.functionProcedure(info))
    })
  }

  #byName(receiver: Type, name: Instruction): Targets {
    const text = textOfValue(name)
    return text === undefined ? this.#computedMethods(receiver, constantParts(name)) : this.methods(receiver, text)
  }

  /** What a value can be, if it is called with that many arguments. */
  callables(callable: Instruction, count: number | undefined): Targets {
    let value = unalias(callable)
    if (value.op === 'verifyArgument') value = unalias(value.args[0])
    const text = textOfValue(value)
    if (value.type.closure) return [value.type.closure.procedure]
    if (value.op === 'closureFrom') return this.of(unalias(value.args[0]), count)
    if (value.op === 'list' && value.args.length === 2) return this.#byName(value.args[0].type, value.args[1])
    if (value.op === 'concat') return this.#computedFunctions(constantParts(value))
    if (text !== undefined && !text.includes('::')) return this.#functionsNamed([text])
    if (value.type.class && value.type.class.name !== 'Closure') return this.methods(value.type, '__invoke')
    return remember(this.#unknownCallables, count, () =>
      [
        ...this.storedClosures,
        ...this.methods(mixed, '__invoke'),
        ...this.#computedFunctions([]),
        ...this.#computedMethods(mixed, []),
      ].filter((procedure) => takes(procedure, count)),
    )
  }

  /** For the instruction that finds a callee. */
  of(find: Instruction, count: number | undefined): Targets {
    const [first, second] = find.args
    const named = first?.op === 'meta' ? first.data : undefined
    if (named?.kind === 'function') return [named.procedure]
    if (named?.kind === 'functionName') return this.#functionsNamed([named.name, named.fallback ?? []].flat())
    if (find.op === 'findMethod' || find.op === 'findStaticMethod') return this.#byName(first.type, second)
    if (find.op === 'findConstructor') return this.methods(first.type, '__construct')
    return find.op === 'findCallable' || find.op === 'findCallback' ? this.callables(first, count) : []
  }
}
