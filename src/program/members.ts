// A class's own members, with those of its traits copied in by PHP's rules.
//
// Own members win over a trait's. Aliases are added before the method that they rename. Abstract methods are copied
// last, and only if nothing else, inherited methods included, implements them.

import { spanOf } from '../diagnostics/diagnostic.ts'
import {
  type Located,
  Modifier,
  type Name,
  type Parameter,
  type PropertyDeclaration,
  type TraitAlias,
  type TraitPrecedence,
  type TypeNode,
} from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { certainlyDiffer, typeKey } from './member-comparison.ts'
import { isRelativeClassName } from './names.ts'
import type { ClassConstantInfo, ClassInfo, MethodInfo, PropertyInfo, TraitProblem } from './program.ts'

export interface Members {
  /** By lower-case name. */
  readonly methods: Map<string, MethodInfo>
  readonly properties: Map<string, PropertyInfo>
  readonly constants: Map<string, ClassConstantInfo>
  readonly methodList: MethodInfo[]
  readonly propertyList: PropertyInfo[]
  readonly constantList: ClassConstantInfo[]
  readonly requirements: MethodInfo[]
  readonly problems: TraitProblem[]
}

type ClassLookup = (name: string) => readonly ClassInfo[]

const withVisibility = (modifiers: number): number =>
  modifiers & Modifier.Visibility ? modifiers : modifiers | Modifier.Public

const hasKnownParents = ({ parentName, parent }: ClassInfo): boolean =>
  parentName === null || (parent !== null && hasKnownParents(parent))

function addFirst<Member>(members: Map<string, Member>, key: string, member: Member): void {
  if (!members.has(key)) members.set(key, member)
}

function enumProperty(owner: ClassInfo, name: string, type: TypeNode): PropertyDeclaration {
  const { start, end, line } = owner.node
  const modifiers = Modifier.Public | Modifier.Readonly
  const parts = { default: null, hooks: null, attributes: [], docComment: null }
  return { kind: 'PropertyDeclaration', name, modifiers, type, start, end, line, ...parts }
}

class Gatherer {
  readonly methods = new Map<string, MethodInfo>()
  readonly properties = new Map<string, PropertyInfo>()
  readonly constants = new Map<string, ClassConstantInfo>()
  readonly requirements: MethodInfo[] = []
  readonly problems: TraitProblem[] = []
  readonly #owner: ClassInfo
  readonly #lookUp: ClassLookup
  readonly #traits = new Set<ClassInfo>()
  /** The used trait through which each copied member came. */
  readonly #sources = new Map<object, ClassInfo>()

  constructor(owner: ClassInfo, lookUp: ClassLookup) {
    this.#owner = owner
    this.#lookUp = lookUp
  }

  addWritten(): void {
    const owner = this.#owner
    const { node: declaration, file } = owner
    if (owner.kind === 'enum') {
      const { start, end, line, backingType } = declaration
      this.#addProperty(enumProperty(owner, 'name', { kind: 'BuiltinType', name: 'string', start, end, line }))
      if (backingType) this.#addProperty(enumProperty(owner, 'value', backingType))
    }
    for (const node of declaration.members) {
      if (node.kind === 'TraitUse') continue
      const { name } = node
      if (node.kind === 'PropertyDeclaration') {
        this.#addProperty(node)
      } else if (node.kind === 'Method') {
        const modifiers = withVisibility(node.modifiers) | (owner.kind === 'interface' ? Modifier.Abstract : 0)
        addFirst(this.methods, lowerCase(name), { name, modifiers, node, file, owner, trait: null })
        if (lowerCase(name) !== '__construct') continue
        for (const parameter of node.params) if (parameter.modifiers || parameter.hooks) this.#addProperty(parameter)
      } else {
        const modifiers = withVisibility(node.kind === 'EnumCase' ? 0 : node.modifiers)
        addFirst(this.constants, name, { name, modifiers, node, file, owner, trait: null })
      }
    }
  }

