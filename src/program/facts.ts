// Sums up what each file does into what holds for the whole program.

import type { Parameter } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { remember } from './collections.ts'
import type { ClassInfo, ProgramFacts, ProgramFile, ReferenceParameters } from './program.ts'
import { type Usage, usageOf } from './usage.ts'

class References implements ReferenceParameters {
  readonly positions = new Set<number>()
  readonly names = new Set<string>()
  variadicFrom = Infinity

  add(parameters: readonly Parameter[]): void {
    parameters.forEach(({ byRef, variadic, name }, position) => {
      if (!byRef) return
      if (variadic) {
        this.variadicFrom = Math.min(this.variadicFrom, position)
      } else {
        this.positions.add(position)
        this.names.add(name)
      }
    })
  }
}

const noReferences = new References()

function union(usages: readonly Usage[], select: (usage: Usage) => Iterable<string>): Set<string> {
  const all = new Set<string>()
  for (const usage of usages) for (const name of select(usage)) all.add(name)
  return all
}

/** `files` holds the entry first, and the builtins too. */
export function gatherFacts(files: readonly ProgramFile[], classes: readonly ClassInfo[]): ProgramFacts {
  const usages = files.map(usageOf)
  const byMethod = new Map<string, References>()
  const callableReferences = new References()
  for (const { name, node } of classes.flatMap((info) => info.methods)) {
    if (!node.params.some((parameter) => parameter.byRef)) continue
    remember(byMethod, lowerCase(name), () => new References()).add(node.params)
    callableReferences.add(node.params)
  }
  for (const { node } of files.flatMap((file) => file.functions)) callableReferences.add(node.params)
  for (const parameters of usages.flatMap((usage) => usage.closureParameters)) callableReferences.add(parameters)

  const [entry] = usages
  const sharedGlobals = union(usages, (usage) =>
    usage === entry ? usage.globals : [...usage.globals, ...usage.topLevelVariables],
  )
  return {
    methodReferences: (name) => byMethod.get(lowerCase(name)) ?? noReferences,
    callableReferences,
    sharedGlobals,
    dynamicGlobals: usages.some((usage) => usage.dynamicGlobals || (usage !== entry && usage.dynamicTopLevel)),
    calledMethods: union(usages, (usage) => usage.calledMethods),
    namesInStrings: union(usages, (usage) => [...usage.strings.keys()].map(lowerCase)),
  }
}
