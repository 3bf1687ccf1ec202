// Static data as assembly, which is the same for both modes and for every architecture with 64-bit pointers.
import type { Data, Datum } from './lir.ts'
import { type Output, quoteBytes } from './output.ts'

const WORDS_PER_LINE = 32
const LINES_PER_CHUNK = 1000

const isZero = (datum: Datum): boolean => !datum

export function emitData(output: Output, data: readonly Data[]): void {
  const zeros: Data[] = []
  for (const each of data) {
    if (output.isElf && each.content.every(isZero)) zeros.push(each)
    else emitOne(output, each, false)
    if (output.lineCount > LINES_PER_CHUNK) output.flush()
  }
  for (const each of zeros) emitOne(output, each, true)
}

function emitOne(output: Output, { symbol, content, zeroWords = 0, linkage }: Data, isAllZero: boolean): void {
  output.define(symbol, isAllZero ? 'bss' : 'data', linkage)
  if (isAllZero || content.length === 0) {
    output.line(`.space ${8 * Math.max(1, content.length + zeroWords)}`)
    return
  }
  let words: (string | bigint | number)[] = []
  const flush = (): void => {
    if (words.length > 0) output.line(`.quad ${words.join(',')}`)
    words = []
  }
  for (const datum of content) {
    if (datum === null) words.push(0)
    else if (typeof datum !== 'object') words.push(Number.isSafeInteger(datum) ? datum : BigInt(datum))
    else if ('symbol' in datum) words.push(output.name(datum.symbol, datum.offset))
    else {
      flush()
      output.line(`.ascii ${quoteBytes(datum.bytes)}`)
      if (datum.bytes.length % 8 !== 0) output.line('.p2align 3')
    }
    if (words.length === WORDS_PER_LINE) flush()
  }
  flush()
  if (zeroWords > 0) output.line(`.space ${8 * zeroWords}`)
}
