import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commandLine, parseVariables } from '../../src-main/model/command'
import { parseTarget } from '../../src-main/model/onboarding'
import {
  exactDuration,
  exactMemory,
  formatMemory,
  parseCpus,
  parseDuration,
  parseMemory,
} from '../../src-main/model/units'

test.for([
  [
    parseMemory,
    { '4g': 4096, ' 4 GiB ': 4096, '1.5GB': 1536, '512m': 512, '1T': 1024 ** 2, '100k': 1 },
    ['4', '', '-1G', '1,5G', '4 gigs'],
  ],
  [parseCpus, { '2': 2000, ' 0.5': 500, '.25': 250 }, ['', 'two', '-1', '1e3', '0,5']],
  [
    parseDuration,
    { '90m': 5400, '1H 30 min': 5400, '1:30:00': 5400, '2-00:00:10': 172_810, '1.5 hours': 5400 },
    ['90', '1:30', '0s', '5ms', '3 months'],
  ],
])('%o reads what people type and refuses what is ambiguous', ([parse, good, bad]) => {
  for (const [text, value] of Object.entries(good)) expect(parse(text), text).toBe(value)
  for (const text of bad) expect(() => parse(text), text).toThrow(/^bad/)
})

test('exact amounts parse back to themselves', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e8 }), (amount) => {
      expect([parseMemory(exactMemory(amount)), parseDuration(exactDuration(amount))]).toEqual([
        amount,
        amount,
      ])
    }),
  )
})

test('memory is shown in the unit that suits it', () => {
  expect([0, 64, 1536, 250_000].map(formatMemory)).toEqual(['0 MiB', '64 MiB', '1.5 GiB', '244 GiB'])
})

test('a target is read in each form that ssh takes', () => {
  expect(parseTarget(' ssh ada@gpu3 ')).toEqual({ user: 'ada', host: 'gpu3' })
  expect(parseTarget('ada@uni.example@gpu3:2222')).toEqual({
    user: 'ada@uni.example',
    host: 'gpu3',
    port: 2222,
  })
  expect(parseTarget('ssh://[::1]:22')).toEqual({ host: '::1', port: 22 })
  expect(parseTarget('ada@fe80::1')).toEqual({ user: 'ada', host: 'fe80::1' })
  for (const text of ['', 'ada@', 'two words', 'gpu3:99999', 'gpu3:'])
    expect(() => parseTarget(text), text).toThrow(/^bad/)
})

test('a variable’s value is everything after the first equals sign', () => {
  expect(parseVariables(['A=b=c ', ' export B=', 'C="x"'])).toEqual({ A: 'b=c ', B: '', C: '"x"' })
})

test('a command is shown with the quotes that a shell would need', () => {
  expect(commandLine({ argv: ['echo', '', "it's", '$x', 'a/b.txt'] })).toBe(`echo '' 'it'\\''s' '$x' a/b.txt`)
})
