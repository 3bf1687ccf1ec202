// webpack and Rspack want a loader to be a file. This one hands over to the plugin that named it.
import type { LoaderContext } from 'webpack'

export interface LoaderOptions {
  load(context: LoaderContext<LoaderOptions>): Promise<string>
}

export default function phpNativeLoader(this: LoaderContext<LoaderOptions>): Promise<string> {
  return (this.query as LoaderOptions).load(this)
}
