// The files that the globs of `include`, `embed` and `external` match.

import { globSync } from 'tinyglobby'
import { globMatchesNothing } from './diagnostics.ts'
import { dirname, join, relative, resolve, slashed } from './slash-paths.ts'
import type { Location, World } from './world.ts'

export function filesOfOption(world: World, option: 'include' | 'embed' | 'external'): Location[] {
  const { cwd } = world.options
  const globs = world.options[option].map(slashed)
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))
  return globs
    .filter((glob) => !glob.startsWith('!'))
    .flatMap((glob) => {
      if (option === 'external') return globSync(glob, { cwd, absolute: true, ignore, dot: true, onlyFiles: false })
      const paths = globSync(glob, { cwd, absolute: true, ignore }).sort()
      const fixedPart = resolve(cwd, glob.replace(/[^/]*[*?[{(].*/, ''))
      if (!world.disk.isFile(fixedPart)) world.disk.watchFolder(fixedPart)
      if (paths.length === 0) world.diagnostics.push(globMatchesNothing(world.start, option, glob))
      // The build writes its own `vendor/autoload.php`.
      return option === 'include' ? paths.filter((path) => !world.autoloaderAt(path)) : paths
    })
    .map((path) => ({ path: join(world.disk.realPath(dirname(path)), relative(dirname(path), path)), rooted: true }))
}
