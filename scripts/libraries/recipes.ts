// How each library is built: with its own build system, trimmed to what PHP's extensions use.
//
// Threads are off everywhere. Programs have none, and the sizes of their locks differ among C libraries.
import type { Command } from '../../src/toolchain/run.ts'
import type { Target } from '../../src/toolchain/targets.ts'
import type { ReleaseName } from './releases.ts'

export interface Site {
  readonly target: Target
  /** Where libraries are installed, and where they find those built before them. */
  readonly prefix: string
}

export interface Recipe {
  /** The `module` of its manifest. */
  readonly module: string
  /** In the release. */
  readonly licenceFiles: readonly string[]
  /** The modules that it stands on, in link order. */
  readonly uses?: readonly string[]
  /** Run in the unpacked release, with CC, AR, RANLIB, CFLAGS and the number of jobs in the environment. */
  steps(site: Site): Command[]
}

const words = (text: string): string[] => text.trim().split(/\s+/)
const switched = (state: 'ON' | 'OFF', prefix: string, names: string): string[] =>
  words(names).map((name) => `-D${prefix}${name}=${state}`)
const isApple = ({ format }: Target): boolean => format === 'macho'
const isWasm = ({ format }: Target): boolean => format === 'wasm'
const isWindows = ({ format }: Target): boolean => format === 'coff'

function cmake({ target, prefix }: Site, ...options: string[]): Command[] {
  const settings = {
    CMAKE_SYSTEM_NAME: isApple(target) ? 'Darwin' : isWindows(target) ? 'Windows' : 'Linux',
    CMAKE_SYSTEM_PROCESSOR: target.architecture,
    CMAKE_INSTALL_PREFIX: prefix,
    CMAKE_INSTALL_LIBDIR: 'lib',
    CMAKE_FIND_ROOT_PATH: prefix,
    CMAKE_FIND_ROOT_PATH_MODE_INCLUDE: 'ONLY',
    CMAKE_FIND_ROOT_PATH_MODE_LIBRARY: 'ONLY',
    CMAKE_FIND_ROOT_PATH_MODE_PACKAGE: 'ONLY',
    CMAKE_LINK_DEPENDS_USE_LINKER: 'OFF',
    CMAKE_BUILD_TYPE: 'None',
    BUILD_SHARED_LIBS: 'OFF',
  }
  return [
    ['cmake', '-B', 'built', ...Object.entries(settings).map(([name, value]) => `-D${name}=${value}`), ...options],
    ['make', '-C', 'built', 'install'],
  ]
}

function configure({ target, prefix }: Site, options: string): Command {
  const system = isWindows(target) ? 'w64-mingw32' : isWasm(target) ? 'wasi' : 'apple-darwin'
  const host = target.gnuTriple ?? `${target.architecture}-${system}`
  const always = '--disable-shared --enable-static --disable-dependency-tracking'
  return ['./configure', `--host=${host}`, `--prefix=${prefix}`, ...words(`${always} ${options}`)]
}

function openSslPlatform(target: Target): string {
  if (isWindows(target)) return 'mingw64'
  return isApple(target) ? `darwin64-${target.architecture.replace('aarch64', 'arm64')}-cc` : target.name
}

const openSslLeftOut = `shared module dso engine legacy apps docs tests threads async autoload-config ui-console
  comp quic dtls srp srtp psk sctp ssl-trace nextprotoneg ct ts cmp http ocsp rfc3779 multiblock filenames
  ec2m sm2 slh-dsa bf cast idea mdc2 md4 rc2 rc4 seed whirlpool gost padlockeng`

const curlLeftOut = `DICT GOPHER IMAP IPFS LDAP LDAPS MQTT POP3 RTSP SMB TELNET TFTP KERBEROS_AUTH NEGOTIATE_AUTH SRP
  OPENSSL_AUTO_LOAD_CONFIG`

