import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lastLines } from '../../src-main/contract/last-lines'
import { textOf } from '../../src-main/model/log/row'
import { Terminal } from '../../src-main/model/log/terminal'
import { Excerpt } from '../../src-renderer/jobs/log/excerpt'

const linesOf = (terminal) => terminal.shownRows().map((row) => textOf(row.withMatch ?? row.runs).trimEnd())
function drawn(output, match) {
  const terminal = new Terminal(0, match)
  terminal.write(Buffer.from(output))
  return terminal
}
const times = (count, each) => Array.from({ length: count }, (_, index) => each(index))

/** Answers `jobs.log` for one unbroken log. */
function clientOf(output) {
  const bytes = Buffer.from(output)
  return {
    async call(_, { offset, length, backwards }) {
      const to = Math.min(bytes.length, backwards ? offset : offset + length)
      const from = backwards ? Math.max(0, to - length) : offset
      return {
        bytes: bytes.subarray(from, to),
        offset: from,
        nextOffset: to,
        skipped: 0,
        size: bytes.length,
        attempt: 1,
        complete: true,
      }
    },
  }
}

const nestedBars = (steps) => times(steps, (step) => `\router ${step}\n\r内层 ${step}\x1b[A`).join('')

test.for([
  ['a carriage return', '下载中 10%\r55%\rok\r\nnext\r', ['ok', 'next']],
  ['nested tqdm bars', `top\n${nestedBars(3)}\n\n`, ['top', 'outer 2', '内层 2']],
  ['rich', '\x1b[?25la 1\nb 1\r\x1b[2K\x1b[1A\x1b[2Ka 2\nb 2\n\x1b[?25h', ['a 2', 'b 2']],
  ['pip', 'Get\n  ━╺ 1/9 MB eta 0:01\r\x1b[2K  ━━ 9/9 MB\n', ['Get', '  ━━ 9/9 MB']],
  ['a spinner', 'wait |\b/\b-\b \bdone 🧪\b!', ['wait done !']],
  ['moves and erasures', 'abcdef\x1b[3D\x1b[KX\n1\n2\n3\x1b[2F\x1b[Jnew\x1b[6Gz', ['abcX', 'new  z']],
  ['titles and links', '\x1b]0;title\x07a\x1b]8;;file:///x\x1b\\b\x1b]8;;\x1b\\\x1b(Bc\x00\u009b', ['abc']],
  ['an escape that never ends', 'a\x1b]junk\nb', ['a', 'b']],
  ['clearing the screen', 'kept\n\x1b[2J\x1b[Hnext', ['kept', 'next']],
])('%s is drawn alike however the bytes are cut', ([, output, lines]) => {
  const bytes = Buffer.from(output)
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }), (sizes) => {
      const terminal = new Terminal()
      for (let at = 0, turn = 0; at < bytes.length; turn++)
        terminal.write(bytes.subarray(at, (at += sizes[turn % sizes.length])))
      expect(linesOf(terminal)).toEqual(lines)
    }),
  )
})

test('colours come in 16, 256 and millions, and last until they are reset', () => {
  const { rows } = drawn('\x1b[1;31ma\n\x1b[22;38;5;46mb\x1b[48;2;1;2;3mc\x1b[0;38:2::255:0:16md\x1b[39me')
  expect(rows.flatMap((row) => row.runs).map(({ text, style }) => [text, style])).toEqual([
    ['a', { bold: true, ink: '#cd3131' }],
    ['b', { bold: false, dim: false, ink: '#00ff00' }],
    ['c', { bold: false, dim: false, ink: '#00ff00', paper: '#010203' }],
    ['d', { ink: '#ff0010' }],
    ['e', {}],
  ])
})

test('a match is marked by its bytes, and outlives a redraw', () => {
  const terminal = drawn('损失 nan 1%\r损失 0.5 2%\n', { from: 7, to: 10 })
  expect(terminal.rows[0].withMatch.map(({ text, found }) => [text, found])).toEqual([
    ['损失 ', false],
    ['nan', true],
    [' 1%', false],
  ])
})

test.for([
  [
    'one bar',
    `a\nb\n${times(40_000, (step) => `\r进度 ${step}`).join('')}\nend\n\n`,
    ['b', '进度 39999', 'end'],
  ],
  ['nested bars', `a\nb\n${nestedBars(20_000)}`, ['b', 'outer 19999', '内层 19999']],
  ['a short log', '\x1b[31monly\x1b[0m', ['only']],
  ['no output', '', []],
])('the last lines of %s are as they were last drawn', async ([, output, lines]) => {
  expect(await lastLines(clientOf(output), { id: 1 }, 3)).toEqual(lines)
})

test.for([
  ['short lines', times(30_000, (line) => `\x1b[32m第${line}\x1b[0m行\n`).join('')],
  ['one enormous line', times(200_000, (word) => `字${word}`).join('')],
])('an excerpt of %s stays small, and loses nothing in either direction', async ([, output]) => {
  const whole = linesOf(drawn(output)).join('')
  const excerpt = new Excerpt(clientOf(output), { id: 1 })
  function held() {
    const text = linesOf(excerpt.terminal).join('')
    expect(excerpt.terminal.rows.length).toBeLessThan(2500)
    expect(text.length).toBeLessThan(250_000)
    expect(whole.includes(text)).toBe(true)
    return text
  }
  await excerpt.toEnd()
  expect(whole.endsWith(held())).toBe(true)
  while (excerpt.hasEarlier) await excerpt.earlier().then(held)
  expect(whole.startsWith(held())).toBe(true)
  expect(excerpt.hasLater).toBe(true)
  while (excerpt.hasLater) await excerpt.later().then(held)
  expect(whole.endsWith(held())).toBe(true)
})

test('any bytes at all are drawn without controls', () => {
  const pieces = fc.constantFrom(...'\x1b\x1b[[];09ABCDEFGJKm\r\n\b\x07中', '\x1b[', '999999999')
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 200, size: 'max' }), fc.nat(1), (parts, start) => {
      const terminal = new Terminal(start)
      terminal.write(Buffer.from(parts.join('')))
      expect(linesOf(terminal).join('')).not.toMatch(/\p{Cc}/u)
    }),
  )
})
