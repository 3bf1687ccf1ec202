// What `check` tells about a program that builds: what it may miss at run time, and what it carries.

import { fromBytes, toBytes } from '../syntax/source.ts'
import { describeGap } from './diagnostics.ts'
import type { Program } from './program.ts'

const section = (title: string, entries: readonly string[]): string =>
  entries.length === 0 ? '' : `${title}\n${entries.map((entry) => `  ${entry}\n`).join('')}`

export function describeContents({ gaps, embedded }: Program): string {
  const missing = gaps.map(
    (gap) => `${describeGap(gap)}, in ${toBytes(gap.package)}\n    ${gap.chain.join(' -> ')}:${gap.at.line}`,
  )
  const carried = embedded.flatMap(({ key, content }) =>
    content === undefined ? [] : `${key} (${content.length} bytes)`,
  )
  return fromBytes(section('Not available at run time:', missing) + section('Embedded files:', carried))
}
