// Gathers what a workshop has built into an npm package.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../src/paths.ts'
import { librariesPackageName, licenseFileOf, type PackagedLibrary } from '../../src/toolchain/libraries-package.ts'
import { describedLibraries } from '../../src/toolchain/manifests.ts'
import { runTool } from '../../src/toolchain/run.ts'
import { recipes } from './recipes.ts'
import { type ReleaseName, releases } from './releases.ts'
import type { Workshop } from './workshop.ts'

const archivesOf = (module: string): string[] =>
  describedLibraries().flatMap((library) =>
    library.module === module ? library.names.map((name) => `lib${name}.a`) : [],
  )

/** Leaves the package in `folder`, and its tarball beside that. Gives the tarball's path. */
export async function pack(workshop: Workshop, names: readonly ReleaseName[], folder: string): Promise<string> {
  fs.rmSync(folder, { recursive: true, force: true })
  fs.mkdirSync(join(folder, 'licenses'), { recursive: true })
  for (const part of ['include', 'lib', 'zoneinfo']) {
    const filter = (path: string): boolean => part !== 'lib' || /\/lib(?:[^/]+\.a)?$/.test(path)
    if (fs.existsSync(join(workshop.prefix, part)))
      fs.cpSync(join(workshop.prefix, part), join(folder, part), { recursive: true, dereference: true, filter })
  }
  const libraries: Record<string, PackagedLibrary> = {}
  for (const name of names) {
    const { module, uses = [] } = recipes[name]
    libraries[module] = { version: releases[name].version, uses: uses.flatMap(archivesOf) }
    fs.copyFileSync(workshop.licenceOf(name), licenseFileOf(folder, module))
  }
  // It has no `os` or `cpu`, because any machine may build for its target.
  const manifest = {
    name: librariesPackageName(workshop.target),
    version: JSON.parse(fs.readFileSync(join(packageRoot, 'package.json'), 'utf8')).version,
    description: `The libraries that unplugin-php-native links into executables for ${workshop.target.name}`,
    license: 'SEE LICENSE IN licenses',
    libraries,
  }
  fs.writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  const { stdout } = await runTool('pack', ['npm', 'pack', '--silent', '--pack-destination', '..'], { cwd: folder })
  return join(folder, '..', stdout.trim())
}
