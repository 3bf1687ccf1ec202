// Finds `#[Native\Export]`, and the attributes that were meant to be it.
import { distance } from 'fastest-levenshtein'
import { type Diagnostic, spanOf } from '../diagnostics/diagnostic.ts'
import { shortName } from '../program/names.ts'
import type { Program, ProgramFile } from '../program/program.ts'
import type { Attribute, Node } from '../syntax/ast.ts'
import { lowerCase } from '../syntax/source.ts'
import { forEachChild } from '../syntax/walk.ts'
import { exportLookalike, exportMisplaced } from './diagnostics.ts'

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

export function checkAttributes({ source, script }: ProgramFile, program: Program): Diagnostic[] {
  const found: Diagnostic[] = []
  const visit = (node: Node): void => {
    for (const attribute of 'attributes' in node ? node.attributes : []) {
      const at = spanOf(source, attribute)
      if (isExport(attribute)) {
        if (node.kind !== 'Function') found.push(exportMisplaced(at))
      } else if (isLookalike(attribute, program)) {
        found.push(exportLookalike(at, attribute.name.resolved))
      }
    }
    forEachChild(node, visit)
  }
  visit(script)
  return found
}
