// Damages a text in the ways that slips of the hand and broken tools do.
import type { Random } from './random.ts'

const piece = /\$?\w+|\s+|[-+*?:<>=!.|&]{2,3}|./gs

/** Byte strings in and out. `samples` also supply the pieces that are put in. */
export function mutate(random: Random, samples: readonly string[]): string {
  const piecesOfSample = (): string[] => random.pick(samples).match(piece) ?? ['']
  const [pieces, donor] = [piecesOfSample(), piecesOfSample()]
  for (let count = random.pick([1, 1, 1, 2, 4]); count > 0; count--) {
    const [at, from] = [random.between(0, pieces.length), random.between(0, donor.length - 1)]
    const [removed, inserted] = random.choose<[number, string[]]>([
      [4, () => [1, []]],
      [2, () => [random.between(2, 12), []]],
      [6, () => [1, [donor[from]]]],
      [4, () => [0, donor.slice(from, from + random.between(1, 8))]],
      [2, () => [0, pieces.slice(at, at + random.between(1, 12))]],
      [1, () => [0, [donor[from].repeat(random.pick([3, 20_000]))]]],
      [1, () => [random.between(0, 1), [String.fromCharCode(random.between(0, 255))]]],
      [1, () => [1, [random.word('-1 0 4294967296 99999999999999999999 null [] {} ""')]]],
      [1, () => [pieces.length, []]],
    ])
    pieces.splice(at, removed, ...inserted)
  }
  return pieces.join('')
}
