// Seeded choices. A seed always gives the same program, so it is all that a report needs.
import { uniformInt } from 'pure-rand/distribution/uniformInt'
import { mersenne } from 'pure-rand/generator/mersenne'

/** A weight, and what to make if it is chosen. */
export type Weighted<Result> = readonly (readonly [number, () => Result])[]

export class Random {
  readonly #generator: ReturnType<typeof mersenne>

  constructor(seed: number) {
    this.#generator = mersenne(seed)
  }

  between(min: number, max: number): number {
    return uniformInt(this.#generator, min, max)
  }

  percent(chance: number): boolean {
    return this.between(0, 99) < chance
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]
  }

  /** One of the words of a text. */
  word(words: string): string {
    return this.pick(words.split(' '))
  }

  several<Item>(min: number, max: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.between(min, max) }, (_, index) => make(index))
  }

  choose<Result>(choices: Weighted<Result>): Result {
    let rest = this.between(
      1,
      choices.reduce((sum, [weight]) => sum + weight, 0),
    )
    return choices.find(([weight]) => (rest -= weight) <= 0)![1]()
  }
}
