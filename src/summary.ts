// The lines that tell of a build, the same on the command line and in a bundler's log.
import type { PhaseTiming } from './compiler.ts'

export const formatSize = (bytes: number): string =>
  bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(2)} MB`

export function formatTimings(timings: readonly PhaseTiming[]): string {
  const total = { name: 'total', milliseconds: timings.reduce((sum, { milliseconds }) => sum + milliseconds, 0) }
  const row = ({ name, milliseconds }: PhaseTiming) => `${name.padEnd(20)}${milliseconds.toFixed(1).padStart(9)} ms`
  return [...timings, total].map(row).join('\n')
}

const progressIntervalMilliseconds = 2000

/** For a log, where lines cannot be rewritten: passes on the first step, then one every so often. */
export function sparingly(log: (text: string) => void): (text: string) => void {
  let nextAt = 0
  return (text) => {
    if (Date.now() < nextAt) return
    nextAt = Date.now() + progressIntervalMilliseconds
    log(text)
  }
}
