import { createHash } from 'node:crypto'

/** Of a byte string, in so many hexadecimal digits. */
export const digest = (text: string, length = 40): string =>
  createHash('sha1').update(text, 'latin1').digest('hex').slice(0, length)
