// The little of Bun's interface that is used here. Its own declarations would replace Node's across the project.

export interface BunPlugin {
  readonly name: string
  setup(build: object): void
}

interface Filter {
  readonly filter: RegExp
  readonly namespace?: string
}

type Loaded = { contents: string | Uint8Array; loader: string } | undefined

export interface BunBuild {
  /** Only the bundler has it. */
  readonly config?: { readonly target?: string; readonly outdir?: string; readonly compile?: unknown }
  onResolve(
    filter: Filter,
    resolve: (request: { path: string; importer: string }) => { path: string; namespace?: string },
  ): void
  onLoad(filter: Filter, load: (module: { path: string }) => Loaded | Promise<Loaded>): void
}

export interface BunGlobal {
  plugin(plugin: BunPlugin): void
  resolveSync(request: string, folder: string): string
}
