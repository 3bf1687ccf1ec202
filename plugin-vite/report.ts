// Errors and warnings in the shape that the Rollup family, and Vite's overlay, print well.
import type { PluginContext } from 'rollup'
import { type Message, summaryOf } from '../src/message.ts'
import type { Binary } from '../src/plugin/binary.ts'
import type { Build } from '../src/plugin/builder.ts'

const toLog = (message: Message) => ({
  message: summaryOf(message),
  id: message.file,
  pluginCode: message.code,
  loc: { file: message.file, line: message.line, column: message.column },
  frame: message.frame,
})

/** Reports the warnings, and throws if there is no executable. */
export function binaryOrThrow(context: PluginContext, build: Build): Binary {
  for (const warning of build.warnings) context.warn(toLog(warning))
  if (build.binary) return build.binary
  const [first, ...others] = build.errors
  const log = first ? toLog(first) : { message: build.failure!, frame: undefined }
  // Only one error can be thrown, so the others follow its frame.
  const frame = first && [first.frame, ...others.map(({ formatted }) => formatted)].join('\n\n')
  // The plugin's own stack would only bury the message.
  return context.error(Object.assign(new Error(log.message), log, { frame, stack: '' }))
}
