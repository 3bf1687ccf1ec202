// Takes one file from text to its final tree, and lists what it declares.
//
// The phases change the tree in place while nothing else has seen it. From then on it is shared between builds.

import type { ClassDeclaration, FunctionDeclaration, Node } from '../syntax/ast.ts'
import { parse } from '../syntax/parser.ts'
import type { SourceFile } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'
import { digest } from './digest.ts'
import { expandForeign, mayBeForeign } from './foreign.ts'
import { applyIfdefs } from './ifdef.ts'
import { lowerMagicConstants } from './magic-constants.ts'
import { resolveNames, withoutLeadingBackslash } from './names.ts'
import { type Platform, prunePlatformTests } from './platform.ts'
import type { ConstantInfo, FunctionInfo, Origin, ProgramFile } from './program.ts'
import { calleeName, literalText } from './syntax-queries.ts'

export type PhaseName = 'parse' | 'magic constants' | 'ifdef' | 'autoload registry' | 'includes' | 'names' | 'autoload'

/** Runs part of a phase. Phases take turns as files are found, so it is called many times, but never nested. */
export type Timer = <Result>(phase: PhaseName, run: () => Result) => Result

export const untimed: Timer = (_phase, run) => run()

export interface FileSettings {
  readonly key: string
  readonly origin: Origin
  readonly define: readonly string[]
  /** Absent for a builtin. */
  readonly isBuiltinFunction?: (name: string) => boolean
  /** Given for a dependency, whose dead branches are removed. */
  readonly platform?: Platform & { readonly hash: string }
}

/** A name that is fit for a symbol, and tells apart the declarations of one name. */
export function declarationId(file: ProgramFile, name: string, ordinal: number): string {
  const readable = name.replace(/\W/g, '_')
  if (file.origin === 'builtin' && !name.includes('@')) return readable
  return `${readable}_${digest(`${file.key}\0${name}\0${ordinal}`, 8)}`
}

interface Declarations {
  functions: FunctionInfo[]
  classes: ClassDeclaration[]
  constants: ConstantInfo[]
  topLevelFunctions: FunctionDeclaration[]
  topLevelClasses: ClassDeclaration[]
}

function listDeclarations(file: ProgramFile & Declarations): void {
  const seen = new Map<string, number>()
  let topLevel = true
  const visit = (node: Node): void => {
    if (node.kind === 'Function') {
      const name = node.resolved
      const ordinal = seen.get(name) ?? 0
      seen.set(name, ordinal + 1)
      file.functions.push({ name, file, topLevel, node, id: declarationId(file, name, ordinal) })
      if (topLevel) file.topLevelFunctions.push(node)
    } else if (node.kind === 'Class') {
      file.classes.push(node)
      if (topLevel) file.topLevelClasses.push(node)
    } else if (node.kind === 'Const') {
      for (const { resolved: name, value } of node.items) {
        file.constants.push({ name, file, topLevel, syntax: 'const', value, attributes: node.attributes })
      }
    } else if (node.kind === 'Call' && calleeName(node) === 'define' && file.origin !== 'builtin') {
      const name = withoutLeadingBackslash(literalText(node.args[0]?.value) ?? '')
      const value = node.args[1]?.value
      if (name && value) file.constants.push({ name, file, topLevel, syntax: 'define', value, attributes: [] })
    }
    const outer = topLevel
    topLevel &&= keepsTopLevel(node)
    forEachChild(node, visit)
    topLevel = outer
  }
  visit(file.script)
}

const keepsTopLevel = ({ kind }: Node): boolean =>
  kind === 'Script' || kind === 'Namespace' || kind === 'Block' || kind === 'ExpressionStatement'

export function prepareFile(source: SourceFile, settings: FileSettings, timer: Timer = untimed): ProgramFile {
  const { key, origin, define, platform } = settings
  const { ast: script, diagnostics } = timer('parse', () => parse(source, origin === 'builtin'))
  timer('magic constants', () => lowerMagicConstants(script, source.text))
  timer('ifdef', () => applyIfdefs(script, source.text, define))
  return timer('names', () => {
    resolveNames(script)
    if (settings.isBuiltinFunction && mayBeForeign(source.text)) expandForeign(script, settings.isBuiltinFunction)
    if (platform) prunePlatformTests(script, platform)
    const file: ProgramFile & Declarations = {
      source,
      script,
      hash: digest(`${define.join()}\0${platform?.hash}\0${source.text}`),
      origin,
      strictTypes: script.strictTypes,
      key,
      functions: [],
      classes: [],
      constants: [],
      topLevelFunctions: [],
      topLevelClasses: [],
      diagnostics,
    }
    listDeclarations(file)
    return file
  })
}
