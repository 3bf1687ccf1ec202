import { render } from './markdown.php?native'

/** The page for `/?text=...`. */
export async function page(url: URL): Promise<string> {
  const { html, words } = await render(url.searchParams.get('text') ?? '# Hello\n\nAdd `?text=` and some *Markdown*.')
  return `<!doctype html><meta charset="utf-8"><title>${words} words</title>${html}`
}
