import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { visibleEntries } from '../watch/snapshot.ts'

/** The PHP files that the scripts in a folder import by a relative path. */
export function importedEntries(folder: string): string[] {
  return visibleEntries(folder).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return entry.name === 'vendor' ? [] : importedEntries(path)
    if (!entry.isFile() || !/\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(entry.name)) return []
    const imports = readFileSync(path, 'utf8').matchAll(/['"](\.\.?\/[^'"\n]*\.php)\?native['"]/g)
    return [...imports].map((match) => resolve(folder, match[1])).filter(existsSync)
  })
}
