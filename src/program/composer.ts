// Reads a Composer project: its own manifest, and what `composer install` recorded in the vendor folder.
//
// Composer's generated PHP is not consulted, so a class added since the last `dump-autoload` is found too.

import { isUtf8 } from 'node:buffer'
import type { Diagnostic, Span } from '../diagnostics/diagnostic.ts'
import { fromBytes, SourceFile } from '../syntax/source.ts'
import { append, remember } from './collections.ts'
import { invalidManifest, vendorMissing, vendorOutOfDate } from './diagnostics.ts'
import { type Disk, isInside, isPhpPath, orUndefined } from './disk.ts'
import { dirname, join, resolve } from './slash-paths.ts'

export interface AutoloadSection {
  readonly psr4: readonly (readonly [prefix: string, folder: string])[]
  readonly psr0: readonly (readonly [prefix: string, folder: string])[]
  readonly classmap: readonly string[]
  readonly excluded: readonly string[]
  readonly files: readonly string[]
  readonly includePath: readonly string[]
}

export interface Package {
  readonly name: string
  /** Absolute, with symbolic links resolved. The paths in `autoload` start from here. */
  readonly folder: string
  readonly autoload: AutoloadSection
  readonly requires: readonly string[]
  /** What it provides or replaces. */
  readonly provides: readonly string[]
  readonly licences: () => readonly string[]
  /** Where it is described. */
  readonly at: Span
}

export interface ComposerProject {
  readonly vendor: string
  readonly root: Package | undefined
  /** Each after those that it requires, in Composer's order. The root is the last. */
  readonly packages: readonly Package[]
  readonly diagnostics: readonly Diagnostic[]
}

type Role = 'installed' | 'root' | 'root with dev'
type Json = Record<string, unknown>

class ManifestError extends Error {
  readonly at: Span

  constructor(at: Span, message: string) {
    super(message)
    this.at = at
  }
}

const isObject = (value: unknown): value is Json => typeof value === 'object' && value !== null && !Array.isArray(value)

function spanAt(file: SourceFile, start: number, length: number): Span {
  return { file, start, end: start + length, line: file.lineAt(start) }
}

/** The first place from `from` where a key or value is written. */
function spanOfText(file: SourceFile, text: string, from = 0): Span {
  const start = file.text.indexOf(`"${text}"`, from)
  return start < 0 ? spanAt(file, from, 0) : spanAt(file, start, text.length + 2)
}

/** As Composer does. */
function refuseEncoding(file: SourceFile): void {
  const { text } = file
  if (text.startsWith('\xef\xbb\xbf')) throw new ManifestError(spanAt(file, 0, 3), 'it starts with a byte order mark')
  const stray = [...text.matchAll(/[\x80-\xff]+/g)].find(([run]) => !isUtf8(Buffer.from(run, 'latin1')))
  if (stray) throw new ManifestError(spanAt(file, stray.index, stray[0].length), 'it is not UTF-8')
}

function readJson(disk: Disk, path: string): { file: SourceFile; json: unknown } | undefined {
  if (!disk.expect(path)) return undefined
  disk.watchFile(path)
  return disk.derive(path, 'json', (text) => {
    const file = new SourceFile(path, text)
    refuseEncoding(file)
    try {
      return { file, json: JSON.parse(fromBytes(text)) }
    } catch (error) {
      const { message } = error as Error
      const position = Number(/position (\d+)/.exec(message)?.[1] ?? 0)
      throw new ManifestError(spanAt(file, position, 1), message.replace(/ in JSON at position.*|\s+/gs, ' ').trim())
    }
  })
}

/** Reads the parts of one package's description, and says which has the wrong shape. */
class Fields {
  readonly at: Span

  constructor(at: Span) {
    this.at = at
  }

  #refuse(key: string, expected: string): never {
    throw new ManifestError(spanOfText(this.at.file, key, this.at.start), `"${key}" must be ${expected}`)
  }

  /** PHP writes an empty object as `[]`. */
  object(parent: Json, key: string): Json {
    const value = parent[key] ?? {}
    if (Array.isArray(value) && value.length === 0) return {}
    return isObject(value) ? value : this.#refuse(key, 'an object')
  }

  paths(parent: Json, key: string): string[] {
    const values = [parent[key] ?? []].flat()
    return values.every((value) => typeof value === 'string') ? values : this.#refuse(key, 'a path or a list of paths')
  }

  prefixes(parent: Json, key: 'psr-0' | 'psr-4'): [string, string][] {
    const rules = this.object(parent, key)
    return Object.keys(rules).flatMap((prefix) => {
      if (key === 'psr-4' && prefix && !prefix.endsWith('\\')) {
        this.#refuse(JSON.stringify(prefix).slice(1, -1), 'followed by \\\\, as a PSR-4 prefix')
      }
      return this.paths(rules, prefix).map((folder): [string, string] => [prefix.replace(/^\\/, ''), folder])
    })
  }
}

