// Errors on their way across. One that comes back to the side that threw it is the very same object again.
import { Encoder } from './arguments.ts'
import { Loan } from './loans.ts'
import { readText } from './platform.ts'
import { Reference } from './references.ts'
import { Decoder, defineProperty, type Proxies } from './results.ts'
import type { Session } from './session.ts'
import { Kind, Tag } from './wire.ts'

/** As Native\serve_exports describes a Throwable. Each property is a message of its own. */
type Thrown =
  | [loanId: number]
  | [
      phpClass: Uint8Array,
      message: Uint8Array,
      code: Uint8Array | number | bigint,
      file: Uint8Array,
      line: number,
      trace: Uint8Array,
      properties: [name: Uint8Array, message: Uint8Array][],
      id: number,
      previous: Thrown | null,
    ]

/** The exceptions of calls that a callback made, which PHP keeps in case the callback lets them through. */
const exceptions = new WeakMap<object, Reference>()

const decoded = (bytes: Uint8Array): string => readText(bytes, 0, bytes.length)

export function toError(thrown: Thrown, session: Session, proxies: Proxies): unknown {
  if (thrown.length === 1) return session.loans.get(thrown[0])?.lent
  const [, , code, , line, trace, encoded, id, previous] = thrown
  const [phpClass, message, file] = [thrown[0], thrown[1], thrown[3]].map(decoded)
  const error = new Error(message, previous ? { cause: toError(previous, session, proxies) } : undefined)
  const entries = encoded.map(([name, bytes]) => [decoded(name), new Decoder(bytes, proxies).finish().value] as const)
  Object.assign(error, {
    name: phpClass,
    phpClass,
    code: typeof code === 'object' ? decoded(code) : Number(code),
    file,
    line,
    trace: decoded(trace),
    stack: `${phpClass}: ${message}\n    at ${file}:${line}`,
  })
  Object.defineProperty(error, 'properties', { value: Object.fromEntries(entries) })
  for (const [name, value] of entries) if (!(name in error) && name !== 'cause') defineProperty(error, name, value)
  if (id) exceptions.set(error, new Reference(session.signatures, id, []).attach(session))
  return error
}

/** Why a call's result did not fit its type. */
export const toRefusal = (problem: Uint8Array): Error => new TypeError(decoded(problem))

/** How a program ended, with the last that it wrote to stderr. */
export function endingError(status: number | null, signal: string | null, stderr: string): Error {
  const how = signal ? ` with signal ${signal}` : status === null ? '' : ` with status ${status}`
  return Object.assign(new Error(`The PHP program ended${how}${stderr && `:\n${stderr}`}`), { status, signal, stderr })
}

/** Anything can be thrown, also what has no text. */
function textOf(read: () => unknown): string {
  try {
    return String(read() ?? '')
      .slice(0, 1 << 20)
      .toWellFormed()
  } catch {
    return ''
  }
}

export function encodeThrown(thrown: unknown, session: Session): Encoder {
  const encoder = new Encoder(Kind.Throw, session.signatures, String)
  const exception = exceptions.get(thrown as object)
  if (exception?.session === session) {
    encoder.references.push(exception)
    encoder.float(exception.id, Tag.Handle)
  } else {
    const loan = new Loan(thrown)
    const error = thrown as Partial<Error & { code: unknown }> | undefined
    encoder.loans.push(loan)
    encoder.float(loan.id, Tag.Loan)
    for (const read of [() => error?.message ?? error, () => error?.name, () => error?.stack, () => error?.code]) {
      encoder.text(textOf(read))
    }
  }
  encoder.seal()
  return encoder
}
