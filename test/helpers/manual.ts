// The code blocks of the README and the docs, for tests to run as they are written.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../src/paths.ts'

export const pages = ['README.md', ...readdirSync(join(packageRoot, 'docs')).map((name) => `docs/${name}`)]

export const textOf = (page: string) => readFileSync(join(packageRoot, page), 'utf8')

/** What stands under a heading, up to the next one of its level or above. */
export function sectionOf(page: string, heading: string): string {
  const [marks] = heading.split(' ')
  const section = textOf(page).split(`\n${heading}\n`)[1]
  return section.split(new RegExp(`^#{2,${marks.length}} `, 'm'))[0]
}

/** `languages` is a pattern, such as `js|ts`. */
export function snippetsIn(text: string, languages: string): string[] {
  const blocks = [...text.matchAll(/^( *)```(\w*)\n(.*?)^\1```/gms)]
  return blocks
    .filter(([, , language]) => new RegExp(`^(${languages})$`).test(language))
    .map(([, indent, , code]) => code.replace(new RegExp(`^${indent}`, 'gm'), ''))
}

/** The blocks that start with a comment that names a file. */
export function filesIn(text: string): Record<string, string> {
  const named = snippetsIn(text, '\\w+').map((code) => /^(?:\/\/|#) (\S+)\n(.*)/s.exec(code))
  const whole = (name: string, code: string) => (name.endsWith('.php') ? `<?php\n${code}` : code)
  return Object.fromEntries(named.filter(Boolean).map(([, name, code]) => [name, whole(name, code)]))
}
