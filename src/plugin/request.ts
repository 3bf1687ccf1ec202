// The two kinds of import that the plugin answers: `FILE.php?native`, and `FILE?native-prebuilt=ENTRY`, which the
// plugin itself writes for an executable that an earlier build made.

export const nativeQuery = /^\?(native|native-prebuilt=[\w-]+)$/
export const nativeRequest = /(\.php\?native|\?native-prebuilt=[\w-]+)$/

export const prebuiltRequest = (file: string, entryName: string): string =>
  `${file}?native-prebuilt=${Buffer.from(entryName).toString('base64url')}`

export function parseRequest(id: string): { file: string; query: string; prebuiltEntryName?: string } {
  const match = /\?native(?:-prebuilt=([\w-]+))?$/.exec(id)
  if (!match) return { file: id, query: '' }
  const prebuiltEntryName = match[1] && Buffer.from(match[1], 'base64url').toString()
  return { file: id.slice(0, match.index), query: match[0], prebuiltEntryName }
}
