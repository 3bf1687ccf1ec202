// Reads a .phpt case and judges a program's output by it. All text here is bytes, one character each.
import { readFileSync } from 'node:fs'
import { createContext, runInContext } from 'node:vm'

export interface Expectation {
  readonly text: string
  /** An EXPECTF section, in which `%d` and its like stand for parts that vary. */
  readonly hasPlaceholders: boolean
}

export function readCase(file: string): { source: string; expectation: Expectation } {
  const sections = new Map<string, string>()
  let current = ''
  for (const line of readFileSync(file, 'latin1').split(/(?<=\n)/)) {
    const heading = /^--([A-Z_]+)--/.exec(line)?.[1]
    if (heading) sections.set((current = heading), '')
    else sections.set(current, sections.get(current) + line)
  }
  const source = sections.get('FILE')
  const text = sections.get('EXPECT') ?? sections.get('EXPECTF')
  if (source === undefined || text === undefined) throw new Error(`${file} needs a FILE and an EXPECT(F) section`)
  return { source, expectation: { text: normalize(text), hasPlaceholders: !sections.has('EXPECT') } }
}

/** Line endings and the space around the whole output do not count. */
export function normalize(output: string): string {
  const blank = ' \t\n\r\v\0'
  let start = 0
  let end = output.length
  while (start < end && blank.includes(output[start])) start++
  while (start < end && blank.includes(output[end - 1])) end--
  return output.slice(start, end).replaceAll('\r\n', '\n')
}

const placeholders: Readonly<Record<string, string>> = {
  '%0': '\\x00',
  '%a': '.+?',
  '%A': '.*?',
  '%c': '.',
  '%d': '[0-9]+',
  '%e': '/',
  '%f': '[-+]?(?:[0-9]+(?:\\.[0-9]+)?|\\.[0-9]+)(?:[eE][-+]?[0-9]+)?',
  '%i': '[-+]?[0-9]+',
  '%s': '[^\\n\\r]+',
  '%S': '[^\\n\\r]*',
  '%w': '[\\t-\\r ]*',
  '%x': '[0-9A-Fa-f]+',
}

function toPattern(template: string): string {
  const translate = (piece: string) => {
    if (piece.startsWith('%r')) return `(?:${piece.slice(2, -2)})`
    return placeholders[piece] ?? `\\${piece}`
  }
  return template.replace(/%r.*?%r|%[0aAcdefisSwx]|[$()*+.?[\\\]^{|}]/gs, translate)
}

// A context of its own is the only way to put a time limit on backtracking.
const matcher = createContext({ pattern: '', subject: '' })

export function matches({ text, hasPlaceholders }: Expectation, output: string): boolean {
  if (text === output || !hasPlaceholders) return text === output
  Object.assign(matcher, { pattern: `^${toPattern(text)}$`, subject: output })
  try {
    return runInContext('new RegExp(pattern, "s").test(subject)', matcher, { timeout: 2000 })
  } catch {
    return false
  }
}

export interface Difference {
  readonly line: number
  readonly expected: readonly string[]
  readonly actual: readonly string[]
}

/** The first few lines of each side, from where they part. */
export function firstDifference(expectation: Expectation, output: string): Difference {
  const expected = expectation.text.split('\n')
  const actual = output.split('\n')
  let index = 0
  const agrees = () => matches({ ...expectation, text: expected[index] }, actual[index])
  while (index < expected.length && index < actual.length && agrees()) index++
  const following = (lines: string[]) =>
    lines
      .slice(index, index + 6)
      .filter(Boolean)
      .slice(0, 2)
  return { line: index + 1, expected: following(expected), actual: following(actual) }
}
