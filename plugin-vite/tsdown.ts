// tsdown bundles the declarations of a CommonJS output in a pass of its own, without the user's plugins. Only
// `inputOptions` reaches that pass.

interface InputOptions {
  plugins?: unknown
}

export interface TsdownConfig {
  inputOptions?: InputOptions | ((options: InputOptions, ...rest: unknown[]) => unknown)
}

export function addToEveryPass(config: TsdownConfig, plugin: object): void {
  const given = config.inputOptions
  const withPlugin = (options: InputOptions) => Object.assign(options, { plugins: [options.plugins, plugin] })
  // An object is left to tsdown, which merges it differently by version: in some, `plugins` replaces all of its own.
  if (typeof given === 'object') return
  config.inputOptions = (options, ...rest) => (given ? given(withPlugin(options), ...rest) : withPlugin(options))
}
