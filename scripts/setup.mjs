// Installs what a fresh clone lacks, saying so, and builds the package. Plain JavaScript with no dependency,
// because it runs before any is installed.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'

const root = join(import.meta.dirname, '..')

/** `key` is the manager's name in a list of packages. */
const managers = [
  {
    name: 'apt-get',
    key: 'apt',
    refresh: ['update', '-qq'],
    install: ['install', '-y', '-qq', '--no-install-recommends'],
  },
  { name: 'dnf', key: 'dnf', install: ['install', '-y'] },
  { name: 'apk', key: 'apk', install: ['add'] },
  { name: 'pacman', key: 'pacman', install: ['-S', '--needed', '--noconfirm'] },
  { name: 'brew', key: 'brew', install: ['install'] },
]

const compiler = {
  title: 'a C compiler',
  packages: { apt: 'build-essential', dnf: 'gcc glibc-static', apk: 'build-base', pacman: 'gcc' },
}
const pkgConfig = {
  title: 'pkg-config',
  packages: { apt: 'pkg-config', dnf: 'pkgconf', apk: 'pkgconf', pacman: 'pkgconf', brew: 'pkgconf' },
}

const succeeds = (command, ...args) => spawnSync(command, args, { stdio: 'ignore' }).status === 0

function fail(message) {
  console.error(message)
  process.exit(2)
}

function run(command, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  if (spawnSync(command, args, { cwd: root, env, stdio: 'inherit' }).status !== 0) {
    fail(`This failed: ${[command, ...args].join(' ')}`)
  }
}

function extensionLibraries() {
  const extensions = join(root, 'runtime/extensions')
  return readdirSync(extensions)
    .map((name) => join(extensions, name, 'manifest.json'))
    .filter((path) => existsSync(path))
    .flatMap((path) => JSON.parse(readFileSync(path, 'utf8')).libraries ?? [])
}

function isInstalled({ module }) {
  if (module === 'tzdata') return existsSync(join(process.env.TZDIR || '/usr/share/zoneinfo', 'zone.tab'))
  // Homebrew keeps the libraries that macOS also has where pkg-config does not look.
  const kegs = ['/opt/homebrew/opt', '/usr/local/opt']
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((keg) => `--with-path=${folder}/${keg}/lib/pkgconfig`))
  return succeeds('pkg-config', ...kegs, '--exists', module)
}

function installSystemPackages() {
  const hasCompiler = succeeds('sh', '-c', `${process.env.CC || 'cc'} --version`)
  if (process.platform === 'darwin' && !hasCompiler) fail('A C compiler is missing. Run: xcode-select --install')
  const missing = [
    ...(hasCompiler ? [] : [compiler]),
    ...(succeeds('pkg-config', '--version') ? [] : [pkgConfig]),
    ...extensionLibraries().filter((library) => !isInstalled(library)),
  ]
  if (missing.length === 0) return
  const manager = managers.find(({ name }) => succeeds(name, '--version'))
  if (!manager) fail(`Install these, then try again: ${missing.map(({ title }) => title).join(', ')}`)
  const packages = [...new Set(missing.flatMap((need) => need.packages[manager.key]?.split(' ') ?? []))]
  console.log(`Installing missing system packages with ${manager.name}: ${packages.join(', ')}`)
  const command = process.getuid() === 0 || manager.name === 'brew' ? [manager.name] : ['sudo', manager.name]
  if (manager.refresh) run(...command, ...manager.refresh)
  run(...command, ...manager.install, ...packages)
}

function installNpmPackages() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  const names = Object.keys({ ...dependencies, ...devDependencies })
  if (names.every((name) => existsSync(join(root, 'node_modules', name)))) return
  console.log('Installing missing npm packages')
  run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund')
}

/** What `npm install` would do in each example, without a second copy of the bundlers. */
function linkExamples() {
  for (const entry of readdirSync(join(root, 'examples'), { withFileTypes: true })) {
    const link = join(root, 'examples', entry.name, 'node_modules/unplugin-php-native')
    if (!entry.isDirectory() || existsSync(link)) continue
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync('../../..', link)
  }
}

installSystemPackages()
installNpmPackages()
linkExamples()
run('npm', 'run', '--silent', 'build')