  #addProperty(node: PropertyDeclaration | Parameter): void {
    const owner = this.#owner
    addFirst(this.properties, node.name, {
      name: node.name,
      modifiers: withVisibility(node.modifiers) | (owner.modifiers & Modifier.Readonly),
      node,
      file: owner.file,
      owner,
      trait: null,
      type: node.type,
      default: node.kind === 'Parameter' ? null : node.default,
      hooks: node.hooks ?? [],
    })
  }

  addTraits(): void {
    const uses = this.#owner.node.members.filter((member) => member.kind === 'TraitUse')
    for (const name of uses.flatMap((use) => use.traits)) this.#useTrait(name)
    const adaptations = this.problems.length > 0 ? [] : uses.flatMap((use) => use.adaptations)
    const excluded = new Set<MethodInfo>()
    for (const rule of adaptations) if (rule.kind === 'TraitPrecedence') this.#applyPrecedence(rule, excluded)
    const aliases = adaptations
      .filter((rule) => rule.kind === 'TraitAlias')
      .map((rule) => ({ rule, method: this.#aliasedMethod(rule) }))

    for (const abstract of [0, Modifier.Abstract]) {
      for (const trait of this.#traits) {
        for (const method of trait.methods) {
          if ((method.modifiers & Modifier.Abstract) !== abstract) continue
          const rules = aliases.filter((alias) => alias.method === method).map((alias) => alias.rule)
          for (const rule of rules) if (rule.alias !== null) this.#copyMethod(trait, method, rule.alias, rule.modifiers)
          const change = rules.findLast((rule) => rule.alias === null)
          if (!excluded.has(method)) this.#copyMethod(trait, method, method.name, change?.modifiers ?? 0)
        }
      }
    }
    for (const trait of this.#traits) for (const constant of trait.constants) this.#copyConstant(trait, constant)
    for (const trait of this.#traits) for (const property of trait.properties) this.#copyProperty(trait, property)
  }

  #report(kind: TraitProblem['kind'], message: string, at: Located = this.#owner.node): void {
    const owner = this.#owner
    this.problems.push({ kind, message, at: { ...spanOf(owner.file.source, at), line: owner.node.line } })
  }

  #useTrait(name: Name): void {
    const candidates = this.#lookUp(name.resolved)
    const trait = candidates.find((candidate) => this.#owner.traits.includes(candidate))
    if (candidates.length > 1) {
      this.#report(
        'ambiguous',
        `The traits of ${this.#owner.name} have too many declarations to compile it for each`,
        name,
      )
    } else if (!trait) {
      this.#report('missing', `Trait "${name.resolved}" not found`, name)
    } else if (trait.kind !== 'trait') {
      this.#report('not-a-trait', `${this.#owner.name} cannot use ${trait.name} - it is not a trait`, name)
    } else {
      this.#traits.add(trait)
    }
  }

  #namedTrait(name: Name): ClassInfo | undefined {
    if (isRelativeClassName(name.resolved)) return undefined
    const [trait] = this.#lookUp(name.resolved)
    if (trait && this.#traits.has(trait)) return trait
    const message = !trait
      ? `Could not find trait ${name.resolved}`
      : trait.kind === 'trait'
        ? `Required Trait ${trait.name} wasn't added to ${this.#owner.name}`
        : `Class ${trait.name} is not a trait, Only traits may be used in 'as' and 'insteadof' statements`
    this.#report('adaptation', message, name)
    return undefined
  }

  #applyPrecedence(rule: TraitPrecedence, excluded: Set<MethodInfo>): void {
    const { method } = rule
    const winner = this.#namedTrait(rule.trait)
    if (!winner) return
    const report = (message: string): void => this.#report('adaptation', message, rule)
    if (!winner.findMethod(method)) {
      report(`A precedence rule was defined for ${winner.name}::${method} but this method does not exist`)
      return
    }
    for (const name of rule.insteadof) {
      const loser = this.#namedTrait(name)
      const lost = loser?.findMethod(method)
      if (!loser || !lost) continue
      if (excluded.has(lost)) {
        report(
          `Failed to evaluate a trait precedence (${method}). Method of trait ${loser.name} was defined to be excluded multiple times`,
        )
      } else if (loser === winner) {
        report(
          `Inconsistent insteadof definition. The method ${method} is to be used from ${winner.name}, but ${winner.name} is also on the exclude list`,
        )
      }
      excluded.add(lost)
    }
  }

  #aliasedMethod(rule: TraitAlias): MethodInfo | undefined {
    const { method } = rule
    const report = (message: string): void => this.#report('adaptation', message, rule)
    if (rule.trait) {
      const trait = this.#namedTrait(rule.trait)
      const found = trait?.findMethod(method)
      if (trait && !found) report(`An alias was defined for ${trait.name}::${method} but this method does not exist`)
      return found
    }
    const [first, second] = [...this.#traits].filter((trait) => trait.findMethod(method))
    if (!first && rule.alias)
      report(`An alias (${rule.alias}) was defined for method ${method}(), but this method does not exist`)
    else if (!first)
      report(`The modifiers of the trait method ${method}() are changed, but this method does not exist. Error`)
    if (second) {
      report(
        `An alias was defined for method ${method}(), which exists in both ${first.name} and ${second.name}. Use ${first.name}::${method} or ${second.name}::${method} to resolve the ambiguity`,
      )
    }
    return first?.findMethod(method)
  }

  #copy<Member extends MethodInfo | PropertyInfo | ClassConstantInfo>(trait: ClassInfo, member: Member): Member {
    return { ...member, owner: this.#owner, trait: member.trait ?? trait }
  }

  #copyMethod(trait: ClassInfo, method: MethodInfo, name: string, change: number): void {
    const owner = this.#owner
    const kept = change & Modifier.Visibility ? method.modifiers & ~Modifier.Visibility : method.modifiers
    const copy = { ...this.#copy(trait, method), name, modifiers: kept | change }
    const existing = this.methods.get(lowerCase(name))
    if (existing?.node === copy.node && !((existing.modifiers ^ copy.modifiers) & Modifier.Visibility)) return
    const mayInherit =
      owner.parentName !== null && (!owner.parent || !hasKnownParents(owner.parent) || owner.parent.findMethod(name))
    if (copy.modifiers & Modifier.Abstract && (existing ?? mayInherit)) {
      this.requirements.push(copy)
    } else if (!existing) {
      this.methods.set(lowerCase(name), copy)
      this.#sources.set(copy, trait)
    } else if (existing.trait) {
      const applied = `${this.#sources.get(existing)?.name}::${existing.name}`
      this.#report(
        'method-conflict',
        `Trait method ${trait.name}::${method.name} has not been applied as ${owner.name}::${name}, because of collision with ${applied}`,
      )
    }
  }

  #reportIncompatible(existing: object, trait: ClassInfo, member: string): void {
    const { name } = this.#owner
    const first = this.#sources.get(existing)?.name ?? name
    this.#report(
      'member-conflict',
      `${first} and ${trait.name} define the same ${member} in the composition of ${name}. However, the definition differs and is considered incompatible. Class was composed`,
    )
  }

  #add<Member extends PropertyInfo | ClassConstantInfo>(
    to: Map<string, Member>,
    trait: ClassInfo,
    member: Member,
  ): void {
    const copy = this.#copy(trait, member)
    to.set(member.name, copy)
    this.#sources.set(copy, trait)
  }

  #copyConstant(trait: ClassInfo, constant: ClassConstantInfo): void {
    const existing = this.constants.get(constant.name)
    if (!existing) {
      this.#add(this.constants, trait, constant)
      return
    }
    const [first, second] = [existing.node, constant.node]
    const differs =
      first.kind === 'EnumCase' ||
      second.kind === 'EnumCase' ||
      existing.modifiers !== constant.modifiers ||
      typeKey(first.type) !== typeKey(second.type) ||
      certainlyDiffer(first.value, second.value)
    if (differs) this.#reportIncompatible(existing, trait, `constant (${constant.name})`)
  }

  #copyProperty(trait: ClassInfo, property: PropertyInfo): void {
    const owner = this.#owner
    const { name } = property
    const existing = this.properties.get(name)
    if (!existing) {
      if (owner.modifiers & ~property.modifiers & Modifier.Readonly) {
        this.#report(
          'member-conflict',
          `Readonly class ${owner.name} cannot use trait with a non-readonly property ${trait.name}::$${name}`,
        )
      }
      this.#add(this.properties, trait, property)
    } else if (existing.hooks.length > 0 || property.hooks.length > 0) {
      const first = this.#sources.get(existing)?.name ?? owner.name
      this.#report(
        'member-conflict',
        `${first} and ${trait.name} define the same hooked property ($${name}) in the composition of ${owner.name}. Conflict resolution between hooked properties is currently not supported. Class was composed`,
      )
    } else if (
      (existing.modifiers ^ property.modifiers) & (Modifier.Visibility | Modifier.Static | Modifier.Readonly) ||
      typeKey(existing.type) !== typeKey(property.type) ||
      (property.type !== null && !existing.default !== !property.default) ||
      certainlyDiffer(existing.default, property.default)
    ) {
      this.#reportIncompatible(existing, trait, `property ($${name})`)
    }
  }
}

export function gatherMembers(owner: ClassInfo, lookUp: ClassLookup): Members {
  const gatherer = new Gatherer(owner, lookUp)
  gatherer.addWritten()
  if (owner.traitNames.length > 0) gatherer.addTraits()
  const { methods, properties, constants, requirements, problems } = gatherer
  return {
    methods,
    properties,
    constants,
    methodList: [...methods.values()],
    propertyList: [...properties.values()],
    constantList: [...constants.values()],
    requirements,
    problems,
  }
}
