import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { basename, delimiter, join } from 'node:path'
import { execa } from 'execa'
import { packageRoot } from '../../src/paths.ts'
import { type Project, temporaryProject } from './project.ts'

export const reportHeading = '40 requests in access.log (1 unreadable)'

/** An example as a fresh clone has it, outside the checkout. */
export function copyOfExample(name: string) {
  const project = temporaryProject()
  const filter = (path: string) => !/^(node_modules|dist|vendor|.*\.lock|.*\?native.*)$/.test(basename(path))
  cpSync(join(packageRoot, 'examples', name), project.root, { recursive: true, filter })
  return project
}

/** Gives a project this package and the bundlers, as `npm install` would. */
export function installed(project: Project) {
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

export const installedExample = (name: string) => installed(copyOfExample(name))

/** Writes what `composer install` leaves, as far as the compiler reads it. */
export function installPackages(project: Project, sources: Record<string, { folder: string; autoload: object }>): void {
  const packages = Object.entries(sources).map(([name, { folder, autoload }]) => {
    cpSync(folder, project.path(`vendor/${name}`), { recursive: true, dereference: true })
    return { name, version: '1.0.0', autoload, 'install-path': `../${name}` }
  })
  project.write('vendor/composer/installed.json', JSON.stringify({ packages }))
  project.write('vendor/autoload.php', '<?php')
}

const parsedown = '/usr/share/php/Parsedown'
export const hasParsedown = existsSync(parsedown)
if (!hasParsedown) console.warn("Skipping the Markdown examples: they need Debian's php-parsedown.")

export const installParsedown = (project: Project) =>
  installPackages(project, { 'erusev/parsedown': { folder: parsedown, autoload: { 'psr-0': { Parsedown: '' } } } })
