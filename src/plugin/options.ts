// The plugin's options: the compiler's, less those about a terminal or an output file, plus its own.
import { isAbsolute, normalize } from 'node:path'
import {
  checkOptions,
  type OptionSpec,
  optionSchema,
  type TargetName,
  UsageError,
  type UserOptions,
} from '../options.ts'

export const pluginName = 'unplugin-php-native'

export type Platform = 'node' | 'browser'

const commandLineOnly = ['emit', 'after', 'sourceMap', 'licenses', 'diagnostics'] as const

export interface PluginOptions extends Omit<UserOptions, (typeof commandLineOnly)[number]> {
  /** `node` imports the executable's path, `browser` its URL. Default: what the bundler builds for. */
  readonly platform?: Platform
  /** The PHP entries that a browser build may call. They become WebAssembly, which anyone can download. */
  readonly browser?: readonly string[]
  /** Executables that no JavaScript imports, by output name: `{ tool: 'src/tool.php' }`. */
  readonly entries?: Readonly<Record<string, string>>
  /** Emit an executable for each of these machines; the bundle runs the one that fits, or else that for `wasm32`. */
  readonly targets?: readonly TargetName[]
  /** Carry the executable inside the JavaScript, and not as a file. Default: as well, where a framework may lose it. */
  readonly inline?: boolean
  /** Keep TypeScript declarations beside each entry that exports functions. Default: true. */
  readonly types?: boolean
}

const pluginSchema: Readonly<Record<string, OptionSpec>> = {
  ...optionSchema,
  platform: { kind: 'choice', choices: ['node', 'browser'], help: 'Whether an import is a path or a URL' },
  browser: { kind: 'list', placeholder: 'file', help: 'The entries that a browser build may call' },
  targets: { kind: 'list', placeholder: 'target', help: 'The machines that the bundle may run on' },
  inline: { kind: 'flag', help: 'Carry the executable inside the JavaScript' },
  types: { kind: 'flag', help: 'Write TypeScript declarations' },
  entries: { kind: 'map', placeholder: 'output names and PHP files', help: 'Executables that nothing imports' },
}

/** For a development server that the bundler does not tell from a watching build. */
export const withoutTargets = ({ target, targets, ...options }: PluginOptions): PluginOptions => options

export function refuseEntries(options: PluginOptions | undefined, tool: string): void {
  if (options?.entries)
    throw new UsageError(`Option "entries" has no place in ${tool}'s output. Use "php-native build".`)
}

export function checkPluginOptions(options: PluginOptions): void {
  checkOptions(options, pluginSchema)
  const misplaced = commandLineOnly.find((name) => (options as UserOptions)[name] !== undefined)
  if (misplaced)
    throw new UsageError(`Option "${misplaced}" is for the command line and compile(), not for the plugin.`)
  for (const target of options.targets ?? []) checkOptions({ target }, optionSchema)
  if (options.targets?.length && options.target) {
    throw new UsageError('Option "targets" cannot be combined with "target".')
  }
  for (const name of Object.keys(options.entries ?? {})) {
    if (isAbsolute(name) || normalize(name) !== name || /^\.\.?(\/|$)|\/$/.test(name)) {
      throw new UsageError(
        `The entry name "${name}" must be a file's path inside the output folder, such as "bin/tool".`,
      )
    }
  }
}
