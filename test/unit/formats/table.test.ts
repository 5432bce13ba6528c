import { stringify } from 'csv-stringify/sync'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { inWords } from '../../../src-main/contract/words'
import { readTable } from '../../../src-main/formats/jobs/table'
import { refusalFrom } from './job-support'

const CLEAN = {
  columns: ['model', 'lr'],
  rows: [
    ['vit', '0.01'],
    ['mlp', '1.5'],
  ],
}

test.each(
  Object.entries({
    commas: 'model,lr\nvit,0.01\nmlp,1.5',
    'a byte order mark and CRLF': '\uFEFFmodel,lr\r\nvit,0.01\r\nmlp,1.5\r\n',
    'CR alone': 'model,lr\rvit,0.01\r\rmlp,1.5\r',
    tabs: 'model\tlr\n"vit"\t0.01\nmlp\t1.5\n',
    'a sep= line': 'sep=:\nmodel:lr\nvit:0.01\nmlp:1.5',
    'quotes and padding': '"model" , "lr"\n vit\u00a0, 0.01\n"mlp","1.5" ',
    'empty rows and columns': ',,,,\n,model,,lr,\n,vit,,0.01,\n,,,,\n\n,mlp,,1.5,\n,,,,',
    'a padded title': 'My sweep,\nmodel,lr\nvit,0.01\nmlp,1.5',
    'a bare title with another separator': 'Sweep, March\nmodel;lr\nvit;0.01\nmlp;1.5',
    'a block of notes': 'Sweep,,\nAuthor,,\n,,\nmodel,lr,\nvit,0.01,\nmlp,1.5,',
    'a repeated header': 'model,lr\nvit,0.01\nmodel,lr\nmlp,1.5',
    'decimal commas': 'model;lr\nvit;0,01\nmlp;1,5',
    'quoted decimal commas': 'model,lr\nvit,"0,01"\nmlp,"1,5"',
  }),
)('a table with %s reads as a clean one', (_, text) => {
  expect(readTable(text).table).toEqual(CLEAN)
})

test.each([
  ['file\na.txt\nb, c.txt\nd.txt', ['a.txt', 'b, c.txt', 'd.txt']],
  ['gpus\n"0,1"\n"2,3"', ['0,1', '2,3']],
  ['lr\n0,1\n0,01\n1', ['0.1', '0.01', '1']],
  ['seed\n007\n\n1e-3', ['007', '1e-3']],
  ['layers\n"64,128"\n"32,32"', ['64,128', '32,32']],
  ['Input file\na.txt\nb.txt', ['a.txt', 'b.txt']],
  ['disk\n5" floppy\ntape', ['5" floppy', 'tape']],
])('one column: %j', (text, values) => {
  expect(readTable(text).table.rows).toEqual(values.map((value) => [value]))
})

test('headers become names, and every change is told', () => {
  const { table, notices } = readTable('Sweep;;;\n;Learning rate (%);2nd;größe\n0;0,5;a;b')
  expect(table.columns).toEqual(['column1', 'Learning_rate', '_2nd', 'größe'])
  expect(notices.map(inWords)).toEqual([
    'Skipped as a title or a repeated header: line 1.',
    'Columns were renamed to serve as variables: "" is column1, "Learning rate (%)" is Learning_rate, "2nd" is _2nd.',
    'Decimal commas were changed to points in Learning_rate.',
  ])
})

test('any text that a CSV library writes comes back exactly', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;\t"\né') }).map((text) => `a${text}b`)
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1 })
  fc.assert(
    fc.property(rows, fc.constantFrom(',', ';', '\t'), (rows, delimiter) => {
      const text = stringify([['x', 'y'], ...rows], { delimiter, quoted: true, record_delimiter: 'windows' })
      expect(readTable(text).table.rows).toEqual(rows)
    }),
  )
})

test.each([
  ['', 'no tasks'],
  ['model,lr\n,\n', 'no tasks'],
  ['vit,0.1\nmlp,0.2', 'Line 1 should name the columns, but "0.1"'],
  ['a.txt\nb.txt', 'Line 1 should name the columns'],
  ['sample1\nsample2', 'Line 1 should name the columns'],
  ['prompt\nHello, world\nBye, now', 'Either line 1 or line 2'],
  ['Author,Ada\n,\nmodel,lr\nvit,0.01', 'Either line 1 or line 3'],
  ['My sweep\nlr\n0.1\n0.2', 'Either line 1 or line 2'],
  ['a,b\n"x\ny",1\n2,3,4', 'Line 4 has "4" in column 3'],
  ['a,b,c\n1,2,3\n4,5', "Line 3 has 2 of the table's 3"],
  ['a,b\n1,2\n3,"x\n5,6', 'Line 3 has a double quote'],
  ['a b,A-B\n1,2', 'A_B is given twice'],
  ['a;layers\nx;64,64', 'Line 2, layers: "64,64" has more than one reading'],
  ['a,steps\nx,"2,000"', 'Line 2, steps: "2,000"'],
  ['lr;steps\n0,1;2.000', 'Line 2, steps: "2.000"'],
  ['a,b\nx,1\ny,2\nTotal,3', 'Line 4, "Total", looks like'],
  ['a,b\nx,1\ny,2\n,\nFrom the paper,', 'Line 5, "From the paper", looks like'],
  ['a,b\n,ms\nx,1\ny,2', 'Line 2, "ms", looks like units'],
  ['a,b\n1,caf\uFFFD', 'Line 2 is not UTF-8 text. Save the file as "CSV UTF-8"'],
  ['a\0,\0b\0', 'not UTF-8'],
  ['PK\x03\x04\0', 'workbook'],
])('%j is refused', (text, words) => {
  expect(refusalFrom(() => readTable(text))).toContain(words)
})

test('notes of several cells above a wider table are skipped', () => {
  expect(readTable('Date,2027-01-02,\n,,\na,b,c\n1,2,3').table.columns).toEqual(['a', 'b', 'c'])
})

test('a value that happens to be "total" is a task', () => {
  expect(readTable('loss,seed\nmean,1\nmax,1\ntotal,1').table.rows).toHaveLength(3)
})

test('the limits are 100,000 tasks, 200 columns and 10 MiB', () => {
  const tall = (count) => `a,b\n${'1,2\n'.repeat(count)}`
  expect(readTable(tall(100_000)).table.rows).toHaveLength(100_000)
  expect(refusalFrom(() => readTable(tall(100_001)))).toContain('100,001 tasks')
  expect(refusalFrom(() => readTable(tall(300_000)))).toContain('300,000 tasks')
  expect(refusalFrom(() => readTable(tall(3_000_000)))).toContain('10 MiB')
  expect(refusalFrom(() => readTable(`${'a,'.repeat(201)}\n${'1,'.repeat(201)}`))).toContain('200 columns')
})
