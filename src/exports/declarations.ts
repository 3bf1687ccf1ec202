// Writes the TypeScript declarations of one PHP entry, in a file beside it that TypeScript finds from the import.
// A wildcard module could not do this: it cannot tell apart two files of one base name.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Field, FunctionSignature, ResultForm, ValueType } from '../../runtime/js/signatures.ts'
import { shortName } from '../program/names.ts'
import { attempt } from '../toolchain/cache.ts'
import type { Exports } from './signatures.ts'

/** A result's form, or the wider one that arguments have. */
type Form = ResultForm | 'argument'

const propertyName = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name))

class TypePrinter {
  readonly aliases: string[] = []
  readonly #classes: Exports['classes']
  readonly #names = new Map<string, string>()

  constructor(classes: Exports['classes']) {
    this.#classes = classes
  }

  type(type: ValueType, form: Form): string {
    const isArgument = form === 'argument'
    const listOf = (item: string) => `${isArgument ? 'readonly ' : ''}${/^\w+$/.test(item) ? item : `(${item})`}[]`
    switch (type.kind) {
      case 'mixed':
        return 'unknown'
      case 'bool':
        return 'boolean'
      case 'float':
        return 'number'
      case 'int':
        return isArgument ? 'number | bigint' : form.bigint ? 'bigint' : 'number'
      case 'string':
        return isArgument ? 'string | globalThis.Uint8Array' : form.binary ? 'globalThis.Uint8Array' : 'string'
      case 'literal':
        return JSON.stringify(type.value)
      case 'array':
        return `${listOf('unknown')} | ${isArgument ? 'object' : '{ [key: string]: unknown }'}`
      case 'list':
        return listOf(this.type(type.item, form))
      case 'map':
        return `{ [key: ${type.hasIntKeys ? 'number' : 'string'}]: ${this.type(type.item, form)} }`
      case 'shape':
        return type.isList ? this.#tuple(type.fields, type.isOpen, form) : this.#object(type.fields, type.isOpen, form)
      case 'class':
        return this.#class(type.index, form)
      case 'union':
        return [...new Set(type.members.map((member) => this.type(member, form)))].join(' | ')
      default:
        return type.kind
    }
  }

  signature(signature: FunctionSignature): string {
    const { parameters, isVariadic, result } = signature
    const lastRequired = parameters.findLastIndex(({ isOptional }) => !isOptional)
    const printed = parameters.map(({ name, type, isOptional }, index) => {
      // The dollar sign keeps a name such as $default from being a keyword.
      const label = `$${name.replace(/\P{ID_Continue}/gu, '_')}`
      if (isVariadic && index === parameters.length - 1)
        return `...${label}: ${this.type({ kind: 'list', item: type }, 'argument')}`
      return `${label}${isOptional && index > lastRequired ? '?' : ''}: ${this.type(type, 'argument')}`
    })
    return `(${printed.join(', ')}): globalThis.Promise<${this.type(result, signature)}>`
  }

  #tuple(fields: readonly Field[], isOpen: boolean, form: Form): string {
    const items = fields.map(({ type, isOptional }) =>
      isOptional ? `(${this.type(type, form)})?` : this.type(type, form),
    )
    return `${form === 'argument' ? 'readonly ' : ''}[${[...items, ...(isOpen ? ['...unknown[]'] : [])].join(', ')}]`
  }

  #object(fields: readonly Field[], isOpen: boolean, form: Form): string {
    const members = fields.map(
      ({ name, type, isOptional }) => `${propertyName(name)}${isOptional ? '?' : ''}: ${this.type(type, form)}`,
    )
    if (isOpen || members.length === 0) members.push(`[key: string]: ${isOpen ? 'unknown' : 'never'}`)
    return `{ ${members.join('; ')} }`
  }

  #class(index: number, form: Form): string {
    const signature = this.#classes[index]
    const variant = form === 'argument' ? 'Input' : `${form.binary ? 'Binary' : ''}${form.bigint ? 'BigInt' : ''}`
    const suffix = 'cases' in signature ? '' : variant
    const known = this.#names.get(`${index} ${suffix}`)
    if (known) return known
    const word = shortName(signature.name).replace(/\P{ID_Continue}/gu, '_')
    let name = word[0].toUpperCase() + word.slice(1) + suffix
    while ([...this.#names.values()].includes(name)) name += '_'
    this.#names.set(`${index} ${suffix}`, name)
    const definition =
      'cases' in signature
        ? signature.cases.map((value) => JSON.stringify(value)).join(' | ') || 'never'
        : this.#object(
            form === 'argument' ? [...signature.parameters, ...signature.assignable] : signature.properties,
            signature.isOpen,
            form,
          )
    this.aliases.push(`export type ${name} = ${definition}`)
    return name
  }
}

