// Paths with `/` on every system, as in `C:/project/main.php`. They become the keys of files, and are matched against
// the texts that a program builds, so a build must see the same ones wherever it runs.
import nativePath from 'node:path'

export interface SlashPaths {
  /** Any path of the system, in this form. */
  slashed(path: string): string
  join(...parts: string[]): string
  resolve(...parts: string[]): string
  relative(from: string, to: string): string
  dirname(path: string): string
}

export function slashPathsOf(system: typeof nativePath): SlashPaths {
  // The drive is spelled either way, as by an editor's terminal and by the file system.
  const slashed = (path: string): string =>
    system.sep === '/' ? path : path.replaceAll('\\', '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase())
  return {
    slashed,
    join: (...parts) => slashed(system.join(...parts)),
    resolve: (...parts) => slashed(system.resolve(...parts)),
    relative: (from, to) => slashed(system.relative(from, to)),
    dirname: (path) => slashed(system.dirname(path)),
  }
}

export const { slashed, join, resolve, relative, dirname } = slashPathsOf(nativePath)
export const { basename, extname, isAbsolute } = nativePath
