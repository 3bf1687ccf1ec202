// Fetches and compiles a browser build's module, once and when it is first needed.

async function compileFrom(url: string): Promise<WebAssembly.Module> {
  const headers = { 'Content-Type': 'application/wasm' }
  try {
    const response = await fetch(url)
    if (!response.ok) throw new Error(`the server answered ${response.status}`)
    // Streaming needs that type, which not every server sends. The engine caches code only for the original response.
    const isTyped = response.headers.get('Content-Type') === headers['Content-Type']
    return await WebAssembly.compileStreaming(isTyped ? response : new Response(response.body, { headers }))
  } catch (cause) {
    throw new Error(`Cannot load the PHP module from ${url.slice(0, 200)}: ${(cause as Error).message}`, { cause })
  }
}

export class ModuleSource {
  /** Set once it is loaded. */
  module: WebAssembly.Module | undefined
  readonly #url: string
  #loading: Promise<WebAssembly.Module> | undefined

  constructor(url: string) {
    this.#url = url
  }

  /** After a failure, it tries again. */
  async load(): Promise<WebAssembly.Module> {
    if (this.module) return this.module
    this.#loading ??= compileFrom(this.#url).finally(() => (this.#loading = undefined))
    return (this.module = await this.#loading)
  }
}
