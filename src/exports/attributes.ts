// Finds `#[Native\Export]`, and the attributes that were meant to be it.
import { distance } from 'fastest-levenshtein'
import { type Diagnostic, spanOf } from '../diagnostics/diagnostic.ts'
import { shortName } from '../program/names.ts'
import type { Program, ProgramFile } from '../program/program.ts'
import type { Attribute, Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'
import { exportLookalike, exportMisplaced, exportOption } from './diagnostics.ts'
import { keywordOf } from './places.ts'

const exportAttribute = 'native\\export'

export const isExport = ({ name }: Attribute): boolean => lowerCase(name.resolved) === exportAttribute

/** Only the entry and own files declare exports. */
export const exportingFiles = (program: Program): ProgramFile[] =>
  program.files.filter((file) => (file.origin === 'own' || file === program.entry) && file.source.text.includes('#['))

/** An attribute that some class stands behind is the program's own business. */
function isLookalike({ name: { resolved } }: Attribute, program: Program): boolean {
  const name = lowerCase(resolved)
  const isNear =
    /^(native_?)?export(s|ed)?$/.test(shortName(name)) ||
    distance(name.split('\\').slice(-2).join('\\'), exportAttribute) <= 2
  return isNear && program.classes(resolved).length === 0 && !program.leftOut.classes.includes(name)
}

/** On a method, the attribute only gives the form of its result. */
function mayBeMarked(node: Node, owner: Node | undefined): boolean {
  if (node.kind === 'Method') return owner?.kind === 'Class' && owner.attributes.some(isExport)
  return node.kind === 'Function' || (node.kind === 'Class' && node.type === 'class' && node.name !== null)
}

/** What the attribute among these asks for. */
export function formOf(attributes: readonly Attribute[], { source }: ProgramFile, diagnostics: Diagnostic[]) {
  const form: { binary?: boolean; bigint?: boolean } = {}
  for (const argument of attributes.find(isExport)?.args ?? []) {
    const value = keywordOf(argument.value)
    const isKnown = (argument.name === 'binary' || argument.name === 'bigint') && /^(true|false)$/.test(value)
    if (isKnown) form[argument.name as keyof typeof form] = value === 'true'
    else diagnostics.push(exportOption(spanOf(source, argument)))
  }
  return form
}

export function checkAttributes({ source, script }: ProgramFile, program: Program): Diagnostic[] {
  const found: Diagnostic[] = []
  const visit = (node: Node, owner?: Node): void => {
    for (const attribute of 'attributes' in node ? node.attributes : []) {
      const at = spanOf(source, attribute)
      if (isExport(attribute)) {
        if (!mayBeMarked(node, owner)) found.push(exportMisplaced(at))
      } else if (isLookalike(attribute, program)) {
        found.push(exportLookalike(at, attribute.name.resolved))
      }
    }
    forEachChild(node, (child) => visit(child, node))
  }
  visit(script)
  return found
}
