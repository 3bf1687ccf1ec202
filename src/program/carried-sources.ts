// Loaded code may name any class that Composer could load. Those that nothing compiled names are carried as compressed
// source if their package is open source, and are otherwise compiled too, since their source must not reach the output.

import { lowerCase } from '../syntax/source.ts'
import type { Autoload } from './autoload.ts'
import { append } from './collections.ts'
import type { Package } from './composer.ts'
import { digest } from './files.ts'
import type { CarriedSource, ProgramFile } from './program.ts'
import { relative } from './slash-paths.ts'
import type { World } from './world.ts'

const openLicence =
  /^\(?(?:MIT|0?BSD|Apache|ISC|[AL]?GPL|MPL|EPL|EUPL|OSL|PHP-3|Artistic|BSL-1|CC0|Unlicense|Zlib|WTFPL)(?:\b|v\d)/i
const notForUse = /^(?:tests?|docs?|examples?|bin)\//i

function openPackages(world: World): Package[] {
  const installed = world.autoloaders.flatMap(({ project }) => project.packages.filter((one) => one !== project.root))
  return installed.filter(
    ({ folder, licences }) => world.isInVendor(folder) && licences().some((licence) => openLicence.test(licence)),
  )
}

const loadableClasses = (world: World): [string, string][] =>
  world.autoloaders.flatMap((autoloader) => [...autoloader.all()])

/** Asks for the classes that cannot be carried. */
export function compileClosedClasses(world: World, autoload: Autoload): void {
  const open = new Set(openPackages(world))
  for (const [name, path] of loadableClasses(world)) {
    if (!world.fileAt(path) && !open.has(world.packageOf(path)!)) autoload.addComputed(name, world.files[0])
  }
  autoload.askComposer()
}

const isCarriable = ({ folder }: Package, path: string): boolean =>
  path.endsWith('.php') && !notForUse.test(relative(folder, path))

/** A package may have hundreds of files of data, such as locales, of which a run includes one or two. */
export function leaveDataToInterpreter(world: World): void {
  const open = new Set(openPackages(world))
  const isData = ({ source, classes, functions, constants }: ProgramFile): boolean => {
    const home = world.packageOf(source.path)
    return (
      classes.length + functions.length + constants.length === 0 &&
      !!home &&
      open.has(home) &&
      isCarriable(home, source.path)
    )
  }
  world.dropGuessed(world.files.filter(isData))
}

export function carriedSources(world: World): CarriedSource[] {
  const { disk } = world
  const classes = new Map<string, string[]>()
  for (const [name, path] of loadableClasses(world)) append(classes, path, lowerCase(name))
  return openPackages(world).flatMap((home) =>
    disk
      .filesUnder(home.folder, () => false)
      .filter((path) => classes.has(path) || isCarriable(home, path))
      .filter((path) => !world.fileAt(path) && disk.realPath(path).startsWith(home.folder))
      .map((path) => ({
        key: world.keyOf({ path, rooted: true }),
        classes: classes.get(path) ?? [],
        ...disk.derive(path, 'carried', (content) => ({ hash: digest(content), content })),
      })),
  )
}