function readAutoload(disk: Disk, json: Json, folder: string, fields: Fields, role: Role): AutoloadSection {
  const sections = ['autoload', ...(role === 'root with dev' ? ['autoload-dev'] : [])].map((key) =>
    fields.object(json, key),
  )
  const target = fields.paths(json, 'target-dir').flatMap((path) => path.split('/').filter(Boolean))
  // An installed package's paths start above its `target-dir`, even those that start with a slash.
  const fromTop = (path: string): string => (role === 'installed' ? join('.', ...target.map(() => '..'), path) : path)
  const inTarget = (path: string): string =>
    role === 'installed' ? join('.', path) : join('.', path).replace(`${target.join('/')}/`, '')
  const prefixes = (key: 'psr-0' | 'psr-4'): [string, string][] =>
    sections.flatMap((section) => fields.prefixes(section, key)).map(([prefix, path]) => [prefix, fromTop(path)])
  const paths = (key: string): string[] =>
    sections
      .flatMap((section) => fields.paths(section, key))
      .map((path) =>
        target.length === 0 || disk.exists(resolve(folder, fromTop(path))) ? fromTop(path) : inTarget(path),
      )
  const rootTarget: [string, string][] =
    role !== 'installed' && target.length > 0 ? [[`${target.join('\\')}\\`, '']] : []
  return {
    psr4: [...prefixes('psr-4'), ...rootTarget],
    psr0: prefixes('psr-0'),
    classmap: paths('classmap'),
    excluded: paths('exclude-from-classmap'),
    files: paths('files'),
    includePath: fields.paths(json, 'include-path').map((path) => fromTop(join('.', path))),
  }
}

/** A repository need not repeat what a package says of itself. */
function licenceStatedIn(disk: Disk, folder: string): unknown {
  const path = join(folder, 'composer.json')
  const stated = (text: string): unknown => orUndefined(() => JSON.parse(fromBytes(text)).license)
  return disk.isFile(path) ? disk.derive(path, 'licence', stated) : undefined
}

function readPackage(disk: Disk, json: Json, folder: string, at: Span, role: Role): Package {
  const fields = new Fields(at)
  const names = (key: string): string[] => Object.keys(fields.object(json, key)).map((name) => name.toLowerCase())
  return {
    name: typeof json.name === 'string' ? json.name.toLowerCase() : 'the root package',
    folder,
    autoload: readAutoload(disk, json, folder, fields, role),
    requires: names('require'),
    provides: [...names('provide'), ...names('replace')],
    licences: () => [json.license ?? licenceStatedIn(disk, folder)].flat().filter((name) => typeof name === 'string'),
    at,
  }
}

const padNumbers = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(12, '0'))

/** The more packages need one, directly or not, the earlier it comes. */
function inDependencyOrder(packages: readonly Package[]): Package[] {
  const dependents = new Map<string, string[]>()
  for (const { name, requires } of packages) for (const required of requires) append(dependents, required, name)
  const weights = new Map<string, number>()
  const weight = (name: string): number =>
    remember(weights, name, () => {
      weights.set(name, 0)
      return (dependents.get(name) ?? []).reduce((sum, dependent) => sum + 1 + weight(dependent), 0)
    })
  for (const { name } of packages) weight(name)
  const byName = (a: Package, b: Package): number => (padNumbers(a.name) < padNumbers(b.name) ? -1 : 1)
  return packages.toSorted((a, b) => weight(b.name) - weight(a.name) || byName(a, b))
}

const listIn = (json: unknown, key: string): Json[] =>
  isObject(json) && Array.isArray(json[key]) ? json[key].filter(isObject) : []

function describeVersion({ version, source }: Json): string {
  const isBranch = /^dev-|-dev$/.test(`${version}`) && isObject(source)
  return isBranch ? `${version} (${`${source.reference}`.slice(0, 7)})` : `${version}`
}

function compareWithLock(disk: Disk, folder: string, installed: readonly Json[], withDev: boolean): Diagnostic[] {
  const lock = readJson(disk, join(folder, 'composer.lock'))
  if (!lock) return []
  const versions = new Map(installed.map((json) => [json.name, describeVersion(json)]))
  const locked = [...listIn(lock.json, 'packages'), ...(withDev ? listIn(lock.json, 'packages-dev') : [])]
  const stale = locked.find((json) => versions.get(json.name) !== describeVersion(json))
  if (!stale) return []
  const found = versions.has(stale.name) ? `${versions.get(stale.name)} is installed` : 'it is not installed'
  const cause = `composer.lock has ${stale.name} ${describeVersion(stale)}, but ${found}`
  return [vendorOutOfDate(spanOfText(lock.file, `${stale.name}`), cause, 'install')]
}

function checkRequirements(root: Package, packages: readonly Package[]): Diagnostic[] {
  const present = new Set([root, ...packages].flatMap(({ name, provides }) => [name, ...provides]))
  const absent = root.requires.find((name) => name.includes('/') && !present.has(name))
  if (!absent) return []
  const cause = `composer.json requires ${absent}, but it is not installed`
  return [vendorOutOfDate(spanOfText(root.at.file, absent), cause, 'update')]
}

const isVendor = (disk: Disk, folder: string): boolean => disk.isFile(join(folder, 'composer/installed.json'))

