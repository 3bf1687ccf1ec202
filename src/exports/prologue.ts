// Writes the PHP that runs before a program with exports, and tells runtime/extensions/native what they are.
//
// Functions, members and classes are named in plain strings, where the compiler finds them. The rest is a message, so
// that no key or literal type is taken for the name of a builtin or a file.
import { Encoder } from '../../runtime/js/arguments.ts'
import { describeType } from '../../runtime/js/mismatch.ts'
import {
  type ClassSignature,
  type Field,
  mixed,
  type ResultForm,
  type Signatures,
  type ValueType,
} from '../../runtime/js/signatures.ts'
import { headerSize } from '../../runtime/js/wire.ts'
import type { ClassInfo } from '../program/program.ts'
import { fromBytes } from '../syntax/source.ts'
import type { ExportSurvey } from './signatures.ts'

/** In the order of runtime/extensions/native/encode.c. */
const kinds = [
  ...['mixed', 'null', 'void', 'bool', 'int', 'float', 'string', 'literal'],
  ...['array', 'list', 'map', 'tuple', 'shape', 'union', 'enum', 'date', 'data', 'object', 'handle', 'stream'],
]

type Row = [kind: number, words: string, detail: unknown, classIndex: number, required: object]

const formBits = ({ binary, bigint }: ResultForm): number => Number(binary) + 2 * Number(bigint)
const namesOf = (fields: readonly Field[]): string[] => fields.map(({ name }) => name)

/** The types of the values that PHP sends. */
class TypeTable {
  readonly rows: Row[] = []
  readonly #classes: Signatures['classes']
  readonly #indices = new Map<string, number>()

  constructor(classes: Signatures['classes']) {
    this.#classes = classes
    this.indexOf(mixed)
  }

  indexOf(type: ValueType): number {
    if (type.kind === 'stream' && type.array) return this.indexOf(type.array)
    const key = JSON.stringify(type)
    if (!this.#indices.has(key)) {
      // A class may name itself, so it has its index before its row.
      const index = this.rows.length++
      this.#indices.set(key, index)
      this.rows[index] = this.#rowOf(type)
    }
    return this.#indices.get(key)!
  }

  fieldTypes(fields: readonly Field[]): object {
    return Object.fromEntries(fields.map(({ name, type }) => [name, this.indexOf(type)]))
  }

