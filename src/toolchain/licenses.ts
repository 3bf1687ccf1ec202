// Lists the outside code in an executable, with the licences that whoever passes it on must honour.
import { readFileSync } from 'node:fs'
import { manifests } from '../manifests.ts'
import type { Cache } from './cache.ts'
import type { Library } from './libraries.ts'
import type { LibraryDescription } from './manifests.ts'
import { tryTool } from './run.ts'
import type { RuntimeFile } from './runtime-index.ts'
import type { Tools } from './tools.ts'

export interface Component {
  readonly title: string
  readonly version?: string
  readonly licence?: string
  /** It is loaded when the program starts, and is not in the executable. */
  readonly isShared: boolean
  /** Holds the licence's text. */
  readonly licenseFile?: string
}

export async function cLibraryOf(tools: Tools, isShared: boolean, cache: Cache): Promise<Component> {
  if (tools.target.format === 'macho') return { title: "Apple's system library", isShared: true }
  if (tools.target.format === 'wasm') return { title: 'wasi-libc', licence: 'MIT AND BSD-2-Clause', isShared: false }
  if (tools.target.format === 'coff')
    return { title: 'mingw-w64, and parts of musl', licence: 'ZPL-2.1 AND MIT', isShared: false }
  const machine = await cache.remember(['machine', tools.identity], async () => ({
    value: (await tryTool([...tools.compiler, '-dumpmachine'])).stdout,
    files: [],
  }))
  const isMusl = `${machine} ${tools.compiler}`.includes('musl')
  return { title: isMusl ? 'musl' : 'glibc', licence: isMusl ? 'MIT' : 'LGPL-2.1-or-later', isShared }
}

export const componentOf = ({ title, licence }: LibraryDescription, library: Library): Component => ({
  title,
  licence,
  version: library.version,
  isShared: library.loads !== undefined,
  licenseFile: library.licenseFile,
})

/** The outside data among these files of the runtime. */
export const dataIn = (files: readonly RuntimeFile[]): Component[] =>
  [...manifests()].flatMap(([extension, { data = [] }]) =>
    data
      .filter(({ folder }) => files.some(({ path }) => path.startsWith(`extensions/${extension}/${folder}/`)))
      .map(({ title, licence }) => ({ title, licence, isShared: false })),
  )

export function describeComponents(components: readonly Component[]): string {
  const line = ({ title, version, licence }: Component): string =>
    [[title, version].filter(Boolean).join(' '), licence].filter(Boolean).join(': ')
  const section = (heading: string, listed: readonly Component[]): string[] =>
    listed.length > 0 ? [`${heading}\n${listed.map((component) => `  ${line(component)}\n`).join('')}`] : []
  const contained = components.filter(({ isShared }) => !isShared)
  return [
    ...section(
      "Besides the program, its Composer packages and php-native's runtime, this executable contains:",
      contained,
    ),
    ...section(
      'It loads these from the machine that runs it:',
      components.filter(({ isShared }) => isShared),
    ),
    ...contained.flatMap((component) =>
      component.licenseFile ? `== ${line(component)}\n\n${readFileSync(component.licenseFile, 'utf8')}` : [],
    ),
  ].join('\n')
}