/** The folder of the project that installed it, as Composer recorded it. */
function installerOf(disk: Disk, vendor: string): string {
  const record = join(vendor, 'composer/installed.php')
  const rootPath = (text: string): string | undefined => /'install_path' => __DIR__ \. '([^']*)'/.exec(text)?.[1]
  const path = disk.isFile(record) ? disk.derive(record, 'root', rootPath) : undefined
  return resolve(join(vendor, 'composer', fromBytes(path ?? '../..')))
}

/** `COMPOSER_VENDOR_DIR` may have been set for the installation alone, so a vendor folder nearby counts too. */
function findVendor(disk: Disk, folder: string, configured: string): string {
  const usual = resolve(folder, configured)
  if (isVendor(disk, usual)) return usual
  const inner = (parent: string): string[] => disk.foldersIn(parent).filter((path) => !path.endsWith('/node_modules'))
  const nearby = [...inner(folder), ...inner(folder).flatMap(inner)]
  return nearby.find((vendor) => isVendor(disk, vendor) && installerOf(disk, vendor) === folder) ?? usual
}

function readProject(disk: Disk, folder: string | undefined, givenVendor: string | undefined): ComposerProject {
  const manifest = folder === undefined ? undefined : readJson(disk, join(folder, 'composer.json'))
  const at = manifest && spanAt(manifest.file, 0, 0)
  if (at && !isObject(manifest.json)) throw new ManifestError(at, 'it must hold an object')
  const json = (manifest?.json ?? {}) as Json
  const fields = at && new Fields(at)
  const [inManifest = 'vendor'] = fields?.paths(fields.object(json, 'config'), 'vendor-dir') ?? []
  const configured = process.env.COMPOSER_VENDOR_DIR || inManifest
  const vendor = disk.realPath(givenVendor ?? findVendor(disk, folder ?? '', configured))

  const record = readJson(disk, join(vendor, 'composer/installed.json'))
  const installed = Array.isArray(record?.json) ? record.json.filter(isObject) : listIn(record?.json, 'packages')
  const withDev = !(isObject(record?.json) && record.json.dev === false)
  let searchFrom = 0
  const packages = installed.map((description) => {
    const where = resolve(vendor, 'composer', `${description['install-path'] ?? `../${description.name}`}`)
    const described = spanOfText((record as { file: SourceFile }).file, `name": "${description.name}`, searchFrom)
    searchFrom = described.start
    return readPackage(disk, description, disk.realPath(where), described, 'installed')
  })
  if (!at || folder === undefined)
    return { vendor, root: undefined, packages: inDependencyOrder(packages), diagnostics: [] }

  const root = readPackage(disk, json, folder, at, withDev ? 'root with dev' : 'root')
  const required = root.requires.find((name) => name.includes('/') && !root.provides.includes(name))
  const deleted = packages.find((each, index) => installed[index].type !== 'metapackage' && !disk.isFolder(each.folder))
  const problems = record
    ? [...compareWithLock(disk, folder, installed, withDev), ...checkRequirements(root, packages)]
    : required
      ? [vendorMissing(spanOfText(at.file, required), required, configured)]
      : []
  if (deleted) problems.push(vendorOutOfDate(deleted.at, `the folder of ${deleted.name} is gone`, 'install'))
  return { vendor, root, packages: [...inDependencyOrder(packages), root], diagnostics: problems.slice(0, 1) }
}

function readOrExplain(disk: Disk, folder: string | undefined, vendor?: string): ComposerProject {
  try {
    return readProject(disk, folder, vendor)
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error
    const diagnostics = [invalidManifest(error.at, error.message)]
    return { vendor: vendor ?? join(folder ?? '', 'vendor'), root: undefined, packages: [], diagnostics }
  }
}

/**
 * Whether a package may bring a file into the executable, where the project's secrets must not end up. An installed
 * one may bring its own files, and the code of other installed packages.
 */
export function mayBring(disk: Disk, { vendor }: ComposerProject, owner: Package, path: string): boolean {
  if (!isInside(vendor, owner.folder) || !disk.isFile(path)) return true
  const target = disk.realPath(path)
  return isInside(owner.folder, target) || (isPhpPath(target) && isInside(vendor, target))
}

/** The project of the nearest `composer.json` at or above a folder. */
export function findProject(disk: Disk, start: string): ComposerProject | undefined {
  disk.expect(join(start, 'composer.json'))
  for (let folder = start; ; folder = dirname(folder)) {
    if (disk.isFile(join(folder, 'composer.json'))) {
      // A package's own script, such as one in its `bin`, runs in the project that installed it.
      const vendor = dirname(dirname(folder))
      return projectOfVendor(disk, vendor) ?? readOrExplain(disk, folder)
    }
    if (folder === dirname(folder)) return undefined
  }
}

/** The project that a folder is the vendor folder of, if it is one. */
export function projectOfVendor(disk: Disk, vendor: string): ComposerProject | undefined {
  if (!isVendor(disk, vendor)) return undefined
  const folder = installerOf(disk, vendor)
  return readOrExplain(disk, disk.isFile(join(folder, 'composer.json')) ? folder : undefined, vendor)
}
