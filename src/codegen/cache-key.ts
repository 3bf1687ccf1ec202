// What the code of a file that is compiled alone depends on: its text, its traits' text, and the answers to the few
// questions that lowering asks about the rest of the program.

import { compileTimeNotices, linkDiagnostics } from '../check/index.ts'
import { isVirtual } from '../check/inherit-properties.ts'
import { type Assumptions, mentionsOf } from '../ir/assumptions.ts'
import { World } from '../ir/world.ts'
import { digest } from '../program/digest.ts'
import {
  candidateNames,
  findAttribute,
  type Program,
  type ProgramFile,
  type ReferenceParameters,
} from '../program/program.ts'

const describeReferences = ({ positions, names, variadicFrom }: ReferenceParameters): string =>
  `${[...positions]} ${[...names]} ${variadicFrom}`

export function dependencyKey(program: Program, actual: Assumptions, home: ProgramFile): string {
  const { facts } = program
  const world = new World(program, actual, home)
  const classes = home.classes.flatMap((node) => program.variantsOf(node))
  const sources = new Set([
    home,
    ...classes.flatMap((info) => [...info.methods, ...info.properties, ...info.constants].map(({ file }) => file)),
  ])
  const answers: unknown[] = [
    home === program.entry && [[...facts.sharedGlobals], facts.dynamicGlobals],
    program.loadsCode,
    actual.destructors,
    actual.lifetimes,
  ]
  for (const file of sources) {
    const { functions, constants, methods, callsValues } = mentionsOf(file)
    answers.push(file.key, file.hash, callsValues && describeReferences(facts.callableReferences))
    for (const name of methods) answers.push(describeReferences(facts.methodReferences(name)))
    for (const name of constants.values())
      answers.push(candidateNames(name).map((candidate) => program.constants(candidate).map((info) => info.file.key)))
    for (const name of functions.values()) {
      for (const { id, node } of world.functionsNamed(name, file)) {
        answers.push(
          id,
          !!findAttribute(node.attributes, 'NoDiscard'),
          node.params.map((param) => `${param.byRef} ${param.variadic} ${param.name}`),
        )
      }
    }
  }
  const raised = [...compileTimeNotices(program, home), ...classes.flatMap((info) => linkDiagnostics(program, info))]
  answers.push(
    raised.map(({ message, at }) => [message, at.line]),
    classes.map((info) => [
      info.complete,
      info.chosenTraits.map(({ id }) => id),
      info.earlyBinding,
      info.interfaceNames,
      info.methods.map(({ name, modifiers }) => [name, modifiers]),
      info.properties.map(isVirtual),
    ]),
    [...actual.noDiscard],
    actual.interrupts,
    [...actual.overloads],
  )
  return digest(JSON.stringify(answers))
}
