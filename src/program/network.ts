// Decides whether a program gets the http:// and https:// wrappers, and TLS on its sockets.
//
// Any path might be a URL, but OpenSSL is ten times the size of a small program. So they are linked where the source
// shows that it expects URLs. If one arrives in another program, that stops and names the option.

import type { Call } from '../syntax/ast.ts'
import { remember } from './collections.ts'
import type { Discovery } from './discovery.ts'
import type { ProgramFile } from './program.ts'
import { hole, textOf } from './symbolic-values.ts'
import { type Use, usageOf } from './usage.ts'

/** The builtins after which PHP fills `$http_response_header`. */
export const urlOpeners: ReadonlySet<string> = new Set(
  `file_get_contents file_put_contents file fopen readfile copy get_headers md5_file sha1_file hash_file getimagesize
  parse_ini_file get_meta_tags gzopen gzfile simplexml_load_file`.split(/\s+/),
)

export const responseHeaderVariable = 'http_response_header'

const openingMethods = ['load', 'loadhtmlfile', 'open', 'fromuri', 'createfromfile', 'openfile']
const openingClasses = /\b(?:SplFileObject|SimpleXMLElement)\s*\(/i
const socketOpeners = /\b(?:stream_socket_(?:client|server)|p?fsockopen)\s*\(\s*(?!['"](?:tcp|udp|unix|udg):\/\/)/i
/** A string that starts with the scheme, or a pattern for one, such as '#^https?://#'. */
const urlText = /['"][^\w\s'"]{0,3}https?\??:\\?\//i
const httpOptions = /\bstream_context_\w+\s*\([^;]{0,200}['"]http['"]/

interface Signs {
  readonly namesUrl: boolean
  readonly usesResponses: boolean
  readonly mayEncryptSockets: boolean
}

const signs = new WeakMap<ProgramFile, Signs>()

function signsOf(file: ProgramFile): Signs {
  const { text } = file.source
  return remember(signs, file, () => ({
    namesUrl: urlText.test(text),
    usesResponses: /\$http_response_header|http_get_last_response_headers/.test(text) || httpOptions.test(text),
    mayEncryptSockets: socketOpeners.test(text),
  }))
}

function mayOpenUrl(discovery: Discovery, file: ProgramFile): boolean {
  const { reads, references, calledMethods } = usageOf(file)
  const mayBeUrl = ({ node, place }: Use<Call>): boolean =>
    !node.args[0] ||
    discovery.evaluator
      .at({ node: node.args[0].value, place })
      .map(textOf)
      .some((text) => text.startsWith(hole) || /^http/i.test(text))
  // The paths that are worked out are those of `reads`. Any other call may be given anything.
  const known = new Set<unknown>(reads.map(({ node }) => node.callee))
  return (
    references.some(({ name }) => !known.has(name) && urlOpeners.has((name.fallback ?? name.resolved).toLowerCase())) ||
    (file.origin === 'own' &&
      (openingMethods.some((name) => calledMethods.has(name)) || openingClasses.test(file.source.text))) ||
    reads.some(mayBeUrl)
  )
}

/** The values of `keep` that the program's source calls for. */
export function expectedProtocols(discovery: Discovery): string[] {
  const { files } = discovery
  // A package names many URLs that it never opens, so only those beside a call count. Own code may pass one anywhere.
  const namesOwnUrl = files.some((file) => file.origin === 'own' && signsOf(file).namesUrl)
  const opensUrl = (file: ProgramFile): boolean =>
    signsOf(file).usesResponses || ((namesOwnUrl || signsOf(file).namesUrl) && mayOpenUrl(discovery, file))
  return [
    ...(files.some(opensUrl) ? ['https://'] : []),
    ...(files.some((file) => signsOf(file).mayEncryptSockets) ? ['tls://'] : []),
  ]
}
