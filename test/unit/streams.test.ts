import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReplyReader } from '../../src-main/nodes/agent/frames'
import { KEPT_CHARACTERS, LogText } from '../../src-renderer/jobs/log-text'

function* chunksOf(bytes, sizes) {
  for (let at = 0, turn = 0; at < bytes.length; turn++)
    yield bytes.subarray(at, (at += sizes[turn % sizes.length]))
}
const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 })

test('replies come out whole however the stream is cut', () => {
  const body = fc
    .array(fc.constantFrom('\n', 'nonc', 'x', ' 0\n', '中'))
    .map((parts) => Buffer.from(parts.join('')))
  fc.assert(
    fc.property(fc.array(fc.record({ status: fc.nat(255), body })), chunkSizes, (replies, sizes) => {
      const stream = Buffer.concat(
        replies.flatMap((reply) => [reply.body, Buffer.from(`\nnonce ${reply.status}\n`)]),
      )
      const reader = new ReplyReader('nonce')
      expect([...chunksOf(stream, sizes)].flatMap((chunk) => reader.push(chunk))).toEqual(replies)
      expect(reader.pendingLength).toBe(0)
    }),
  )
})

test('a log reads the same however it is cut', () => {
  const bytes = Buffer.from('训练开始\r\n\u001b[32m 10%\r 55%\r100%\u001b[0m\ndone 🧪\r')
  fc.assert(
    fc.property(chunkSizes, (sizes) => {
      const log = new LogText()
      for (const chunk of chunksOf(bytes, sizes)) log.append(chunk)
      expect(String(log)).toBe('训练开始\n100%\ndone 🧪')
    }),
  )
})

test('only the end of a long log is kept', () => {
  const log = new LogText()
  log.append(Buffer.from(`${'x'.repeat(KEPT_CHARACTERS)}\nend`))
  expect([log.trimmed, String(log).length, String(log).slice(-3)]).toEqual([true, KEPT_CHARACTERS, 'end'])
})
