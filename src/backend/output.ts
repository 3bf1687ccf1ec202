// The text of one assembly file, and the directives in which ELF and Mach-O differ.
import type { Data } from './lir.ts'

export interface Platform {
  readonly architecture: 'x86_64' | 'aarch64' | 'wasm32'
  readonly format: 'elf' | 'macho' | 'coff' | 'wasm'
}

/** `lines` are for debuggers; `marks` are for the source map, which also needs the columns. */
export type LineTables = 'lines' | 'marks' | false | undefined

export interface AssemblyOptions {
  readonly platform: Platform
  /** A section for each routine lets the linker drop unused ones, but takes it longer. */
  readonly separateSections?: boolean
  /** Emit line tables, and what a debugger needs to walk the stack. */
  readonly debug?: LineTables
}

/** Symbols go into assembly and C as they are, so they must not be able to carry anything else. */
export function checkedSymbol(symbol: string): string {
  if (!/^[A-Za-z_][\w.]*$/.test(symbol)) throw new Error(`Invalid symbol ${JSON.stringify(symbol)}`)
  return symbol
}

const octalEscape = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`

/** A literal of latin1 bytes that assemblers and C compilers read alike; `?` could start a trigraph. */
export const quoteBytes = (bytes: string): string => `"${bytes.replace(/[^ -~]|["\\?]/g, octalEscape)}"`

export const quotePath = (path: string): string => quoteBytes(Buffer.from(path).toString('latin1'))

type SectionKind = 'text' | 'data' | 'bss'

export class Output {
  readonly options: AssemblyOptions
  readonly isElf: boolean
  /** What came before `lines`, as bytes, which take a fraction of the memory. */
  private readonly chunks: Buffer[] = []
  private lines: string[] = []
  private readonly names = new Map<string, string>()
  private readonly doubles = new Map<bigint, string>()
  private readonly labelPrefix: string
  private labelCount = 0
  private section?: SectionKind

  constructor(options: AssemblyOptions) {
    this.options = options
    this.isElf = options.platform.format === 'elf'
    this.labelPrefix = this.isElf ? '.L' : 'L'
  }

  line(text: string): void {
    this.lines.push(text)
  }

  get lineCount(): number {
    return this.lines.length
  }

  /** Puts a label before a line of the routine that is being written. */
  labelLine(index: number, label: string): void {
    this.lines[index] = `${label}:\n${this.lines[index]}`
  }

  newLabel(): string {
    return this.labelPrefix + this.labelCount++
  }

  /** Leaves local data out of the symbol table, which makes assembling and linking quicker. */
  hideIfLocal({ symbol, linkage }: Data): void {
    if (this.isElf && linkage === 'local' && !this.names.has(symbol))
      this.names.set(symbol, `.L.${checkedSymbol(symbol)}`)
  }

  /** Lets other files refer to those of the symbols that this one defines. */
  promote(symbols: Iterable<string>): void {
    for (const symbol of symbols) {
      const [own, shared] = [this.names.get(symbol), this.visibleName(symbol)]
      if (own) this.line(own === shared ? `.globl ${shared}` : `.globl ${shared}\n.set ${shared},${own}`)
    }
  }

  private visibleName(symbol: string): string {
    return (this.isElf ? '' : '_') + checkedSymbol(symbol)
  }

  name(symbol: string, offset = 0): string {
    let name = this.names.get(symbol)
    if (name === undefined) this.names.set(symbol, (name = this.visibleName(symbol)))
    return offset === 0 ? name : `${name}${offset > 0 ? '+' : ''}${offset}`
  }

  /** The label of a constant with these bits. */
  doubleLabel(bits: bigint): string {
    if (!this.doubles.has(bits)) this.doubles.set(bits, this.newLabel())
    return this.doubles.get(bits)!
  }

  /** Starts a routine or a datum. */
  define(symbol: string, kind: SectionKind, linkage: 'local' | 'exported' | 'shared', isAligned = false): void {
    const name = this.name(symbol)
    if (this.isElf && this.options.separateSections && kind === 'text') {
      this.line(`.section .text.${symbol},"ax",%progbits\n.p2align 2`)
    } else if (this.section !== kind) {
      this.line(`.${kind}`)
      this.line(kind === 'text' ? '.p2align 2' : '.p2align 3')
    }
    this.section = kind
    if (isAligned) this.line('.p2align 4')
    if (linkage === 'shared') this.line(this.isElf ? `.weak ${name}` : `.globl ${name}\n.weak_definition ${name}`)
    else if (linkage === 'exported') this.line(`.globl ${name}`)
    if (kind === 'text' && this.isElf) this.line(`.type ${name},%function`)
    this.line(`${name}:`)
  }

  endRoutine(symbol: string): void {
    if (this.isElf) this.line(`.size ${this.name(symbol)},.-${this.name(symbol)}`)
    this.flush()
  }

  flush(): void {
    this.lines.push('')
    this.chunks.push(Buffer.from(this.lines.join('\n'), 'latin1'))
    this.lines = []
  }

  /** Ends in the text section, as a C compiler expects of the assembly that it is given. */
  finish(): Buffer {
    if (this.doubles.size > 0) {
      // Not a section of constants to merge, which takes gold quadratic time.
      this.line(this.isElf ? '.section .rodata' : '.literal8')
      this.line('.p2align 3')
      for (const [bits, label] of this.doubles) this.line(`${label}:.quad ${bits}`)
    }
    this.line(this.isElf ? '.section .note.GNU-stack,"",%progbits' : '.subsections_via_symbols')
    this.line('.text')
    this.flush()
    return Buffer.concat(this.chunks.splice(0))
  }
}
