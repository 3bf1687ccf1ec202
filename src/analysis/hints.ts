// Guesses the types that values will have, for guards to check. A wrong guess costs time and nothing else.
//
// It is inference that ignores what makes inference cautious: there are no references, no overflow and no missing
// elements, and a property, global or parameter holds only what the code in view is seen to put there.

import { forEachInstruction } from '../ir/graph.ts'
import { Fetch, fetchOf, type Instruction, type InstructionOf, textOfValue, unalias, WriteArgument } from '../ir/ir.ts'
import { isGenerator } from '../ir/procedure.ts'
import {
  ARRAY,
  FLOAT,
  generalize,
  INT,
  may,
  mixed,
  NULL,
  never,
  only,
  REF,
  restrict,
  STRING,
  sameType,
  type Type,
  typeOf,
  typeOfConstant,
  union,
} from '../ir/type.ts'
import { speculation } from '../thresholds.ts'
import { definedType, elementsOf, orNull, typeAfter } from './containers.ts'
import { constantDefault, hierarchyOf } from './hierarchy.ts'
import { inferTypes } from './infer.ts'
import type { Analysis } from './resolve.ts'
import { transfer } from './transfer.ts'

export type Typing = ReadonlyMap<Instruction, Type>

export function typingOf({ graph }: Analysis): Typing {
  const types = new Map<Instruction, Type>()
  forEachInstruction(graph, (instruction) => void types.set(instruction, instruction.type))
  return types
}

export function applyTyping(types: Typing): void {
  for (const [instruction, type] of types) instruction.type = type
}

const propertyPlace = (name: Instruction): string => `property ${textOfValue(name)}`
const withoutReferences = (type: Type): Type => (may(type, REF) ? union(restrict(type, ~REF), mixed) : type)

class Guesser {
  readonly #places = new Map<string, Type>()
  changed = false

