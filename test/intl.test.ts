// Where PHP has an answer that intl's tables lack, the program stops and says so.
import { expect, test } from 'vitest'
import { runNative } from './helpers/index.ts'

test('what intl lacks throws, and the extension does not claim to be whole', async () => {
  const output = await runNative(`<?php
    $attempts = [
      fn () => Transliterator::create('Latin-Cyrillic'),
      fn () => Transliterator::create('[:Emoji:] Remove'),
      fn () => transliterator_transliterate('Any-Latin', 'ไทย'),
      fn () => grapheme_stripos('İ', 'i', 0, 'tr'),
    ];
    foreach ($attempts as $attempt) {
      try { $attempt(); } catch (Error $error) { echo $error->getMessage(), "\\n"; }
    }
    var_dump(extension_loaded('intl'), class_exists('Collator'), class_exists('Transliterator', false));`)
  expect(output.split('\n')).toEqual([
    'The transliterator "Latin-Cyrillic" is not supported by php-native',
    'Transliteration rules with the property "Emoji" are not supported by php-native, near "[:Emoji:] Remove"',
    'transliterator_transliterate(): Transliterating Thai is not supported by php-native',
    'grapheme_stripos(): The collation of locale "tr" is not supported by php-native',
    'bool(false)',
    'bool(false)',
    'bool(true)',
    '',
  ])
})
