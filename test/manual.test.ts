// What can be checked of every page without running it. manual.slow.ts and test/frameworks run the snippets.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { parseCommandLine } from '../src/cli/arguments.ts'
import { packageRoot } from '../src/paths.ts'
import { checkPluginOptions } from '../src/plugin/options.ts'
import { emit } from './helpers/index.ts'
import { pages, snippetsIn, textOf } from './helpers/manual.ts'

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-')

function exists(page: string, link: string): boolean {
  const [path, anchor] = link.split('#')
  const target = path ? join(dirname(page), path) : page
  if (!existsSync(join(packageRoot, target))) return false
  return !anchor || [...textOf(target).matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchorOf(heading) === anchor)
}

const matchesIn = (languages: string, pattern: RegExp) =>
  pages.flatMap((page) =>
    snippetsIn(textOf(page), languages).flatMap((code) => Array.from(code.matchAll(pattern), ([, found]) => found)),
  )

test('every link leads to a file and a heading', () => {
  const broken = [...pages, 'CHANGELOG.md', 'examples/README.md'].flatMap((page) =>
    Array.from(textOf(page).matchAll(/\]\((?!https:)([^)]+)\)/g), ([, link]) => link)
      .filter((link) => !exists(page, link))
      .map((link) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('the README lists every page', () => {
  expect(pages.slice(1).filter((page) => !textOf('README.md').includes(`](${page})`))).toEqual([])
})

test.for(matchesIn('sh', /(?<![\w-])php-native (.*)/g))('the command line takes: %s', (line) => {
  const words = line.replaceAll("'", '').split(' ')
  expect(parseCommandLine(words)).toMatchObject({ command: words[0] })
})

test.for(matchesIn('js|ts', /phpNative\((\{.*\})\)/g))('the plugin takes %s', (options) => {
  expect(() => checkPluginOptions(new Function(`return ${options}`)())).not.toThrow()
})

test('the architecture page shows the IR that its program has', async () => {
  const page = textOf('docs/architecture.md')
  const [[source], [listing]] = [snippetsIn(page, 'php'), snippetsIn(page, '')]
  expect(await emit(`<?php\n${source}`, 'ir', { mode: 'release' })).toContain(listing)
})
