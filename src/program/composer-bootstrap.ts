// Writes what stands in for `vendor/autoload.php`.
//
// Most programs cannot tell how their classes load. For them it only runs the `files`, and the runtime finds classes
// in the program's class map. A program that can look at the loader gets Composer's own, set up as Composer would.

import { append } from './collections.ts'
import { type ComposerAutoloader, type Prefix, phpBytes, phpString } from './composer-autoload.ts'
import { digest } from './digest.ts'
import type { Disk } from './disk.ts'
import { join, relative } from './slash-paths.ts'

export const classLoaderName = 'Composer\\Autoload\\ClassLoader'

export const classLoaderPath = ({ project }: ComposerAutoloader): string =>
  join(project.vendor, 'composer/ClassLoader.php')

function generated(disk: Disk, { project }: ComposerAutoloader, name: string): string {
  const path = join(project.vendor, 'composer', name)
  return disk.isFile(path) ? disk.read(path) : ''
}

/** Options and flags of `composer install` that change the loader, and that only its generated code records. */
export function loaderSettings(disk: Disk, autoloader: ComposerAutoloader) {
  const text = generated(disk, autoloader, 'autoload_real.php')
  return {
    isAppended: text.includes('->register(false)'),
    isAuthoritative: text.includes('->setClassMapAuthoritative(true)'),
    usesIncludePath: text.includes('->setUseIncludePath(true)'),
  }
}

/** After `dump-autoload --optimize` the map also has the PSR classes. */
function wholeClassMap(disk: Disk, autoloader: ComposerAutoloader): [string, string][] {
  const listed = [...generated(disk, autoloader, 'autoload_classmap.php').matchAll(/^ +'([^']+)' =>/gm)]
  const names = new Set([...autoloader.classMap.keys(), ...listed.map(([, name]) => name.replaceAll('\\\\', '\\'))])
  return [...names].sort().flatMap((name): [string, string][] => {
    const path = autoloader.candidates(name).find((candidate) => disk.isFile(candidate))
    return path ? [[name, path]] : []
  })
}

function loaderSetup(disk: Disk, autoloader: ComposerAutoloader): string[] {
  const fromVendor = (path: string): string => phpString(`/composer/../${relative(autoloader.project.vendor, path)}`)
  const setPrefixes = (method: string, prefixes: readonly Prefix[]): string[] => {
    const folders = new Map<string, string[]>()
    for (const { prefix, folder } of prefixes) append(folders, prefix, `__DIR__ . ${fromVendor(folder)}`)
    const descending = [...folders].sort(([a], [b]) => (a < b ? 1 : -1))
    return descending.map(([prefix, paths]) => `$loader->${method}(${phpBytes(prefix)}, [${paths.join(', ')}]);`)
  }
  const classes = wholeClassMap(disk, autoloader).map(([name, path]) => `${phpBytes(name)} => ${fromVendor(path)}`)
  const { isAppended, isAuthoritative, usesIncludePath } = loaderSettings(disk, autoloader)
  return [
    `if (!class_exists(${classLoaderName}::class, false)) require __DIR__ . '/composer/ClassLoader.php';`,
    `$loader = new ${classLoaderName}(__DIR__);`,
    ...setPrefixes('setPsr4', autoloader.psr4),
    ...setPrefixes('set', autoloader.psr0),
    '$classes = [];',
    `foreach ([${classes.join(', ')}] as $class => $path) $classes[$class] = __DIR__ . $path;`,
    '$loader->addClassMap($classes);',
    ...(isAuthoritative ? ['$loader->setClassMapAuthoritative(true);'] : []),
    ...(usesIncludePath ? ['$loader->setUseIncludePath(true);'] : []),
    `$loader->register(${!isAppended});`,
  ]
}

export function bootstrapText(disk: Disk, autoloader: ComposerAutoloader, withLoader: boolean): string {
  const { project, files, includePath } = autoloader
  const pathOf = (path: string): string => `__DIR__ . ${phpString(`/${relative(project.vendor, path)}`)}`
  const searched = includePath.map((folder) => `${pathOf(folder)} . ':' . `).join('')
  const steps = [
    ...(searched ? [`set_include_path(${searched}get_include_path());`] : []),
    ...(withLoader ? loaderSetup(disk, autoloader) : []),
    ...files.filter(({ path }) => disk.isFile(path)).map(({ path }) => `require_once ${pathOf(path)};`),
  ]
  const body = steps.map((step) => `    ${step}\n`).join('')
  if (!withLoader) return body ? `<?php\n(static function () {\n${body}})();\n` : '<?php\n'
  // A second run gives the same loader, even if the program has unregistered it.
  const name = `composer_loader_${digest(body, 16)}`
  return `<?php
if (!function_exists('${name}')) {
  function ${name}() {
    static $loader;
    if ($loader) return $loader;
${body}    return $loader;
  }
}
return ${name}();
`
}
