// Errors on their way across. One that comes back to the side that threw it is the very same object again.
import { Encoder } from './arguments.ts'
import { Loan } from './loans.ts'
import { Reference } from './references.ts'
import { Decoder, defineProperty, type Proxies } from './results.ts'
import type { Session } from './session.ts'
import { Kind, Tag } from './wire.ts'

/** As Native\serve_exports describes a Throwable. Each property is a message of its own. */
type Thrown =
  | [loanId: number]
  | [
      phpClass: Buffer,
      message: Buffer,
      code: Buffer | number | bigint,
      file: Buffer,
      line: number,
      trace: Buffer,
      properties: [name: Buffer, message: Buffer][],
      id: number,
      previous: Thrown | null,
    ]

/** The exceptions of calls that a callback made, which PHP keeps in case the callback lets them through. */
const exceptions = new WeakMap<object, Reference>()

export function toError(thrown: Thrown, session: Session, proxies: Proxies): unknown {
  if (thrown.length === 1) return session.loans.get(thrown[0])?.lent
  const [phpClass, message, code, file, line, trace, encoded, id, previous] = thrown
  const error = new Error(String(message), previous ? { cause: toError(previous, session, proxies) } : undefined)
  const entries = encoded.map(([name, bytes]) => [String(name), new Decoder(bytes, proxies).finish().value] as const)
  Object.assign(error, {
    name: String(phpClass),
    phpClass: String(phpClass),
    code: typeof code === 'object' ? String(code) : Number(code),
    file: String(file),
    line,
    trace: String(trace),
    stack: `${phpClass}: ${message}\n    at ${file}:${line}`,
  })
  Object.defineProperty(error, 'properties', { value: Object.fromEntries(entries) })
  for (const [name, value] of entries) if (!(name in error) && name !== 'cause') defineProperty(error, name, value)
  if (id) exceptions.set(error, new Reference(session.signatures, id, []).attach(session))
  return error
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