  #rowOf(type: ValueType): Row {
    const row = (kind: string, detail: unknown = null, classIndex = -1, fields: readonly Field[] = []): Row => {
      const required = Object.fromEntries(fields.filter((field) => !field.isOptional).map(({ name }) => [name, true]))
      return [kinds.indexOf(kind), describeType(type, this.#classes), detail, classIndex, required]
    }
    switch (type.kind) {
      case 'literal':
        return row('literal', type.value)
      case 'list':
      case 'map':
        return row(type.kind, this.indexOf(type.item))
      case 'stream':
        return row('stream', this.indexOf({ kind: 'list', item: type.item }))
      case 'shape':
        return row(type.isList ? 'tuple' : 'shape', this.fieldTypes(type.fields), -1, type.fields)
      case 'union':
        return row(
          'union',
          type.members.map((member) => this.indexOf(member.kind === 'void' ? { kind: 'null' } : member)),
        )
      case 'class': {
        const signature = this.#classes[type.index]
        if (signature.kind !== 'data') return row(signature.kind, null, type.index)
        if (signature.isOpen) return row('object')
        return row('data', this.fieldTypes(signature.properties), type.index, signature.properties)
      }
      case 'never':
      case 'callback':
        return row('null')
      default:
        return row(type.kind)
    }
  }
}

/** What decode.c needs to make an instance. */
function detailsOf(signature: ClassSignature, { constants }: ClassInfo): unknown {
  if (signature.kind === 'data') return [signature.parameters, signature.assignable, signature.locked].map(namesOf)
  const cases = constants.filter(({ node }) => node.kind === 'EnumCase')
  return signature.kind === 'enum' ? cases.map(({ name }) => fromBytes(name)) : null
}

function schemaOf({ exports, targets, infos, reachable }: ExportSurvey, names: readonly string[]): object {
  const { classes } = exports
  const table = new TypeTable(classes)
  const operations = exports.operations.map((signature, index) => {
    const { name, parameters, result } = signature
    const { action, name: member = '', classIndex = -1 } = targets[index]
    const type = table.indexOf(result.kind === 'stream' && !result.array ? { kind: 'list', item: result.item } : result)
    const subject = name.includes('$') ? name : `${name}(): Return value`
    return [action, names.indexOf(member), classIndex, namesOf(parameters), type, formBits(signature), subject]
  })
  const callbacks = exports.callbacks.map((signature) => {
    const fields = (signature.parameters ?? []).map((field, position) => ({ ...field, name: String(position) }))
    return [table.indexOf({ kind: 'shape', fields, isList: true, isOpen: true }), formBits(signature)]
  })
  const exceptions = exports.exceptions.map((index) => {
    const signature = classes[index]
    return [index, table.fieldTypes(signature.kind === 'data' ? signature.properties : [])]
  })
  const handles = classes.filter((signature) => signature.kind === 'handle')
  return {
    operations,
    callbacks,
    exceptions,
    types: table.rows,
    details: classes.map((signature, index) => detailsOf(signature, infos[index])),
    data: classes.filter(({ kind }) => kind === 'data').map(({ name }) => name),
    exported: handles.filter(({ exportName }) => exportName).map(({ ancestors }) => ancestors[0]),
    handles: handles
      .toSorted((left, right) => right.ancestors.length - left.ancestors.length)
      .map(({ ancestors }) => [ancestors[0], ancestors, reachable.has(ancestors[0])]),
  }
}

/** Whether JavaScript can pass a Date anywhere. It errs towards yes. */
function takesDates({ operations, classes, callbacks }: Signatures): boolean {
  const incoming = [
    operations.map(({ parameters }) => parameters),
    callbacks.map(({ result }) => result),
    classes.map(
      (signature) => signature.kind === 'data' && [signature.parameters, signature.assignable, signature.locked],
    ),
  ]
  const takesAnything = /"kind":"(mixed|array)"|"isOpen":true/.test(JSON.stringify(incoming))
  return (
    takesAnything ||
    classes.some((signature) => signature.kind === 'date' || (signature.kind === 'data' && signature.isOpen))
  )
}

/** The classes of the server that are linked only when named, in the order in which server.php takes them. */
function optionalHelpers(exports: Signatures): (string | false)[] {
  const hasHandles = exports.classes.some(({ kind }) => kind === 'handle')
  const hasStreams = JSON.stringify(exports).includes('"kind":"stream"')
  return [
    hasHandles && '__ExportedHandles',
    hasStreams && '__ExportedStreams',
    (hasStreams || exports.callbacks.length > 0) && '__ExportedCallbacks',
  ]
}

/** Names are made of letters, digits and backslashes, so they need no escaping. */
export function prologueFor(survey: ExportSurvey): string {
  const { exports, targets, infos, absentClasses } = survey
  const names = [...new Set(targets.flatMap(({ name }) => name ?? []))]
  const field = { name: 'schema', type: mixed, isOptional: false }
  const { parts } = new Encoder(0, exports, String).values([schemaOf(survey, names)], [field]).finish()
  const isName = (name: string) => /^[a-z_\x80-\xff][\w\x80-\xff]*(\\[a-z_\x80-\xff][\w\x80-\xff]*)*$/i.test(name)
  const classes = [...infos.map(({ name }) => name), ...absentClasses.filter(isName)]
  const parameters = [
    `'${Buffer.concat(parts).toString('hex', headerSize)}'`,
    `[${names.map((name) => `'${name}'`).join(', ')}]`,
    `[${classes.map((name) => `\\${name}::class`).join(', ')}]`,
    takesDates(exports) ? '\\Native\\make_date(...)' : 'null',
    JSON.stringify(optionalHelpers(exports)),
  ]
  return `<?php\n\\Native\\serve_exports(${parameters.join(', ')});\n`
}
