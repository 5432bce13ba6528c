import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReplyReader } from '../../src-main/nodes/agent/frames'
import { encode, MessageReader, TooLong } from '../../src-main/transports/messages'

function* chunksOf(bytes, sizes) {
  for (let at = 0, turn = 0; at < bytes.length; turn++)
    yield bytes.subarray(at, (at += sizes[turn % sizes.length]))
}
const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 })

test('messages and their bytes come out whole however the stream is cut', () => {
  const bytes = fc.array(fc.constantFrom(10, 123, 255)).map((values) => Buffer.from(values))
  const message = fc.oneof(
    bytes.map((some) => ({ params: { input: { chunks: [some], text: '中\n' } } })),
    bytes.map((some) => ({ result: { result: { bytes: some } } })),
    fc.nat().map((size) => ({ result: { result: { bytes: size } } })),
  )
  fc.assert(
    fc.property(fc.array(message), chunkSizes, (messages, sizes) => {
      const stream = Buffer.concat(messages.flatMap(encode).map((part) => Buffer.from(part)))
      const reader = new MessageReader()
      const read = [...chunksOf(stream, sizes)].flatMap((chunk) => [...reader.push(chunk)])
      for (const { params } of read) if (params) params.input.chunks = [Buffer.concat(params.input.chunks)]
      expect(read).toEqual(messages)
    }),
  )
})

test('a message that is too long is named and passed over, however the stream is cut', () => {
  const messages = [
    { id: 1, params: { input: { text: 'x'.repeat(200) } } },
    { id: 2, params: { input: { chunks: [Buffer.alloc(200, 10)] } } },
    { id: 3 },
  ]
  const stream = Buffer.concat(messages.flatMap(encode).map((part) => Buffer.from(part)))
  fc.assert(
    fc.property(chunkSizes, (sizes) => {
      const reader = new MessageReader(100)
      const read = [...chunksOf(stream, sizes)].flatMap((chunk) => [...reader.push(chunk)])
      expect(read).toStrictEqual([new TooLong(1), new TooLong(2), { id: 3 }])
    }),
  )
})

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
