// `php-native doctor`: what this machine has, what each target lacks, and how to get it.
import packageInfo from '../../package.json' with { type: 'json' }
import { targetNames, UsageError } from '../options.ts'
import { Cache } from '../toolchain/cache.ts'
import { survey } from '../toolchain/survey.ts'
import { resolveTarget } from '../toolchain/targets.ts'
import type { Invocation } from './arguments.ts'

/** Fails if nothing can be built for the `--target`, which by default is this machine. */
export async function doctor({ operands, options }: Invocation): Promise<number> {
  if (operands.length > 0) throw new UsageError('"doctor" takes no file. Name a machine with --target.')
  const cache = new Cache()
  const wanted = resolveTarget(options.target)
  const others = options.target ? [] : targetNames.filter((name) => name !== wanted.name).map(resolveTarget)
  console.log(`php-native ${packageInfo.version}, with Node ${process.versions.node}\nCache: ${cache.folder}`)
  let status = 0
  for (const target of [wanted, ...others]) {
    const { findings, remedies, canBuild } = await survey(target, options, cache)
    console.log(`\n${target.name}${target.isHost ? ' (this machine)' : ''}`)
    for (const { title, found } of findings) console.log(`  ${title.padEnd(20)}${found ?? 'MISSING'}`)
    for (const remedy of remedies) console.log(remedy.replace(/^/gm, '  '))
    if (target === wanted && !canBuild) status = 2
  }
  return status
}