  #held(place: string): Type {
    return this.#places.get(place) ?? never
  }

  #store(place: string, type: Type): void {
    const wider = union(this.#held(place), generalize(type))
    if (sameType(wider, this.#held(place))) return
    this.#places.set(place, wider)
    this.changed = true
  }

  /** The place outside the function that a variable is a reference to. */
  #placeOf({ graph, version }: Analysis, start: Instruction): string | undefined {
    let value = unalias(start)
    for (
      let step = 0;
      step < 32 && (value.op === 'phi' || value.op === 'write' || value.op === 'toReference');
      step++
    ) {
      value = unalias(value.args[value.op === 'write' ? WriteArgument.Root : 0])
    }
    if (value.op === 'capture') return `capture ${graph.procedure.id} ${value.data}`
    if (value.op === 'parameter' && graph.procedure.params[value.data].byRef)
      return `${version?.symbol} ${value.data + 1}`
    const [write] = value.args
    return value.op === 'writeResult' && write.op === 'write' && write.data.steps.length === 0
      ? this.#rootPlace(write)
      : undefined
  }

  #rootPlace({ data, args, site }: InstructionOf<'write'>): string | undefined {
    if (data.root === 'local') return undefined
    if (data.root === 'slot') return `static ${site?.file?.key} ${site?.line}`
    if (data.root === 'table') return `global ${textOfValue(args[WriteArgument.RootName])}`
    return propertyPlace(args[data.root === 'static' ? WriteArgument.RootName : WriteArgument.FirstStep])
  }

  #write(analysis: Analysis, write: InstructionOf<'write'>): Type {
    const { root, steps, action } = write.data
    const container = write.args[WriteArgument.Root]
    const stores = action !== 'reference' && action !== 'bind'
    const last = steps.findLastIndex((step) => step !== 'element')
    const place = last >= 0 ? propertyPlace(write.args[WriteArgument.FirstStep + last]) : this.#rootPlace(write)
    if (place && stores)
      this.#store(
        place,
        typeAfter(
          analysis.world,
          write,
          union(this.#held(place), typeOf(action === 'assign' ? NULL : 0)),
          last + 1,
          true,
        ),
      )
    if (root !== 'local') return typeOf(NULL)
    const written = stores ? typeAfter(analysis.world, write, container.type, 0, true) : container.type
    const referenced = this.#placeOf(analysis, container)
    if (referenced) this.#store(referenced, written)
    return written
  }

  #writeResult(analysis: Analysis, result: Instruction): Type {
    const write = result.args[0] as InstructionOf<'write'>
    const { steps, action, root } = write.data
    if (action === 'assign') return write.args[WriteArgument.Operand].type
    const start =
      root === 'local'
        ? write.args[WriteArgument.Root].type
        : root === 'object'
          ? never
          : this.#held(this.#rootPlace(write)!)
    const found = steps.reduce(
      (type, step, index) =>
        step === 'element' ? elementsOf(type) : this.#held(propertyPlace(write.args[WriteArgument.FirstStep + index])),
      start,
    )
    return action === 'reference' || found.tags !== 0 ? found : transfer(analysis, result)
  }

  #noteDefaults({ world }: Analysis, { class: info }: Type): void {
    for (const property of info ? new Set([...hierarchyOf(world).slotsOf(info), ...info.properties]) : []) {
      const value = property.default ? constantDefault(world, property) : undefined
      if (value !== undefined) this.#store(`property ${property.name}`, typeOfConstant(value))
    }
  }

  guess(analysis: Analysis, instruction: Instruction): Type {
    const { version, graph } = analysis
    const { args } = instruction
    const first = args[0]?.type
    switch (instruction.op) {
      case 'parameter':
      case 'rest':
        return version && !(version.isGeneral && analysis.tier === 'warm')
          ? this.#held(`${version.symbol} ${instruction.data + 1}`)
          : withoutReferences(transfer(analysis, instruction))
      case 'invoke':
        args.forEach(({ type }, index) => void this.#store(`${instruction.data.symbol} ${index}`, type))
        return isGenerator(instruction.data.procedure)
          ? instruction.data.returnType
          : this.#held(instruction.data.symbol)
      case 'return':
        if (version) this.#store(version.symbol, first)
        return typeOf(NULL)
      case 'closure':
        args.slice(3).forEach(({ type }, index) => void this.#store(`capture ${instruction.data.id} ${index}`, type))
        return transfer(analysis, instruction)
      case 'capture':
        return this.#held(`capture ${(first.closure?.procedure ?? graph.procedure).id} ${instruction.data}`)
      case 'toReference':
        return definedType(first)
      case 'iterateByReference':
        return first
      case 'iteratorReference':
        return only(first, ARRAY) ? elementsOf(first) : mixed
      case 'new':
        this.#noteDefaults(analysis, first)
        return transfer(analysis, instruction)
      case 'staticProperty':
        this.#noteDefaults(analysis, first)
        return this.#held(propertyPlace(args[1]))
      case 'property': {
        const declared = transfer(analysis, instruction)
        const seen = restrict(this.#held(propertyPlace(args[1])), declared.tags)
        if (fetchOf(instruction) !== Fetch.Read) return orNull(seen)
        return seen.tags === 0 && only(declared, INT | FLOAT | STRING | NULL) ? declared : seen
      }
      case 'variable':
        return /^arg[vc]$/.test(textOfValue(args[1]) ?? 'argv') ? mixed : this.#held(`global ${textOfValue(args[1])}`)
      case 'write':
        return this.#write(analysis, instruction)
      case 'initialize':
        this.#store(`property ${instruction.data.name}`, args[1].type)
        return typeOf(NULL)
      case 'writeResult':
        return this.#writeResult(analysis, instruction)
      case 'element':
        if (fetchOf(instruction) === Fetch.Quiet || !only(first, ARRAY | STRING | NULL))
          return transfer(analysis, instruction)
        return union(elementsOf(first), typeOf(first.tags & STRING))
      case 'add':
      case 'subtract':
      case 'multiply':
      case 'increment':
      case 'decrement':
        return args.every(({ type }) => only(type, INT | NULL))
          ? typeOf(INT)
          : generalize(transfer(analysis, instruction))
      default:
        return withoutReferences(transfer(analysis, instruction))
    }
  }
}

/** For the hot functions. The graphs keep their own types. */
export function guessTypes(analyses: readonly Analysis[]): Map<Analysis, Typing> {
  const sound = analyses.map(typingOf)
  const guesser = new Guesser()
  for (let round = 0; round === 0 || (guesser.changed && round < speculation.mostGuessingRounds); round++) {
    guesser.changed = false
    for (const analysis of analyses)
      if (analysis.tier === 'hot' || round < speculation.mostWarmGuessingRounds)
        inferTypes(analysis, (instruction) => guesser.guess(analysis, instruction), true)
  }
  const guesses = new Map(
    analyses.filter(({ tier }) => tier === 'hot').map((analysis) => [analysis, typingOf(analysis)]),
  )
  sound.forEach(applyTyping)
  return guesses
}
