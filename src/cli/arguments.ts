// Turns the words of a command line into a command and checked options. Flags and help come from the option schema.
import { parseArgs } from 'node:util'
import {
  type Mode,
  type OptionSpec,
  type Options,
  optionSchema,
  outputOption,
  resolveOptions,
  suggestion,
  UsageError,
} from '../options.ts'

interface CommandSpec {
  readonly usage: string
  readonly help: string
  readonly mode?: Mode
  /** The flags that this command has no use for. */
  readonly refuses: readonly string[]
}

const flagSchema: Readonly<Record<string, OptionSpec>> = {
  output: outputOption,
  run: { kind: 'flag', help: 'With watch: start the program again after each build' },
  ...optionSchema,
  help: { kind: 'flag', help: 'Show this text' },
  version: { kind: 'flag', help: 'Show the version' },
}
const shortFlags: Readonly<Record<string, string>> = { output: 'o', help: 'h', version: 'v' }

const writingFlags = ['run', 'output', 'emit', 'sourceMap', 'licenses']

const commands = {
  build: { usage: 'ENTRY [-o FILE]', help: 'Compile to an executable', mode: 'release', refuses: ['run'] },
  run: { usage: 'ENTRY [-- ARGS]', help: 'Compile and run', refuses: writingFlags },
  check: { usage: 'ENTRY', help: 'Report errors and warnings', refuses: writingFlags },
  watch: { usage: 'ENTRY [-o FILE] [--run [-- ARGS]]', help: 'Build again on every change', refuses: [] },
  types: { usage: '[ENTRY...]', help: 'Write TypeScript declarations for imports', refuses: writingFlags },
  doctor: {
    usage: '[--target NAME]',
    help: 'Report what each target lacks here',
    mode: 'release',
    refuses: writingFlags,
  },
  clean: { usage: '', help: 'Empty the cache', refuses: Object.keys(flagSchema) },
} satisfies Record<string, CommandSpec>

export type CommandName = keyof typeof commands

export interface Invocation {
  readonly command: CommandName
  /** The words that are not flags: the entry, then the program's arguments. */
  readonly operands: readonly string[]
  readonly output?: string
  readonly run: boolean
  readonly options: Options
}

const flagName = (option: string): string => option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
const optionsByFlag = new Map(Object.keys(flagSchema).map((option) => [flagName(option), option]))

export function helpText(): string {
  const row = (left: string, right: string) => `  ${left.padEnd(42)}${right}\n`
  const commandRows = Object.entries(commands).map(([name, { usage, help }]) => row(`${name} ${usage}`, help))
  const flagRows = Object.entries(flagSchema).map(([option, spec]) => {
    const short = shortFlags[option] ? `-${shortFlags[option]}, ` : ''
    const flag = `${short}--${flagName(option)}`
    if (spec.kind === 'flag') return row(flag, spec.help)
    if (spec.kind !== 'choice') return row(`${flag} ${spec.placeholder.toUpperCase()}`, spec.help)
    const choices = spec.choices.join('|')
    return choices.length < 24
      ? row(`${flag} ${choices}`, spec.help)
      : row(`${flag} NAME`, spec.help) + row('', choices)
  })
  return `Usage: php-native COMMAND [options]\n\nCommands:\n${commandRows.join('')}\nOptions:\n${flagRows.join('')}`
}

/** A count of bytes, with an optional K, M or G as in php.ini. Anything else is left for the option check to name. */
function parseBytes(text: string): number | string {
  const match = /^(\d+)([kmg]?)$/i.exec(text)
  return match ? Number(match[1]) * 1024 ** (match[2] ? 'kmg'.indexOf(match[2].toLowerCase()) + 1 : 0) : text
}

function parseWords(words: readonly string[]) {
  const options = Object.fromEntries(
    Object.entries(flagSchema).map(([option, { kind }]) => [
      flagName(option),
      {
        type: kind === 'flag' ? ('boolean' as const) : ('string' as const),
        multiple: kind === 'list',
        ...(shortFlags[option] && { short: shortFlags[option] }),
      },
    ]),
  )
  const config = { args: [...words], options, allowPositionals: true }
  for (const token of parseArgs({ ...config, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option' || optionsByFlag.has(token.name)) continue
    const flags = [...optionsByFlag.keys()].map((flag) => `--${flag}`)
    const hint = suggestion(token.rawName, flags) || ' Arguments for the program go after "--".'
    throw new UsageError(`Unknown option "${token.rawName}".${hint}`)
  }
  try {
    return parseArgs(config)
  } catch (error) {
    throw new UsageError((error as Error).message)
  }
}

export function parseCommandLine(words: readonly string[]): Invocation | 'help' | 'version' {
  const { values, positionals } = parseWords(words)
  if (values.help || positionals[0] === 'help') return 'help'
  if (values.version) return 'version'
  const [command, ...operands] = positionals
  if (command === undefined) throw new UsageError(`A command is needed.\n\n${helpText()}`)
  if (!Object.hasOwn(commands, command)) {
    const hint = command.endsWith('.php') ? ` Try "php-native run ${command}".` : ''
    throw new UsageError(`Unknown command "${command}".${hint || suggestion(command, Object.keys(commands))}`)
  }
  const spec: CommandSpec = commands[command as CommandName]
  const given: Record<string, unknown> = {}
  for (const [flag, value] of Object.entries(values)) {
    const option = optionsByFlag.get(flag)!
    if (spec.refuses.includes(option)) throw new UsageError(`"${command}" does not take --${flag}.`)
    const { kind } = flagSchema[option]
    given[option] = kind === 'bytes' || kind === 'count' ? parseBytes(value as string) : value
  }
  const { output, run, ...options } = given
  return {
    command: command as CommandName,
    operands,
    output: output as string | undefined,
    run: run === true,
    options: resolveOptions(options, spec.mode ?? 'dev'),
  }
}
