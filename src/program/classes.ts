// Links each class declaration to its ancestors, where the whole program leaves no doubt about which they are.
//
// Traits are copied in at build time, so a class has one variant for each declaration that its traits may turn out to
// have. Everything else is worked out on first use, so a build pays only for the classes that it looks at.

import { type ClassDeclaration, Modifier } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import type { Declarations } from './declarations.ts'
import { declarationId } from './files.ts'
import { gatherMembers, type Members } from './members.ts'
import type { ClassConstantInfo, ClassInfo, MethodInfo, ProgramFile, PropertyInfo, TraitProblem } from './program.ts'

/** Which declaration each trait that has several stands for, by lower-case name. */
type TraitChoices = ReadonlyMap<string, ClassInfo>

/** Each variant is compiled apart. Past this, the class is refused. */
const mostVariants = 64

export class ClassTable {
  readonly declarations: Declarations
  /** The lower-case names given to `class_alias`; the empty string for a computed one. */
  readonly aliases: ReadonlySet<string>
  readonly #variants = new Map<ClassDeclaration, ClassInfo[]>()

  constructor(declarations: Declarations, aliases: ReadonlySet<string>) {
    this.declarations = declarations
    this.aliases = aliases
  }

  inFile(file: ProgramFile): ClassInfo[] {
    return file.classes.flatMap((node) => this.#variantsIn(node, file))
  }

  named(name: string, from?: ProgramFile): ClassInfo[] {
    return this.declarations.classes(name, from).flatMap(({ node, file }) => this.#variantsIn(node, file))
  }

  variantsOf(node: ClassDeclaration): readonly ClassInfo[] {
    if (!this.#variants.has(node)) {
      const builtin = this.declarations.builtins.fileOfClass(node)
      if (builtin) this.inFile(builtin)
    }
    const variants = this.#variants.get(node)
    if (!variants) throw new Error(`Class ${node.resolved} is not part of this program`)
    return variants
  }

  #variantsIn(node: ClassDeclaration, file: ProgramFile): ClassInfo[] {
    const known = this.#variants.get(node)
    if (known) return known
    // A trait that leads back here finds this one.
    const variants = [new LinkedClass(this, node, file, new Map(), 0)]
    this.#variants.set(node, variants)
    let choices: TraitChoices[] = [new Map()]
    for (const name of new Set(traitNamesOf(node).map(lowerCase))) {
      const candidates = this.named(name, file)
      if (candidates.length < 2) continue
      if (choices.length * candidates.length > mostVariants) return variants
      choices = choices.flatMap((chosen) => candidates.map((trait) => new Map([...chosen, [name, trait]])))
    }
    if (choices.length > 1)
      variants.splice(0, 1, ...choices.map((chosen, index) => new LinkedClass(this, node, file, chosen, index)))
    return variants
  }
}

const traitNamesOf = (node: ClassDeclaration): string[] =>
  node.members.flatMap((member) => (member.kind === 'TraitUse' ? member.traits.map((name) => name.resolved) : []))

class LinkedClass implements ClassInfo {
  readonly name: string
  readonly file: ProgramFile
  readonly node: ClassDeclaration
  readonly kind: ClassDeclaration['type']
  readonly anonymous: boolean
  readonly topLevel: boolean
  readonly modifiers: number
  readonly parentName: string | null
  readonly traitNames: readonly string[]
  readonly chosenTraits: readonly ClassInfo[]
  readonly #table: ClassTable
  readonly #choices: TraitChoices
  readonly #variant: number
  #id?: string
  #parent?: ClassInfo | null
  #interfaceNames?: string[]
  #interfaces?: ClassInfo[]
  #traits?: ClassInfo[]
  #members?: Members
  #lineage?: LinkedClass[]
  #supertypeNames?: Set<string>
  #complete?: boolean
  #writtenSupertypes?: LinkedClass[]

  constructor(table: ClassTable, node: ClassDeclaration, file: ProgramFile, choices: TraitChoices, variant: number) {
    this.#table = table
    this.#choices = choices
    this.#variant = variant
    this.chosenTraits = [...choices.values()]
    this.node = node
    this.file = file
    this.kind = node.type
    this.anonymous = node.name === null
    this.name = this.anonymous ? `${(node.parent ?? node.interfaces[0])?.resolved ?? 'class'}@anonymous` : node.resolved
    this.topLevel = file.topLevelClasses.includes(node)
    this.modifiers = node.modifiers | (node.type === 'enum' ? Modifier.Final : 0)
    this.parentName = node.parent?.resolved ?? null
    this.traitNames = traitNamesOf(node)
  }

  get id(): string {
    this.#id ??= declarationId(this.file, this.name, this.#ordinal()) + (this.#variant ? `_${this.#variant}` : '')
    return this.#id
  }

  #ordinal(): number {
    const { name, resolved } = this.node
    const namesakes = this.file.classes.filter((other) => (name === null ? !other.name : other.resolved === resolved))
    return namesakes.indexOf(this.node)
  }