const sqliteOptions = words(`THREADSAFE=0 OMIT_LOAD_EXTENSION ENABLE_COLUMN_METADATA ENABLE_MATH_FUNCTIONS
  ENABLE_FTS4 ENABLE_FTS5 ENABLE_RTREE`).map((name) => `-DSQLITE_${name}`)

/** The extensions of the others are absent on that system. */
export function librariesFor({ system, format }: Target): ReleaseName[] {
  if (system === 'wasi') return ['tzdata', 'zlib', 'pcre2', 'libxml2']
  const all = Object.keys(recipes) as ReleaseName[]
  // Elsewhere crypt() is musl's, or the system has an archive of it.
  if (format === 'macho') return all
  return all.filter((name) => name !== 'libxcrypt' && (system !== 'windows' || name !== 'gmp'))
}

/** Each after those that it uses. */
export const recipes: Readonly<Record<ReleaseName, Recipe>> = {
  tzdata: {
    module: 'tzdata',
    licenceFiles: ['LICENSE'],
    steps: ({ prefix }) => [
      ['make', 'tzdata.zi', 'PACKRATDATA=backzone', 'PACKRATLIST=zone.tab', 'VERSION_DEPS='],
      ['zic', '-b', 'fat', '-d', `${prefix}/zoneinfo`, 'tzdata.zi'],
      ['cp', 'tzdata.zi', 'zone.tab', `${prefix}/zoneinfo`],
    ],
  },
  zlib: {
    module: 'zlib',
    licenceFiles: ['LICENSE'],
    steps: ({ prefix }) => [
      // Told no system, it would take Apple's libtool for `ar` on a Mac.
      ['./configure', '--static', '--uname=linux', `--prefix=${prefix}`],
      ['make', 'install'],
    ],
  },
  pcre2: {
    module: 'libpcre2-8',
    licenceFiles: ['LICENCE.md', 'sljit-licence'],
    steps: (site) => [
      configure(
        site,
        isWasm(site.target) ? '--disable-pcre2grep-callout' : '--enable-jit CPPFLAGS=-DSLJIT_SINGLE_THREADED=1',
      ),
      ['make', 'src/pcre2_chartables.c'],
      ['make', 'install-libLTLIBRARIES', 'install-nodist_includeHEADERS', 'lib_LTLIBRARIES=libpcre2-8.la'],
      // The JIT compiler's licence is only in its sources.
      ['sh', '-c', 'sed "/\\*\\//q" deps/sljit/sljit_src/sljitLir.h > sljit-licence'],
    ],
  },
  openssl: {
    module: 'openssl',
    licenceFiles: ['LICENSE.txt'],
    steps: ({ target, prefix }) => [
      // Its inner loops are assembly, so compiling the rest for size costs little time.
      [
        ...['perl', 'Configure', openSslPlatform(target), '--prefix=/', '--libdir=lib', '--openssldir=/etc/ssl', '-Os'],
        ...words(openSslLeftOut).map((name) => `no-${name}`),
      ],
      ['make', 'install_dev', `DESTDIR=${prefix}`],
    ],
  },
  libxml2: {
    module: 'libxml-2.0',
    licenceFiles: ['Copyright'],
    steps: (site) => {
      const leftOut = words(`python threads modules debug catalog ${isWindows(site.target) ? 'iconv' : ''}`)
      const options = `--disable-maintainer-mode ${leftOut.map((name) => `--without-${name}`).join(' ')}`
      // WASI has no dup(), which only reading and writing by descriptor needs. The runtime does neither.
      const withoutDup = [
        ['sh', '-c', 'echo "#define dup(descriptor) (-1)" > wasi.h'],
        configure(site, `${options} CPPFLAGS=-includewasi.h`),
      ]
      return [
        ...(isWasm(site.target) ? withoutDup : [configure(site, options)]),
        ['make', 'install-libLTLIBRARIES'],
        ['make', '-C', 'include', 'install'],
      ]
    },
  },
  curl: {
    module: 'libcurl',
    licenceFiles: ['COPYING'],
    uses: ['openssl', 'zlib'],
    steps: (site) =>
      cmake(
        site,
        ...switched('ON', 'CURL_DISABLE_', curlLeftOut),
        ...switched('OFF', 'BUILD_', 'CURL_EXE EXAMPLES TESTING LIBCURL_DOCS MISC_DOCS'),
        ...switched('OFF', 'CURL_', 'USE_LIBPSL USE_LIBSSH2 USE_PKGCONFIG BROTLI ZSTD'),
        ...switched('OFF', '', 'USE_LIBIDN2 USE_NGHTTP2 ENABLE_THREADED_RESOLVER ENABLE_CURL_MANUAL PICKY_COMPILER'),
        // glibc has the first only as a macro.
        ...switched('OFF', 'HAVE_', 'SIGSETJMP GETHOSTBYNAME_R BASENAME FNMATCH'),
        // The runtime names the trust store of the machine that runs the program.
        ...['-DCURL_USE_OPENSSL=ON', '-DCURL_CA_BUNDLE=none', '-DCURL_CA_PATH=none'],
      ),
  },
  sqlite: {
    module: 'sqlite3',
    licenceFiles: ['LICENSE.md'],
    steps: (site) => [
      [
        ...configure(site, '--disable-tcl --disable-readline --disable-threadsafe BUILD_CC=cc'),
        // It tells the system by this.
        ...(isWindows(site.target) ? ['config_TARGET_EXEEXT=.exe'] : []),
      ],
      // Its helper programs are for this machine, and so have no `.exe`.
      [
        'make',
        'lib_install',
        'sqlite3.h',
        ...(isWindows(site.target) ? ['BEXE='] : []),
        `OPT_FEATURE_FLAGS=${sqliteOptions.join(' ')}`,
      ],
      ['cp', 'sqlite3.h', `${site.prefix}/include`],
    ],
  },
  libsodium: {
    module: 'libsodium',
    licenceFiles: ['LICENSE'],
    steps: (site) => [
      ['autoreconf', '--install'],
      configure(site, '--without-pthreads --disable-ssp --disable-pie'),
      ['make', '-C', 'src', 'install'],
    ],
  },
  gmp: {
    module: 'gmp',
    licenceFiles: ['COPYING.LESSERv3', 'COPYINGv3'],
    steps: (site) => [
      // The manual is not in this archive, and configure asks for its makefile.
      ['mkdir', '-p', 'doc'],
      ['sh', '-c', 'echo "all install:" > doc/Makefile.in'],
      configure(site, `CC_FOR_BUILD=cc --with-pic ${site.target.name === 'linux-x86_64' ? '--enable-fat' : ''}`),
      ['make', 'install'],
    ],
  },
  libxcrypt: {
    module: 'libxcrypt',
    licenceFiles: ['LICENSING', 'COPYING.LIB'],
    steps: (site) => {
      const hashes = 'descrypt,bsdicrypt,md5crypt,bcrypt,bcrypt_a,bcrypt_x,bcrypt_y,sha256crypt,sha512crypt'
      return [
        ['autoreconf', '--install'],
        configure(
          site,
          `--enable-hashes=${hashes} --disable-obsolete-api --disable-xcrypt-compat-files --disable-werror`,
        ),
        ['make', 'install-libLTLIBRARIES', 'install-nodist_includeHEADERS'],
      ]
    },
  },
  libzip: {
    module: 'libzip',
    licenceFiles: ['LICENSE'],
    uses: ['openssl', 'zlib'],
    steps: (site) =>
      cmake(
        site,
        ...switched('OFF', 'ENABLE_', 'COMMONCRYPTO GNUTLS MBEDTLS BZIP2 LZMA ZSTD'),
        ...switched('OFF', 'BUILD_', 'TOOLS REGRESS OSSFUZZ EXAMPLES DOC'),
      ),
  },
}
