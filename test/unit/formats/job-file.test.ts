import { readFileSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { description } from '../../../src-main/contract/submission'
import { inWords } from '../../../src-main/contract/words'
import { jobFileSchema, readJobFile, writeJobFile } from '../../../src-main/formats/jobs/job-file'
import { refusalFrom } from './job-support'

const now = new Date(2027, 2, 1, 12).getTime()
const read = (text, files = {}) => readJobFile(text, { now, files })

test("keys take the command line's values, in any letter case", () => {
  const text =
    '\uFEFFCPUs: 0.5\r\nMemory: 2G\r\ntime: 1:30:00\r\nat_once: 4\r\nhold: Yes\r\nqueue:\r\nstart: +1h\r\nafter: 12\r\nafterAny: [3]'
  expect(read(text).job).toEqual({
    cpuMilli: 500,
    memoryMiB: 2048,
    timeLimitSeconds: 5400,
    atOnce: 4,
    held: true,
    startAt: now + 3_600_000,
    after: [
      { id: 12, on: 'success' },
      { id: 3, on: 'end' },
    ],
  })
})

test('values stay as they were typed', () => {
  const values = ['1e-3', '0.10', '007', 'no', '1:30:00', 'null', '~', '{lr}']
  const list = values.join(', ')
  expect(read(`command: [${list}]\ngrid: {a: [${list}], b: 1..2}\nenv: {A: 007, B: null, C: }`).job).toEqual({
    command: { argv: values },
    sweep: {
      grid: [
        { name: 'a', values },
        { name: 'b', values: ['1', '2'] },
      ],
    },
    env: { A: '007', B: 'null', C: '' },
  })
})

test.each(['[[a, b], [1, 2]]', '[{a: 1, b: 2}]', '|\n  a,b\n  1,2'])('an inline table may be %j', (table) => {
  expect(read(`table: ${table}`).job.sweep).toEqual({ table: { columns: ['a', 'b'], rows: [['1', '2']] } })
})

test('named files are asked for, and the keys win over a script', () => {
  const text = 'script: run.sh\nargs: [01]\ncsv: ./a.csv\nmemory: 1G\ngpu-memory: 2G'
  expect(read(text, { 'run.sh': '' })).toEqual({ needs: ['./a.csv'] })
  const script = '#SBATCH -c 2 --mem=8G -G 1 -a 1-9 -o log\nrun\n'
  const { job, notices } = read(text, {
    'run.sh': `\uFEFF${script.replaceAll('\n', '\r\n')}`,
    './a.csv': 'x\n1',
  })
  expect(job).toEqual({
    command: { shell: script, args: ['01'] },
    cpuMilli: 2000,
    memoryMiB: 1024,
    gpuMemoryMiB: 2048,
    sweep: { table: { columns: ['x'], rows: [['1']] } },
  })
  expect(notices.map(inWords)).toEqual([
    'run.sh: These #SBATCH options have no effect: line 1, -o log (not supported).',
  ])
  expect(refusalFrom(() => read('csv: a.csv', { 'a.csv': '1\n2' }))).toMatch(/^a.csv: Line 1 should name/)
})

test('stages merge anchors and follow their own directives', () => {
  const { job, notices } = read(
    'time: 1h\nstages:\n- &a {name: map, cpus: 2, command: "#SBATCH --mem=5 -t 1 -p q"}\n- {<<: *a, name: reduce, command: x}',
  )
  expect(job.stages).toEqual([
    { name: 'map', cpuMilli: 2000, memoryMiB: 5, command: { shell: '#SBATCH --mem=5 -t 1 -p q' } },
    { name: 'reduce', cpuMilli: 2000, command: { shell: 'x' } },
  ])
  expect(inWords(notices[0])).toContain('--partition has no effect')
})

const bomb = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`)

test.each([
  ['name: a\nmemroy: 2G', 'Line 2, memroy: There is no such key. Did you mean memory?'],
  ['partition: a', 'Did you mean queue?'],
  ['name: a\nmemory: 2', 'Line 2, memory: "2" is not an amount'],
  ['retries: 101', 'Line 1, retries: Use a value from 0 to 100'],
  ['cpus: [1]', 'Line 1, cpus: The value has the wrong form'],
  ['cpus: 1\nCPUS: 2', 'Line 2, CPUS: It is already given on line 1'],
  ['env:\n  A: 1\n  A: 2', 'Line 3, A: It is already given on line 2'],
  ['env: {a-b: 1}', 'does not set a variable'],
  ['array: 1-2\ncsv: a', 'Line 2, csv: It cannot be used together with array'],
  ['grid: {a: 1..1000, b: 1..101}', '101,000 tasks'],
  ['table: [{a: 1}, {b: 2}]', 'Row 2'],
  ['hold: maybe', 'neither true nor false'],
  ['args: [a]', 'Give the command or script'],
  ['stages:\n- cpus: 1', 'Line 2, stages: Each stage needs a name'],
  ['stages:\n- name: a\n  queue: b', 'Line 3, queue: Only the whole job'],
  ['name: a\ncommand: echo a: b', 'Line 2 is not valid YAML'],
  ['command: ! grep x', 'starts with !'],
  ['outputs: *.csv', 'refers to no anchor'],
  ['name: a\n---\nname: b', 'a file holds one job'],
  ['just text', 'not a job file'],
  ['name: \uFFFD', 'not UTF-8'],
  ['env: &a {A: *a}', 'nests more than 20'],
])('%j is refused', (text, words) => {
  expect(refusalFrom(() => read(text))).toContain(words)
})

test('size, nesting and aliases are bounded', () => {
  expect(refusalFrom(() => read('#'.repeat(2 ** 20 + 1)))).toContain('1 MiB')
  expect(refusalFrom(() => writeJobFile({ setup: 'x'.repeat(2 ** 20) }))).toContain('1 MiB')
  expect(refusalFrom(() => read(`a: ${'['.repeat(500_000)}`))).toContain('nests more than 20')
  expect(refusalFrom(() => read(['k0: &k0 x', ...bomb].join('\n')))).toContain('500,000 values')
})

test('every field is written so that it reads back', () => {
  const job = {
    ...{ name: 'null', command: { shell: 'a\n b\n', args: ['007'] }, folder: '.', workdir: '~', setup: 'x' },
    ...{
      env: { A: '' },
      environment: { kind: 'venv', name: '.venv' },
      outputs: ['*.csv'],
      atOnce: 2,
      retries: 0,
    },
    ...{
      cpuMilli: 1234,
      memoryMiB: 1000,
      gpus: 0,
      gpuMemoryMiB: 256,
      gpuModel: '4090',
      timeLimitSeconds: 90_061,
    },
    ...{
      diskRate: 2 ** 20,
      networkRate: 125_000_000,
      restartable: false,
      node: 'n',
      rack: 'r',
      preferred: true,
    },
    ...{
      label: 'l',
      exclude: ['a'],
      queue: 'q',
      member: 'm',
      priority: -1,
      startAt: now,
      held: true,
      driver: true,
    },
    after: [
      { id: 1, on: 'success' },
      { id: 2, on: 'end' },
    ],
    sweep: { ranges: [{ first: 0, last: 9, step: 3 }] },
    stages: [{ name: 's', command: { argv: ['a'] } }],
  }
  expect(Object.keys(job).sort()).toEqual(Object.keys(description.shape).sort())
  expect(read(writeJobFile(job)).job).toEqual(job)
})

test('any text reads back', () => {
  const text = fc.string({
    unit: fc.constantFrom(...'a1 \t\r\n#:,"\'{}[]-*!\\é', '..', 'null', '1..2'),
  })
  fc.assert(
    fc.property(text, text, (a, b) => {
      const job = {
        name: a,
        setup: b,
        env: { A: a },
        command: { argv: [a, b] },
        sweep: { grid: [{ name: 'x', values: [a, b] }] },
        stages: [{ name: 's', sweep: { table: { columns: ['x', 'y'], rows: [[a, b]] } } }],
      }
      expect(read(writeJobFile(job)).job).toEqual(job)
    }),
    { numRuns: 500 },
  )
})

test('the published schema is up to date (UPDATE_SCHEMA=1 renews it)', () => {
  const file = new URL('../../../docs/job.schema.json', import.meta.url)
  if (process.env.UPDATE_SCHEMA) writeFileSync(file, JSON.stringify(jobFileSchema(), null, 2))
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(jobFileSchema())
})
