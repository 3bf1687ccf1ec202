// Warns of files that git ignores and the executable holds: that is where projects keep their secrets.

import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { append, remember } from './collections.ts'
import { ignoredFilesCarried } from './diagnostics.ts'
import type { Discovery } from './discovery.ts'
import { isInside } from './disk.ts'
import { dirname, join } from './slash-paths.ts'

function ignoredIn(repository: string, paths: readonly string[]): string[] {
  const command = ['-c', 'core.fsmonitor=false', 'check-ignore', '--stdin', '-z']
  const { stdout } = spawnSync('git', command, { cwd: repository, input: paths.join('\0'), encoding: 'utf8' })
  return stdout?.split('\0').filter(Boolean) ?? []
}

export function warnOfIgnoredFiles(discovery: Discovery, paths: readonly string[]): void {
  const entry = discovery.files[0].source.path
  const repositories = new Map<string, string | undefined>()
  const repositoryOf = (folder: string): string | undefined =>
    remember(repositories, folder, () => {
      if (existsSync(join(folder, '.git'))) return folder
      return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder))
    })
  const groups = new Map<string, string[]>()
  for (const path of new Set(paths)) {
    const repository = path === entry ? undefined : repositoryOf(dirname(path))
    if (repository) append(groups, repository, path)
  }
  const ignored = [...groups].flatMap(([repository, files]) => {
    const found = ignoredIn(repository, isInside(repository, discovery.root) ? [discovery.root, ...files] : files)
    // A whole program in an ignored folder says nothing about its files.
    return found.includes(discovery.root) ? found.filter((path) => !isInside(discovery.root, path)) : found
  })
  if (ignored.length > 0)
    discovery.diagnostics.push(
      ignoredFilesCarried(
        discovery.start,
        ignored.map((path) => discovery.display(path)),
      ),
    )
}
