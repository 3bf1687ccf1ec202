import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { basename, delimiter, join } from 'node:path'
import { execa } from 'execa'
import { packageRoot } from '../../src/paths.ts'
import { temporaryProject } from './project.ts'

export const reportHeading = '40 requests in access.log (1 unreadable)'

/** An example as a fresh clone has it, outside the checkout. */
export function copyOfExample(name: string) {
  const project = temporaryProject()
  const filter = (path: string) => !/^(node_modules|dist|vendor|.*\.lock|.*\?native.*)$/.test(basename(path))
  cpSync(join(packageRoot, 'examples', name), project.root, { recursive: true, filter })
  return project
}

export function installedExample(name: string) {
  const project = copyOfExample(name)
  const modules = join(packageRoot, 'node_modules')
  mkdirSync(project.path('node_modules'))
  for (const dependency of ['vite', 'webpack', 'esbuild', '@types']) {
    symlinkSync(join(modules, dependency), project.path(`node_modules/${dependency}`))
  }
  symlinkSync(packageRoot, project.path('node_modules/unplugin-php-native'))
  const env = { PATH: join(modules, '.bin') + delimiter + process.env.PATH, NODE_ENV: undefined, PORT: '0' }
  const run = (command: string, ...words: string[]) => execa(command, words, { cwd: project.root, env, all: true })
  return { ...project, run }
}

const parsedown = '/usr/share/php/Parsedown'
export const hasParsedown = existsSync(parsedown)
if (!hasParsedown) console.warn("Skipping the Markdown examples: they need Debian's php-parsedown.")

/** Writes what `composer install` leaves, as far as the compiler reads it. */
export function installParsedown(example: ReturnType<typeof temporaryProject>): void {
  const autoload = { 'psr-0': { Parsedown: '' } }
  const packages = [{ name: 'erusev/parsedown', version: '1.7.4', autoload, 'install-path': '../erusev/parsedown' }]
  example.write('vendor/composer/installed.json', JSON.stringify({ packages }))
  cpSync(parsedown, example.path('vendor/erusev/parsedown'), { recursive: true, dereference: true })
}
