import { execFileSync } from 'node:child_process'
import formEncode from './form-encode.php?native'

// A PHP back end signs its query strings, so they have to be spelt exactly as PHP spells them.
const fields = { title: process.argv[2] ?? 'Hello', tags: ['a b', 'c~d'], page: { size: 20, draft: false } }
console.log(execFileSync(formEncode, { input: JSON.stringify(fields), encoding: 'utf8' }))
