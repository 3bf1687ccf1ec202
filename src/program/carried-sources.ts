// Loaded code may name any class that Composer could load. Those that nothing compiled names are carried as compressed
// source if their package is open source, and are otherwise compiled too, since their source must not reach the output.

import { lowerCase } from '../syntax/source.ts'
import type { Autoload } from './autoload.ts'
import { append } from './collections.ts'
import type { Package } from './composer.ts'
import { digest } from './digest.ts'
import type { Discovery } from './discovery.ts'
import { isInside } from './disk.ts'
import type { CarriedSource, ProgramFile } from './program.ts'
import { relative } from './slash-paths.ts'

const openLicence =
  /^\(?(?:MIT|0?BSD|Apache|ISC|[AL]?GPL|MPL|EPL|EUPL|OSL|PHP-3|Artistic|BSL-1|CC0|Unlicense|Zlib|WTFPL)(?:\b|v\d)/i
const notForUse = /^(?:tests?|docs?|examples?|bin)\//i

function openPackages(discovery: Discovery): Package[] {
  const installed = discovery.autoloaders.flatMap(({ project }) =>
    project.packages.filter((one) => one !== project.root),
  )
  return installed.filter(
    ({ folder, licences }) => discovery.isInVendor(folder) && licences().some((licence) => openLicence.test(licence)),
  )
}

const loadableClasses = (discovery: Discovery): [string, string][] =>
  discovery.autoloaders.flatMap((autoloader) => [...autoloader.all()])

/** Asks for the classes that cannot be carried. */
export function compileClosedClasses(discovery: Discovery, autoload: Autoload): void {
  const open = new Set(openPackages(discovery))
  for (const [name, path] of loadableClasses(discovery)) {
    if (!discovery.fileAt(path) && !open.has(discovery.packageOf(path)!)) autoload.addComputed(name, discovery.files[0])
  }
  autoload.askComposer()
}

const isCarriable = ({ folder }: Package, path: string): boolean =>
  path.endsWith('.php') && !notForUse.test(relative(folder, path))

/** A package may have hundreds of files of data, such as locales, of which a run includes one or two. */
export function leaveDataToInterpreter(discovery: Discovery): void {
  const open = new Set(openPackages(discovery))
  const isData = ({ source, classes, functions, constants }: ProgramFile): boolean => {
    const home = discovery.packageOf(source.path)
    return (
      classes.length + functions.length + constants.length === 0 &&
      !!home &&
      open.has(home) &&
      isCarriable(home, source.path)
    )
  }
  discovery.dropGuessed(discovery.files.filter(isData))
}

export function carriedSources(discovery: Discovery): CarriedSource[] {
  const { disk } = discovery
  const classes = new Map<string, string[]>()
  for (const [name, path] of loadableClasses(discovery)) append(classes, path, lowerCase(name))
  return openPackages(discovery).flatMap((home) =>
    disk
      .filesUnder(home.folder)
      .filter((path) => classes.has(path) || isCarriable(home, path))
      .filter((path) => !discovery.fileAt(path) && isInside(home.folder, disk.realPath(path)))
      .map((path) => ({
        key: discovery.keyOf({ path, rooted: true }),
        classes: classes.get(path) ?? [],
        ...disk.derive(path, 'carried', (content) => ({ hash: digest(content), content })),
      })),
  )
}
