// Shrinks a program that shows a difference. Each round tries many smaller programs in one build.
import { type Block, print } from './file.ts'

/** Every program that is one step smaller: without a statement, or with one of its blocks in its place. */
function* smaller(block: Block, isTop: boolean): Generator<Block> {
  for (const [index, statement] of block.entries()) {
    if (!isTop || index < block.length - 1) yield block.toSpliced(index, 1)
    for (const [position, part] of statement.entries()) {
      if (typeof part === 'string') continue
      if (!isTop && !/\b(?:break|continue) \d|\breturn\b/.test(print(part))) yield block.toSpliced(index, 1, ...part)
      if (part.length > 3) {
        for (const half of [part.slice(0, part.length / 2), part.slice(part.length / 2)])
          yield block.with(index, statement.with(position, half))
      }
      for (const inner of smaller(part, false)) yield block.with(index, statement.with(position, inner))
    }
  }
}

/** The build refuses a call of a function that has gone. */
function isComplete(program: Block): boolean {
  const text = print(program)
  return (text.match(/helper§_\d/g) ?? []).every((name) => text.includes(`function ${name}`))
}

const candidatesPerBuild = 16

/** `failing` gives the positions of the candidates that still show the difference. */
export async function reduce(program: Block, failing: (candidates: Block[]) => Promise<number[]>): Promise<Block> {
  const candidates = [...smaller(program, true)]
    .filter(isComplete)
    .sort((left, right) => print(left).length - print(right).length)
  for (let start = 0; start < candidates.length; start += candidatesPerBuild) {
    const batch = candidates.slice(start, start + candidatesPerBuild)
    const [first] = await failing(batch)
    if (first !== undefined) return reduce(batch[first], failing)
  }
  return program
}
