import { join } from 'node:path'
import { execa, type Options, type ResultPromise } from 'execa'
import { onTestFinished } from 'vitest'
import { distDirectory } from '../../src/paths.ts'

/** Runs the built command line in a project's folder. */
export const runCli = ({ root }: { root: string }, words: string[], options: Options = {}) =>
  execa(process.execPath, [join(distDirectory, 'cli.js'), ...words], {
    cwd: root,
    reject: false,
    all: true,
    ...options,
  })

/** A function that gives all that a process has printed so far. */
export function printedBy(subprocess: { all: NodeJS.ReadableStream }): () => string {
  let printed = ''
  subprocess.all.on('data', (chunk) => (printed += chunk))
  return () => printed
}

export function stopAfterTest(subprocess: ResultPromise): void {
  onTestFinished(async () => {
    subprocess.kill()
    await subprocess.catch(() => {})
  })
}
