// Requests and reports as the arguments of `postMessage`, which moves their bytes to the other thread.
import { joined, type Report, type Request } from './instance.ts'

type Posting<Message> = [message: Message, transferred: ArrayBuffer[]]

export function requestPosting({ parts, mayAwait }: Request): Posting<Request> {
  const whole = joined(parts)
  return [{ parts: parts.length > 0 ? [whole] : [], mayAwait }, [whole.buffer]]
}

export function reportPosting(report: Report): Posting<Report> {
  return [report, 'status' in report ? [] : [('message' in report ? report.message : report.printed).buffer]]
}
