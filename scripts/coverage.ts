// Writes docs/coverage.md: which of PHP 8.5's functions and classes the runtime declares, by extension.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot, runtimeDirectory } from '../src/paths.ts'
import { loadBuiltinIndex } from '../src/program/builtin-index.ts'

type Kind = 'function' | 'class'
const kinds: readonly Kind[] = ['function', 'class']

const phpNames: Record<string, Record<Kind, string>> = JSON.parse(
  readFileSync(join(runtimeDirectory, 'php-names.json'), 'utf8'),
)
const declared = new Set(
  loadBuiltinIndex().flatMap(({ entries }) => entries.map(([kind, name]) => `${kind} ${name.toLowerCase()}`)),
)

const extensions = Object.entries(phpNames).map(([name, names]) => ({
  name,
  groups: kinds.map((kind) => {
    const all = names[kind].split(' ').filter(Boolean).sort()
    const has = (item: string): boolean => declared.has(`${kind} ${item.toLowerCase()}`)
    return { present: all.filter(has), missing: all.filter((item) => !has(item)) }
  }),
}))
const supported = extensions.filter(({ groups }) => groups.some(({ present }) => present.length > 0))
const absent = extensions.filter((extension) => !supported.includes(extension))

function paragraph(lead: string, names: readonly string[]): string[] {
  const text = `${lead} ${names.map((name) => `\`${name}\``).join(', ')}.`
  return names.length === 0 ? [] : [text.replace(/(.{1,120})(?: |$)/g, '$1\n')]
}

const rows = supported.map(({ name, groups }) => {
  const counts = groups.map(({ present, missing }) => `${present.length} of ${present.length + missing.length}`)
  return `| [${name}](#${name}) | ${counts.join(' | ')} |`
})
const sections = supported.flatMap(({ name, groups }) => [
  `## ${name}\n`,
  ...paragraph(
    '**Missing:**',
    groups.flatMap(({ missing }) => missing),
  ),
  ...paragraph(
    'Present:',
    groups.flatMap(({ present }) => present),
  ),
])
const page = [
  '# Library coverage\n',
  "Which of PHP 8.5's functions and classes exist here. `npm run coverage` writes this page from the runtime's declarations.",
  'Using a missing one in your own code is a build error, and an option that is lacking throws and says so.\n',
  '| Extension | Functions | Classes |',
  '|---|---|---|',
  ...rows,
  '',
  ...paragraph(
    'These extensions are absent:',
    absent.map(({ name }) => name),
  ),
  ...sections,
]
writeFileSync(join(packageRoot, 'docs/coverage.md'), page.join('\n'))
