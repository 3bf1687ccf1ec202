import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

export type Project = ReturnType<typeof temporaryProject>

/** A folder holding the given files, removed when the test ends. */
export function temporaryProject(files: Record<string, string | Buffer> = {}, prefix = 'php-native-test-') {
  const root = realpathSync(mkdtempSync(join(tmpdir(), prefix)))
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }))
  const path = (name: string) => join(root, name)
  const write = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), content)
  }
  for (const [name, content] of Object.entries(files)) write(name, content)
  return { root, path, write, remove: (name: string) => rmSync(path(name), { recursive: true }) }
}
