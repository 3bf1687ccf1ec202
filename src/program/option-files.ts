// The files that the globs of `include`, `embed` and `external` match.

import { globSync } from 'tinyglobby'
import { globMatchesNothing } from './diagnostics.ts'
import type { Discovery, Location } from './discovery.ts'
import { dirname, join, relative, resolve, slashed } from './slash-paths.ts'

export function filesOfOption(discovery: Discovery, option: 'include' | 'embed' | 'external'): Location[] {
  const { cwd } = discovery.options
  const globs = discovery.options[option].map(slashed)
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))
  return globs
    .filter((glob) => !glob.startsWith('!'))
    .flatMap((glob) => {
      if (option === 'external') return globSync(glob, { cwd, absolute: true, ignore, dot: true, onlyFiles: false })
      const paths = globSync(glob, { cwd, absolute: true, ignore }).sort()
      const fixedPart = resolve(cwd, glob.replace(/[^/]*[*?[{(].*/, ''))
      if (!discovery.disk.isFile(fixedPart)) discovery.disk.watchFolder(fixedPart)
      if (paths.length === 0) discovery.diagnostics.push(globMatchesNothing(discovery.start, option, glob))
      // The build writes its own `vendor/autoload.php`.
      return option === 'include' ? paths.filter((path) => !discovery.autoloaderAt(path)) : paths
    })
    .map((path) => ({
      path: join(discovery.disk.realPath(dirname(path)), relative(dirname(path), path)),
      rooted: true,
    }))
}
