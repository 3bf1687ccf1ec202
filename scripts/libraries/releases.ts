// The releases that the libraries package is built from. Those that Debian repacks, without some documentation or
// test files, come from its archive.

export interface Release {
  readonly version: string
  readonly url: string
  readonly sha256: string
}

const debian = 'https://deb.debian.org/debian/pool/main'

export const releases = {
  tzdata: {
    version: '2026f',
    url: 'https://data.iana.org/time-zones/releases/tzdata2026f.tar.gz',
    sha256: '01b4a91cec5167ed48c11e8ab78f2048cead78ce94b0cafcad0ae8c5a3044d3d',
  },
  zlib: {
    version: '1.3.1',
    url: `${debian}/z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz`,
    sha256: '60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb',
  },
  pcre2: {
    version: '10.46',
    url: 'https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.46/pcre2-10.46.tar.gz',
    sha256: '8d28d7f2c3b970c3a4bf3776bcbb5adfc923183ce74bc8df1ebaad8c1985bd07',
  },
  openssl: {
    version: '3.5.9',
    url: 'https://github.com/openssl/openssl/releases/download/openssl-3.5.9/openssl-3.5.9.tar.gz',
    sha256: '603f5602e2eef00d77fbd429d34dcd5822bb301757a1bc9cdb24c670f1eb859a',
  },
  libxml2: {
    version: '2.15.4',
    url: `${debian}/libx/libxml2/libxml2_2.15.4+dfsg.orig.tar.xz`,
    sha256: '5868d20db42ee21e4881bc53050c7fa226286a277cb3d0543f76b81f7571e934',
  },
  curl: {
    version: '8.14.1',
    url: 'https://curl.se/download/curl-8.14.1.tar.gz',
    sha256: '6766ada7101d292b42b8b15681120acd68effa4a9660935853cf6d61f0d984d4',
  },
  sqlite: {
    version: '3.46.1',
    url: `${debian}/s/sqlite3/sqlite3_3.46.1.orig.tar.xz`,
    sha256: 'd0cdd2ece271b29e7ce18095745d892517ee26d0f270065b3a25c2e9eb11639c',
  },
  libsodium: {
    version: '1.0.18',
    url: 'https://github.com/jedisct1/libsodium/archive/1.0.18.tar.gz',
    sha256: 'd59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4',
  },
  gmp: {
    version: '6.3.0',
    url: `${debian}/g/gmp/gmp_6.3.0+dfsg.orig.tar.xz`,
    sha256: 'bd2966e6d277f79328e894a5a9f3ba3fbf2ed2be81def5f48623e30c23fb1572',
  },
  libzip: {
    version: '1.11.3',
    url: 'https://libzip.org/download/libzip-1.11.3.tar.xz',
    sha256: '9509d878ba788271c8b5abca9cfde1720f075335686237b7e9a9e7210fe67c1b',
  },
  libxcrypt: {
    version: '4.4.38',
    url: `${debian}/libx/libxcrypt/libxcrypt_4.4.38.orig.tar.xz`,
    sha256: '6a275a356622c64ba9f693892215dbb399c003a7a4afeed9c4c74070eaab20f4',
  },
} as const satisfies Record<string, Release>

export type ReleaseName = keyof typeof releases
