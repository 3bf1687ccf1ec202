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
  const withPlugin = (options: InputOptions = {}) => Object.assign(options, { plugins: [options.plugins, plugin] })
  config.inputOptions =
    typeof given === 'function' ? (options, ...rest) => given(withPlugin(options), ...rest) : withPlugin({ ...given })
}
