// Which properties of an argument a shape or a class takes.
import { Mismatch } from './mismatch.ts'
import type { DataSignature, Field, ValueType } from './signatures.ts'

export type PlainObject = Record<string, unknown>

/** The fields of a shape or a class, in the order in which they are written. */
export interface Layout {
  readonly fields: readonly Field[]
  readonly names: ReadonlySet<string>
  readonly isOpen: boolean
  /** A shape's fields are written with their names, and a class's without. */
  readonly isKeyed: boolean
}

const layouts = new WeakMap<object, Layout>()

export function layoutOf(source: DataSignature | (ValueType & { kind: 'shape' })): Layout {
  let layout = layouts.get(source)
  if (!layout) {
    const isKeyed = source.kind === 'shape'
    const fields = isKeyed ? source.fields : [...source.parameters, ...source.assignable, ...source.locked]
    const names = new Set([...fields.map(({ name }) => name), ...(isKeyed ? [] : source.computed)])
    layout = { fields, names, isOpen: source.isOpen, isKeyed }
    layouts.set(source, layout)
  }
  return layout
}

const noKeys: readonly string[] = []

/** Those that the layout does not name. */
export function otherKeys(value: PlainObject, { fields, names, isOpen }: Layout): readonly string[] {
  const keys = Object.keys(value)
  let inOrder = 0
  while (inOrder < fields.length && keys[inOrder] === fields[inOrder].name) inOrder++
  if (inOrder === keys.length) return noKeys
  const others = keys.filter((key) => !names.has(key) && value[key] !== undefined)
  if (others.length > 0 && !isOpen) throw new Mismatch(`has the unknown key "${others[0]}"`)
  return others
}
