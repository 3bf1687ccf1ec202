// Builds the libraries that come with the product, and packs them as one npm package for a target.
import { availableParallelism } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { checkOptions, type OptionSpec, optionSchema, type TargetName, UsageError } from '../../src/options.ts'
import { packageRoot } from '../../src/paths.ts'
import { ToolchainError } from '../../src/toolchain/errors.ts'
import { resolveTarget } from '../../src/toolchain/targets.ts'
import { pack } from './pack.ts'
import { librariesFor, recipes } from './recipes.ts'
import type { Release, ReleaseName } from './releases.ts'
import { downloadArchive, findArchive } from './sources.ts'
import { requireZig, Workshop } from './workshop.ts'

const all = Object.keys(recipes) as ReleaseName[]

const usage = `Usage: npm run libraries -- [options] [NAME...]
  NAME              of ${all.join(', ')} (default: all)
  --target TARGET   the machine to build for (default: this one)
  --sources FOLDER  take the releases' archives from there, and download nothing
  --out FOLDER      where to build and leave the package (default: libraries/TARGET)
  --jobs N          compilers to run at once (default: one for each processor)`

async function main(): Promise<void> {
  const text = { type: 'string' } as const
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { target: text, sources: text, out: text, jobs: text },
  })
  const schema: Record<string, OptionSpec> = {
    target: optionSchema.target,
    name: { kind: 'choice', choices: all, help: '' },
  }
  for (const name of [undefined, ...positionals]) checkOptions({ target: values.target, name }, schema)
  const absolute = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path)
  const target = resolveTarget(values.target as TargetName | undefined)
  const out = values.out ? absolute(values.out) : join(packageRoot, 'libraries', target.name)
  const archiveOf = (release: Release): string | Promise<string> =>
    values.sources ? findArchive(release, absolute(values.sources)) : downloadArchive(release, join(out, 'downloads'))

  const isUsed = (name: ReleaseName): boolean =>
    positionals.some((user) => user === name || recipes[user as ReleaseName].uses?.includes(recipes[name].module))
  const names = positionals.length > 0 ? all.filter(isUsed) : librariesFor(target)
  requireZig()
  const workshop = new Workshop(target, join(out, 'work'), Number(values.jobs) || availableParallelism())
  for (const name of names) await workshop.build(name, archiveOf)
  console.log(await pack(workshop, names, join(out, 'package')))
}

await main().catch((error: unknown) => {
  const isMisuse = error instanceof UsageError || (error instanceof TypeError && 'code' in error)
  if (!isMisuse && !(error instanceof ToolchainError)) throw error
  console.error(isMisuse ? `${error.message}\n${usage}` : error.message)
  process.exitCode = isMisuse ? 2 : 1
})
