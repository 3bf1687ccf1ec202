// Works out the signatures of a program's exports, from their declarations and doc comments.
import type { HandleSignature, Signatures } from '../../runtime/js/signatures.ts'
import { type Diagnostic, type Span, spanOf } from '../diagnostics/diagnostic.ts'
import { shortName, withoutLeadingBackslash } from '../program/names.ts'
import type { ClassInfo, Program } from '../program/program.ts'
import { fromBytes, toBytes } from '../syntax/source.ts'
import { checkAttributes, exportingFiles, isExport } from './attributes.ts'
import { exportDuplicate, exportUnknownClass } from './diagnostics.ts'
import { descriptionOf } from './doc-types.ts'
import { OperationSurvey, type Target } from './operation-survey.ts'
import { TypeSurvey } from './type-survey.ts'

export interface Exports extends Signatures {
  /** The prose of the doc comment of each operation, and of each class. */
  readonly descriptions: readonly string[]
  readonly classDescriptions: readonly string[]
  /** The classes that are documented as thrown, and have public properties. */
  readonly exceptions: readonly number[]
}

export interface ExportSurvey {
  readonly exports: Exports
  readonly code: Program['exported']
  /** One for each operation, and for each class. */
  readonly targets: readonly Target[]
  readonly infos: readonly ClassInfo[]
  /** The handle classes whose instances can reach JavaScript under that class. */
  readonly reachable: ReadonlySet<number>
  /** Named but not in the program; an autoloader may know them. */
  readonly absentClasses: readonly string[]
}

/** What the module's own code needs. */
export const runtimeSignatures = ({ operations, functions, classes, callbacks }: Exports): Signatures => ({
  operations,
  functions,
  classes,
  callbacks,
})

/** Those that are not the program's start with `$`, as no PHP name can. */
export const exportedNames = ({ operations, functions, classes }: Exports): string[] => [
  ...functions.map((index) => operations[index].name),
  ...classes.flatMap((signature) => (signature.kind === 'handle' && signature.exportName) || []),
  ...['$with', '$sync', '$ready', '$close', '$pool', '$onOutput'],
]

/** `requested` are the values of the option `exportClass`. There is no survey of a program that exports nothing. */
export function surveyExports(
  program: Program,
  requested: readonly string[],
): { survey?: ExportSurvey; diagnostics: Diagnostic[] } {
  const files = exportingFiles(program)
  const diagnostics = files.flatMap((file) => checkAttributes(file, program))
  const owners = new Map<string, string>()
  function claim(name: string, owner: string, at: Span): boolean {
    const other = owners.get(name)
    if (other) diagnostics.push(exportDuplicate(at, name, other))
    else owners.set(name, owner)
    return !other
  }

  const functions = files
    .flatMap((file) => file.functions)
    .filter(({ node }) => node.attributes.some(isExport))
    .filter(({ name, file, node }) => claim(shortName(name), `${name}()`, spanOf(file.source, node)))
  const exportNames = new Map<ClassInfo, string>()
  function exportClass(info: ClassInfo, name = shortName(info.name)): void {
    if (!exportNames.has(info) && claim(name, info.name, spanOf(info.file.source, info.node)))
      exportNames.set(info, name)
  }
  const absent: string[] = []
  for (const request of requested) {
    const [name, alias] = withoutLeadingBackslash(toBytes(request.trim())).split(/ +as +/)
    const info = program.classes(name)[0]
    if (info && /^(class|interface)$/.test(info.kind) && /^[\w\x80-\xff]*$/.test(alias ?? '')) {
      exportClass(info, alias)
    } else {
      absent.push(name)
      diagnostics.push(exportUnknownClass({ file: program.entry.source, start: 0, end: 0, line: 1 }, toBytes(request)))
    }
  }
  for (const node of files.flatMap((file) => file.classes)) {
    if (node.type === 'class' && node.name && node.attributes.some(isExport)) exportClass(program.classOf(node))
  }
  if (owners.size === 0 && absent.length === 0) return { diagnostics }

  const types = new TypeSurvey(program, new Set(exportNames.keys()))
  const survey = new OperationSurvey(types)
  const functionIndices = functions.map((info) => survey.function(info))
  for (const info of exportNames.keys()) types.handle(info, true)
  for (const index of types.reachable) {
    const name = exportNames.get(types.infos[index])
    Object.assign(types.classes[index], survey.members(index, name !== undefined), {
      exportName: name && fromBytes(name),
    })
  }
  linkAncestors(types)

  const distinct = new Map(types.diagnostics.map((found) => [`${found.at.file.path}:${found.at.start}`, found]))
  const { classes, callbacks, infos, reachable } = types
  const exports: Exports = {
    operations: survey.operations,
    functions: functionIndices,
    classes,
    callbacks,
    descriptions: survey.descriptions,
    classDescriptions: infos.map(({ node }) => descriptionOf(node.docComment)),
    exceptions: [...survey.exceptions],
  }
  return {
    survey: {
      exports,
      code: { functions, methods: [...survey.methods] },
      targets: survey.targets,
      infos,
      reachable,
      absentClasses: [...absent, ...types.absentClasses],
    },
    diagnostics: [...diagnostics, ...distinct.values()],
  }
}

function linkAncestors({ classes, infos }: TypeSurvey): void {
  const handles = [...classes.keys()].filter((index) => classes[index].kind === 'handle')
  for (const index of handles) {
    const others = handles.filter((other) => other !== index && infos[index].isSubclassOf(infos[other]))
    Object.assign(classes[index], { ancestors: [index, ...others] } satisfies Partial<HandleSignature>)
  }
}