const controls = `export interface $Pool extends $Functions {
  /** The same functions, cancelled by the signal. */
  $with(options: { signal?: globalThis.AbortSignal }): $Functions
  /** Ends the children once the calls made so far are answered. */
  $close(): globalThis.Promise<void>
}
export const $with: $Pool['$with']
export const $close: $Pool['$close']
/** Children of its own, started as needed: by default, up to one for each processor. */
export function $pool(options?: { size?: number }): $Pool
/** What a call rejects with when PHP throws. \`name\` is the class too, and \`cause\` the previous exception. */
export interface $PhpError extends globalThis.Error {
  phpClass: string
  code: number | string
  file: string
  line: number
  trace: string
}`

/** How an export list spells a name. */
export const exportName = (name: string): string =>
  /^[\p{ID_Start}_$]\p{ID_Continue}*$/u.test(name) ? name : JSON.stringify(name)

export function declarationsFor(exports: Exports | undefined): string {
  const lines = [
    '// Generated by unplugin-php-native. Do not edit or commit.',
    'declare const $executable: string',
    'export default $executable',
  ]
  if (exports) {
    const printer = new TypePrinter(exports.classes)
    const comments = exports.descriptions.map((text) => text && `/** ${text.replaceAll('\n', '\n * ')} */\n`)
    const signatures = exports.functions.map((signature) => printer.signature(signature))
    const names = exports.functions.map(({ name }) => exportName(name))
    lines.push(
      ...names.map(
        (name, index) =>
          `${comments[index]}declare function $${index}${signatures[index]}\nexport { $${index} as ${name} }`,
      ),
      `export interface $Functions {\n${names.map((name, index) => `  ${name}: typeof $${index}\n`).join('')}}`,
      ...printer.aliases,
      controls,
    )
  }
  return `${lines.join('\n')}\n`
}

function allowsArbitraryExtensions(folder: string): boolean {
  const config = join(folder, 'tsconfig.json')
  if (existsSync(config)) return /^[^/\n]*"allowArbitraryExtensions"\s*:\s*true/m.test(readFileSync(config, 'utf8'))
  return folder !== dirname(folder) && allowsArbitraryExtensions(dirname(folder))
}

/** The first spelling is the only one that `nodenext` finds, but it is an error without that compiler option. */
export const declarationPath = (entry: string): string =>
  allowsArbitraryExtensions(dirname(entry)) ? entry.replace(/\.php$/, '.d.php?native.ts') : `${entry}?native.d.ts`

/** Leaves a file that is up to date alone, so as not to wake watchers. */
export function writeDeclarations(entry: string, exports: Exports | undefined): string {
  const path = declarationPath(entry)
  const text = declarationsFor(exports)
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text)
  return path
}

/** For a build, which should not litter a project that exports nothing, or write into an installed package. */
export function refreshDeclarations(entry: string, exports: Exports | undefined): void {
  if (entry.includes('/node_modules/') || !entry.endsWith('.php')) return
  if (exports || existsSync(declarationPath(entry))) attempt(() => writeDeclarations(entry, exports))
}
