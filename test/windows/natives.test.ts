// Needs no compiler: it finds a builtin that would fail to build for Windows before a user does.
import { expect, test } from 'vitest'
import { runtimeDirectory } from '../../src/paths.ts'
import { nameKinds, sharedBuiltins } from '../../src/program/builtins.ts'
import { findAttribute } from '../../src/program/program.ts'
import { literalText } from '../../src/program/syntax-queries.ts'
import { Cache } from '../../src/toolchain/cache.ts'
import { librariesIncludedBy } from '../../src/toolchain/manifests.ts'
import { compilerDigest, loadRuntimeIndex } from '../../src/toolchain/runtime-index.ts'

const posixHeader =
  /^(?:sys|net|netinet|arpa)\/(?!types\.h)|^(?:dlfcn|glob|grp|ifaddrs|pthread|pwd|sched|signal|spawn|termios)\.h$/

test('each native function that a program for Windows can reach has C that needs no header beyond ours', () => {
  const builtins = sharedBuiltins('windows')
  const visible = nameKinds.flatMap((kind) => builtins.visibleNames(kind).map((name) => builtins.find(kind, name)))
  const symbols = builtins
    .closure([...visible, ...builtins.optionalClasses()])
    .flatMap(({ functions }) => functions)
    .flatMap(({ node }) => {
      const native = findAttribute(node.attributes, 'Native')
      return native && !node.name.includes('\\') ? (literalText(native.args[0]?.value) ?? `php_${node.name}`) : []
    })
  expect(symbols).toContain('php___start_process')

  const cache = new Cache()
  const { files, declared } = loadRuntimeIndex(cache, runtimeDirectory, compilerDigest(cache), 'windows')
  const builds = ({ sources, systemIncludes }) =>
    systemIncludes.every(
      (header) =>
        !posixHeader.test(header) ||
        sources.includes(`c/os/windows/include/${header}`) ||
        librariesIncludedBy([header]).length > 0,
    )
  const defined = new Set([...declared, ...files.filter(builds).flatMap(({ defines }) => defines)])
  expect(symbols.filter((symbol) => !defined.has(symbol))).toEqual([])
})
