// The static data that code refers to: strings, array literals, sites and caches.

import { cacheWords, immortalCount, type Layouts, type Structure, wordBytes } from '../backend/layouts.ts'
import type { Data, Datum, Operand, Pointer } from '../backend/lir.ts'
import { bitsOfDouble } from '../backend/operands.ts'
import { type Constant, type ConstantArray, intMin, isArray, isList } from '../ir/constant.ts'
import type { Meta, Site } from '../ir/ir.ts'
import { isWorthPacking, pack } from '../ir/packed-literals.ts'
import { Tag } from '../ir/type.ts'
import { digest } from '../program/digest.ts'
import type { ProgramFile } from '../program/program.ts'
import { address, zero } from './writer.ts'

const arrayLiteralTag = 12
export const thunkTag = 13
const shortStringBytes = 24
const strictFlag = 2 ** 32

export const lineWord = (line: number, strict: boolean): number => line + (strict ? strictFlag : 0)
export const fileSymbol = (file: ProgramFile): string => `file_${digest(file.key, 12)}`

export const datumOf = (operand: Operand): Pointer =>
  operand.kind === 'symbol' ? { symbol: operand.name, offset: operand.offset } : null

export type Fields = Record<string, Datum | Datum[] | undefined>

const keyOf = (datum: Datum): Datum | string =>
  datum && typeof datum === 'object' ? ('bytes' in datum ? datum.bytes : `${datum.symbol}+${datum.offset}`) : datum

/** Gives the address of a declaration's data, and sees to it that somebody defines it. */
export type Declarations = (meta: Meta & { kind: 'class' | 'function' | 'statics' | 'annotations' }) => Operand

export class Statics {
  readonly layouts: Layouts
  readonly data: Data[] = []
  readonly files: string[] = []
  readonly #declarations: Declarations
  readonly #interned = new Map<string, Operand>()
  readonly #strings = new Map<string, Operand>()
  readonly #literals = new Map<ConstantArray, Operand>()
  readonly #sites = new Map<Site, Operand>()
  /** Names the data of the routine being written, so that an edit elsewhere leaves its C as it was. */
  #prefix = 'data'
  #count = 0

  constructor(layouts: Layouts, declarations: Declarations) {
    this.layouts = layouts
    this.#declarations = declarations
  }

  define(symbol: string, content: Datum[], linkage: Data['linkage'] = 'local', zeroWords?: number): Operand {
    this.data.push({ symbol, content, linkage, zeroWords })
    return address(symbol)
  }

  /** Data that is named after its content, and made once. */
  intern(kind: string, content: Datum[], distinction = ''): Operand {
    const key = `${kind}${distinction} ${content.map(keyOf).join(' ')}`
    let operand = this.#interned.get(key)
    if (!operand) this.#interned.set(key, (operand = this.define(`${kind}_${digest(key, 16)}`, content)))
    return operand
  }

  /** A structure of the runtime's, in which a field that is not given is zero. */
  record(name: Structure, values: Fields): Datum[] {
    const { members, bytes } = this.layouts.of[name]
    return members.flatMap((member, index) => {
      const value = values[member.name]
      if (member.type !== 'pointer') return value ?? (member.type === 'value' ? [0, 0] : 0)
      const isPadded = member.offset + member.bytes < (members[index + 1]?.offset ?? bytes)
      return isPadded ? [(value as Pointer) ?? null, null] : (value ?? null)
    })
  }

  /** Pointers, and enough null ones that a Value can follow. */
  padded(pointers: Pointer[]): Pointer[] {
    return (pointers.length * this.layouts.pointerBytes) % wordBytes === 0 ? pointers : [...pointers, null]
  }

  /** Null for no items. */
  table(content: Datum[]): Pointer {
    return content.length > 0 ? datumOf(this.intern('table', content)) : null
  }

  /** Equal strings have one address throughout the program, which makes most key comparisons one of pointers. */
  string(text: string): Operand {
    if (text.length === 0) return address('empty_string')
    if (text.length === 1) return address('single_byte_strings', text.charCodeAt(0) * shortStringBytes)
    let operand = this.#strings.get(text)
    if (!operand) {
      operand = this.define(
        `string_${digest(text, 20)}`,
        [immortalCount, text.length, { bytes: `${text}\0` }],
        'shared',
      )
      this.#strings.set(text, operand)
    }
    return operand
  }

  text(text: string | null | undefined): Pointer {
    return typeof text === 'string' ? datumOf(this.string(text)) : null
  }

  /** The two words of an initializer. */
  value(value: Constant): Datum[] {
    if (value === undefined) return [0, Tag.Undef]
    if (value === null) return [0, Tag.Null]
    if (typeof value === 'boolean') return [0, value ? Tag.True : Tag.False]
    if (typeof value === 'bigint') return [value, Tag.Int]
    if (typeof value === 'number') return [bitsOfDouble(value), Tag.Float]
    return isArray(value) ? [datumOf(this.arrayLiteral(value)), arrayLiteralTag] : [this.text(value), Tag.String]
  }

  arrayLiteral(array: ConstantArray): Operand {
    let operand = this.#literals.get(array)
    if (!operand) this.#literals.set(array, (operand = this.intern('array', [null, ...this.#itemsOf(array)])))
    return operand
  }

  /** The count of an ArrayLiteral, and what follows it. */
  #itemsOf(array: ConstantArray): Datum[] {
    if (isWorthPacking(array)) return [intMin, { bytes: pack(array) }]
    const appends = isList(array)
    const items = [...array.entries].flatMap(([key, value]) => [
      ...(appends ? [] : this.value(key)),
      ...this.value(value),
    ])
    return [(appends ? -1 : 1) * array.entries.size || 0, ...items]
  }

  site(site: Site | null): Operand {
    if (!site) return zero
    let operand = this.#sites.get(site)
    if (!operand) {
      const { file, line, strict, inlined, parent } = site
      const content = this.record('Site', {
        file: file ? { symbol: fileSymbol(file) } : null,
        line: lineWord(line, strict),
        function: inlined ? datumOf(this.meta({ kind: 'function', procedure: inlined })) : null,
        parent: datumOf(this.site(parent)),
      })
      this.#sites.set(site, (operand = this.intern('site', content)))
    }
    return operand
  }

  beginRoutine(symbol: string): void {
    this.#prefix = symbol
    this.#count = 0
  }

  cache(): Operand {
    return this.define(`${this.#prefix}_cache${this.#count++}`, [], 'local', cacheWords)
  }

  className(name: string): Operand {
    return this.intern('ClassName', this.record('ClassName', { name: this.text(name) }))
  }

  meta(meta: Meta): Operand {
    switch (meta.kind) {
      case 'word':
        return { kind: 'word', value: BigInt(meta.value) }
      case 'symbol':
        return address(meta.name)
      case 'globals':
        return address('global_variables')
      case 'file':
        return address(fileSymbol(meta.file))
      case 'className':
        return this.className(meta.name)
      case 'functionName':
      case 'constantName': {
        const layout = meta.kind === 'functionName' ? 'FunctionName' : 'ConstantName'
        return this.intern(
          layout,
          this.record(layout, { name: this.text(meta.name), fallback: this.text(meta.fallback) }),
          meta.use,
        )
      }
      default:
        return this.#declarations(meta)
    }
  }
}
