// Installs what a fresh clone lacks, saying so, and builds the package. Plain JavaScript with no dependency,
// because it runs before any is installed.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'

const root = join(import.meta.dirname, '..')

/** Each package manager's names for the things that we need, by the probe that finds them missing. */
const managers = [
  {
    name: 'apt-get',
    refresh: ['update', '-qq'],
    install: ['install', '-y', '-qq', '--no-install-recommends'],
    packages: { cc: ['build-essential'], pkgConfig: ['pkg-config'], pcre2: ['libpcre2-dev'] },
  },
  {
    name: 'dnf',
    install: ['install', '-y'],
    packages: { cc: ['gcc', 'glibc-static'], pkgConfig: ['pkgconf'], pcre2: ['pcre2-devel', 'pcre2-static'] },
  },
  {
    name: 'apk',
    install: ['add'],
    packages: { cc: ['build-base'], pkgConfig: ['pkgconf'], pcre2: ['pcre2-dev'] },
  },
  {
    name: 'pacman',
    install: ['-S', '--needed', '--noconfirm'],
    packages: { cc: ['gcc'], pkgConfig: ['pkgconf'], pcre2: ['pcre2'] },
  },
  { name: 'brew', install: ['install'], packages: { pkgConfig: ['pkgconf'], pcre2: ['pcre2'] } },
]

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

function installSystemPackages() {
  const found = {
    cc: succeeds('sh', '-c', `${process.env.CC || 'cc'} --version`),
    pkgConfig: succeeds('pkg-config', '--version'),
    pcre2: succeeds('pkg-config', '--exists', 'libpcre2-8'),
  }
  const missing = Object.keys(found).filter((need) => !found[need])
  if (missing.length === 0) return
  if (process.platform === 'darwin' && !found.cc) fail('A C compiler is missing. Run: xcode-select --install')
  const manager = managers.find(({ name }) => succeeds(name, '--version'))
  if (!manager) fail("Install a C compiler, pkg-config and PCRE2's development files, then try again.")
  const packages = missing.flatMap((need) => manager.packages[need] ?? [])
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
