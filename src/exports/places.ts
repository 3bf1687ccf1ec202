// Where a type is written, and how a declared type and a documented one combine.
import type { ResultForm, ValueType } from '../../runtime/js/signatures.ts'
import { resolveNames } from '../program/names.ts'
import type { ClassInfo, ProgramFile } from '../program/program.ts'
import type { Expression, Located, Name, Statement } from '../syntax/ast.ts'
import { fromBytes, lowerCase } from '../syntax/source.ts'
import { membersOf, unionOf } from './doc-types.ts'

export interface Place {
  readonly file: ProgramFile
  readonly node: Located
  /** What `self` and `static` mean. */
  readonly owner?: ClassInfo
  readonly called?: ClassInfo
  /** Which way the values travel: an argument to PHP, and a result to JavaScript. */
  readonly direction: 'argument' | 'result'
  readonly form: ResultForm
  /**
   * Reached through a member of a class. Not every member was written with JavaScript in mind, so a type that cannot
   * pass fails the call and not the build; and an object with private state stays in PHP.
   */
  readonly isMember: boolean
}

export const keywordOf = (node: Expression | null): string =>
  node?.kind === 'Constant' ? lowerCase(node.name.text) : ''

export function literalValue(node: Expression | null): string | number | undefined {
  if (node?.kind === 'String') return fromBytes(node.value)
  if (node?.kind === 'Int') return Number.isSafeInteger(Number(node.value)) ? Number(node.value) : undefined
  const operand = node?.kind === 'Unary' && node.operator === '-' ? literalValue(node.operand) : undefined
  return typeof operand === 'number' ? 0 - operand : undefined
}

/** A class name from a doc comment, under the namespace and imports in force there. */
export function resolveDocName(written: string, { file: { script }, node }: Place): string {
  if (written.startsWith('\\')) return written.slice(1)
  if (/^(self|static|parent)$/i.test(written)) return written
  const namespace = script.body.findLast((statement) => statement.kind === 'Namespace' && statement.start <= node.start)
  const scope = namespace?.kind === 'Namespace' ? namespace : script
  const qualification = written.includes('\\') ? 'qualified' : 'unqualified'
  const name: Name = { ...node, kind: 'Name', text: written, resolved: written, qualification }
  const body = [...scope.body.filter(({ kind }) => kind === 'Use'), name] as Statement[]
  resolveNames({ ...script, body: scope.kind === 'Namespace' ? [{ ...scope, body }] : body })
  return name.resolved
}

/** What a documented type says of one that is declared, if anything. */
function narrowings(declared: ValueType, documented: ValueType): readonly ValueType[] {
  switch (documented.kind) {
    case 'literal': {
      const { value } = documented
      const kind = typeof value === 'string' ? 'string' : typeof value === 'number' ? 'int' : 'bool'
      return declared.kind === kind ? [documented] : []
    }
    case 'list':
    case 'map':
    case 'shape':
    case 'array':
      if (declared.kind !== 'stream') return declared.kind === 'array' ? [documented] : []
      return [
        {
          ...declared,
          item: 'item' in documented ? documented.item : declared.item,
          array: declared.array && documented,
        },
      ]
    case 'stream':
      if (declared.kind === 'array') return documented.array ? [documented.array] : []
      if (declared.kind !== 'stream') return []
      return [{ kind: 'stream', item: documented.item, array: declared.array && documented.array }]
    case 'callback':
      return declared.kind === 'callback' ? [documented] : []
    default:
      return []
  }
}

/** The declared type decides what passes; a doc comment can only say more about it. */
export function narrow(declared: ValueType, documented: ValueType | undefined): ValueType {
  if (!documented || declared.kind === 'mixed') return documented ?? declared
  const narrowMember = (member: ValueType) => {
    const matching = membersOf(documented).flatMap((other) => narrowings(member, other))
    return matching.length > 0 ? matching : [member]
  }
  return unionOf(membersOf(declared).flatMap(narrowMember))
}
