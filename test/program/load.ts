import { resolveOptions, type UserOptions } from '../../src/options.ts'
import { createProgramCache, loadProgram } from '../../src/program/load.ts'
import type { Program } from '../../src/program/program.ts'
import { temporaryProject } from '../helpers/project.ts'

export type InstalledPackage = { sources?: Record<string, string>; [key: string]: unknown }
type Files = Record<string, string | object>

const asText = (files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [
      name,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    ]),
  )

/** A project that can be loaded again after a change. Objects are written as JSON. */
export function projectOf(files: Files, options: UserOptions = {}) {
  const project = temporaryProject(asText(files))
  const cache = createProgramCache()
  const load = (entry = 'main.php', root?: string) =>
    loadProgram({ entry: project.path(entry), options: resolveOptions({ cwd: project.root, ...options }), root }, cache)
  return { ...project, load }
}

export const load = (files: Files, options?: UserOptions) => projectOf(files, options).load()

/** The keys of all files but the entry, sorted. */
export const keys = (program: Program) =>
  program.files
    .slice(1)
    .map((file) => file.key)
    .sort()

export const messages = (program: Program) =>
  program.diagnostics.map(({ severity, message }) => `${severity}: ${message}`)

/** The files that `composer install` leaves for these packages. Each gives its own files under `sources`. */
export function installed(
  packages: Record<string, InstalledPackage>,
  vendor = 'vendor',
  dev = true,
): Record<string, string> {
  const list = Object.entries(packages).map(([name, { sources, ...rest }]) => ({ name, version: '1.0.0', ...rest }))
  const sources = Object.entries(packages).flatMap(([name, { sources = { 'README.md': '' } }]) =>
    Object.entries(sources).map(([path, text]) => [`${vendor}/${name}/${path}`, text]),
  )
  return {
    [`${vendor}/composer/installed.json`]: JSON.stringify({ packages: list, dev }, null, 4),
    ...Object.fromEntries(sources),
  }
}
