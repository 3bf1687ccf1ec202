// Static data as C. Each datum is a structure, so the C compiler lays it out for the target as it does the runtime's.
import type { Data, Datum, SymbolDatum } from './lir.ts'
import { signedWord } from './operands.ts'
import { quoteBytes } from './output.ts'

export function wordLiteral(value: bigint): string {
  const word = signedWord(value)
  if (word === -(1n << 63n)) return 'INT64_MIN'
  return word < 0n ? `(${word}LL)` : `${word}LL`
}

/** The members of a structure that holds the data. Neighbours of one type share an array. */
export function membersOf({ content, zeroWords = 0 }: Data): string {
  const runs: [type: string, count: number][] = []
  const add = (type: string, count: number): void => {
    const last = runs.at(-1)
    if (last?.[0] === type && type !== 'char') last[1] += count
    else runs.push([type, count])
  }
  for (const datum of content) {
    if (typeof datum !== 'object') add('W', 1)
    else if (datum && 'bytes' in datum) add('char', Math.ceil(datum.bytes.length / 8) * 8)
    else add('void *', 1)
  }
  if (zeroWords > 0 || runs.length === 0) add('W', Math.max(1, zeroWords))
  return `_Alignas(8) ${runs.map(([type, count], index) => `${type} m${index}[${count}];`).join(' ')}`
}

export function initializerOf({ content }: Data, addressOf: (datum: SymbolDatum) => string): string {
  const literal = (datum: Datum): string => {
    if (!datum) return '0'
    if (typeof datum !== 'object') return wordLiteral(BigInt(datum))
    return 'bytes' in datum ? quoteBytes(datum.bytes) : addressOf(datum)
  }
  return `{${content.map(literal).join(',') || '0'}}`
}
