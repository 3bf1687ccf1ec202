// Installs what a fresh clone lacks, saying so, and builds the package. Plain JavaScript with no dependency,
// because it runs before any is installed.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'

const root = join(import.meta.dirname, '..')
const isWindows = process.platform === 'win32'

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
  const line = [command, ...args].join(' ')
  // On Windows npm is a batch file, which only the shell can start.
  const words = isWindows ? [line, []] : [command, args]
  if (spawnSync(...words, { cwd: root, env, stdio: 'inherit', shell: isWindows }).status !== 0)
    fail(`This failed: ${line}`)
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
  // Alpine's C library has crypt() itself.
  if (module === 'libxcrypt' && existsSync('/etc/alpine-release')) return true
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

/** Zig is only found from a new terminal once it is installed, and the libraries cannot be built here. */
function requireWindowsTools() {
  const libraries = 'unplugin-php-native-libraries-windows-x86_64'
  const hasLibraries = process.env.PHP_NATIVE_LIBRARIES || existsSync(join(root, 'node_modules', libraries))
  const missing = [
    !process.env.CC &&
      !succeeds('zig', 'version') &&
      'Zig is missing. Run `winget install zig.zig`, and open a new terminal.',
    !hasLibraries &&
      `The package ${libraries} is missing. Take its tarball from a release, or make it on Linux, WSL or macOS ` +
        'with `npm run libraries -- --target windows-x86_64`. Then run `npm install --no-save TARBALL` here.',
  ].filter(Boolean)
  if (missing.length > 0) fail(missing.join('\n'))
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
    // A symbolic link needs a privilege on Windows.
    symlinkSync(isWindows ? root : '../../..', link, 'junction')
  }
}

if (!isWindows) installSystemPackages()
installNpmPackages()
if (isWindows) requireWindowsTools()
linkExamples()
run('npm', 'run', '--silent', 'build')
