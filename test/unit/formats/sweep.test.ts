import { expect, test } from 'vitest'
import { exactMoment, parseMoment } from '../../../src-main/model/moment'
import {
  checkSweep,
  combinationAt,
  formatArray,
  formatParameter,
  indexAt,
  offsetOf,
  parseArray,
  parseParameter,
  sizeOf,
} from '../../../src-main/model/sweep'
import { refusalFrom } from './job-support'

test('an array lists its indexes in order, and each leads back to its place', () => {
  const { sweep, atOnce } = parseArray(' 9, 0 - 7:3, 20..21 %4')
  const indexes = Array.from({ length: sizeOf(sweep) }, (_, offset) => indexAt(sweep, offset))
  expect([indexes, atOnce]).toEqual([[9, 0, 3, 6, 20, 21], 4])
  expect([...indexes, 7].map((index) => offsetOf(sweep, index))).toEqual([0, 1, 2, 3, 4, 5, undefined])
  expect(formatArray(sweep.ranges)).toBe('9,0-7:3,20-21')
})

test.each(['', '5-1', '1-5:0', '1-5%0', '1,,2', 'a', '-1'])('%j is not an array', (text) => {
  expect(refusalFrom(() => parseArray(text))).toContain('not a range of indexes')
})

test("a grid's last parameter changes fastest", () => {
  const grid = [parseParameter('a=x,y'), parseParameter('b=-1..1')]
  const tasks = Array.from({ length: sizeOf({ grid }) }, (_, offset) => combinationAt(grid, offset).join(''))
  expect(tasks).toEqual(['x-1', 'x0', 'x1', 'y-1', 'y0', 'y1'])
})

test('awkward values of a parameter are written so that they read back', () => {
  const parameter = { name: 'a', values: ['', ' x', '64,64', 'say "hi"', '1..3'] }
  expect(parseParameter(formatParameter(parameter))).toEqual(parameter)
})

test.each([
  [parseArray('1-5,5').sweep, 'index 5 is given twice'],
  [parseArray('0-100000').sweep, '100,001 tasks'],
  [{ grid: [parseParameter('1a=x')] }, 'cannot name a parameter'],
  [{ table: { columns: ['a', 'A'], rows: [] } }, 'A is given twice'],
  [{ table: { columns: ['a'], rows: [['1'], []] } }, 'Row 2'],
])('the sweep %j is refused', (sweep, words) => {
  expect(refusalFrom(() => checkSweep(sweep))).toContain(words)
})

const noon = new Date(2027, 0, 31, 12).getTime()

test.each([
  ['22:00', '2027-01-31 22:00:00'],
  ['12:00', '2027-02-01 12:00:00'],
  ['Tomorrow 9:00', '2027-02-01 09:00:00'],
  ['2027-03-01T08:30:15', '2027-03-01 08:30:15'],
  ['+90m', '2027-01-31 13:30:00'],
  ['in 2h', '2027-01-31 14:00:00'],
])('%s starts at %s', (text, moment) => {
  expect(exactMoment(parseMoment(text, noon))).toBe(moment)
})

test.each(['', 't', '24:00', '2027-02-30', '01/02/2027', 'soon'])('%j is not a time to start', (text) => {
  expect(refusalFrom(() => parseMoment(text, noon))).toContain('not a time to start')
})