  get parent(): ClassInfo | null {
    if (this.#parent === undefined)
      this.#parent = this.#resolve(this.parentName ? [this.parentName] : []).find(this.#isSurelyMeant) ?? null
    return this.#parent
  }

  get interfaceNames(): readonly string[] {
    if (this.#interfaceNames) return this.#interfaceNames
    const names = this.node.interfaces.map((name) => name.resolved)
    const imply = (name: string): void => {
      const isListed = [this.name, ...names].some((listed) => lowerCase(listed) === lowerCase(name))
      if (!isListed) names.push(name)
    }
    if (this.kind === 'enum') imply('UnitEnum')
    if (this.node.backingType) imply('BackedEnum')
    if (this.kind !== 'trait' && this.#own.methods.has('__tostring')) imply('Stringable')
    this.#interfaceNames = names
    return names
  }

  get interfaces(): readonly ClassInfo[] {
    this.#interfaces ??= this.#resolve(this.interfaceNames).filter(this.#isSurelyMeant)
    return this.#interfaces
  }

  get traits(): readonly ClassInfo[] {
    this.#traits ??= this.#resolve(this.traitNames)
    return this.#traits
  }

  get complete(): boolean {
    this.#complete ??=
      (this.parentName === null || this.parent?.complete === true) &&
      this.interfaces.length === this.interfaceNames.length &&
      this.traits.length === this.traitNames.length &&
      [...this.interfaces, ...this.traits].every((other) => other.complete)
    return this.#complete
  }

  get earlyBinding(): ClassInfo['earlyBinding'] {
    // An interface stops early binding even when it is the Stringable that `__toString` implies.
    if (!this.topLevel || this.traitNames.length > 0 || this.interfaceNames.length > 0) return 'never'
    return this.parentName === null ? 'always' : 'if-parent-loaded'
  }

  get #own(): Members {
    this.#members ??= gatherMembers(this, (name) => this.#candidates(name))
    return this.#members
  }

  get methods(): readonly MethodInfo[] {
    return this.#own.methodList
  }

  get properties(): readonly PropertyInfo[] {
    return this.#own.propertyList
  }

  get constants(): readonly ClassConstantInfo[] {
    return this.#own.constantList
  }

  get traitRequirements(): readonly MethodInfo[] {
    return this.#own.requirements
  }

  get traitProblems(): readonly TraitProblem[] {
    return this.#own.problems
  }

  findMethod(name: string): MethodInfo | undefined {
    return this.#find((members) => members.methods, lowerCase(name))
  }

  findProperty(name: string): PropertyInfo | undefined {
    return this.#find((members) => members.properties, name)
  }

  findConstant(name: string): ClassConstantInfo | undefined {
    return this.#find((members) => members.constants, name)
  }

  isSubclassOf(ancestor: ClassInfo | string): boolean {
    if (typeof ancestor !== 'string') return this.#ancestry().includes(ancestor as LinkedClass)
    this.#supertypeNames ??= new Set(
      this.#ancestry().flatMap((info) => [info.name, info.parentName ?? '', ...info.interfaceNames].map(lowerCase)),
    )
    return this.#supertypeNames.has(lowerCase(ancestor))
  }

  #find<Found>(select: (members: Members) => ReadonlyMap<string, Found>, key: string): Found | undefined {
    for (const info of this.#ancestry()) {
      const found = select(info.#own).get(key)
      if (found) return found
    }
    return undefined
  }

  /** Itself, its parents from the nearest, then every interface. */
  #ancestry(): LinkedClass[] {
    if (this.#lineage) return this.#lineage
    const lineage = new Set<ClassInfo>()
    for (let info: ClassInfo | null = this; info; info = info.parent) lineage.add(info)
    for (const info of lineage) for (const inherited of info.interfaces) lineage.add(inherited)
    this.#lineage = [...lineage] as LinkedClass[]
    return this.#lineage
  }

  #candidates(name: string): ClassInfo[] {
    const chosen = this.#choices.get(lowerCase(name))
    return chosen ? [chosen] : this.#table.named(name, this.file)
  }

  /** A declaration that may never run leaves its name free for an alias of any class. */
  readonly #isSurelyMeant = ({ name, file, topLevel }: ClassInfo): boolean => {
    const { aliases } = this.#table
    return file.origin === 'builtin' || !(aliases.has(lowerCase(name)) || (aliases.has('') && !topLevel))
  }

  #unique(names: readonly string[]): LinkedClass[] {
    return names.flatMap((name) => {
      const candidates = this.#candidates(name) as LinkedClass[]
      return candidates.length === 1 ? candidates : []
    })
  }

  /** Leaves out what leads back here, so that no walk up the hierarchy can loop. */
  #resolve(names: readonly string[]): ClassInfo[] {
    return this.#unique(names).filter((candidate) => !candidate.#leadsTo(this))
  }

  #leadsTo(target: LinkedClass): boolean {
    const reached = new Set<LinkedClass>([this])
    for (const info of reached) {
      const { parentName, node, traitNames } = info
      const written = (): string[] => [parentName ?? '', ...node.interfaces.map((name) => name.resolved), ...traitNames]
      info.#writtenSupertypes ??= info.#unique(written())
      for (const supertype of info.#writtenSupertypes) reached.add(supertype)
    }
    return reached.has(target)
  }
}
