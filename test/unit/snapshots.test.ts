import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { Claims } from '../../src-main/controller/files/patterns'
import { summaryOf, survey } from '../../src-main/folders/survey'
import { parcelsOf, PARCEL_BYTES, Unpacker } from '../../src-main/model/parcels'

function folderOf(texts) {
  const folder = mkdtempSync(join(tmpdir(), 'labyard-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [path, text] of Object.entries(texts)) {
    mkdirSync(join(folder, path, '..'), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  return folder
}
const filesOf = async (folder) =>
  (await survey(folder)).entries
    .filter(({ kind }) => kind !== 'folder')
    .map(({ path }) => path)
    .sort()

test('a snapshot leaves out what git would', async () => {
  const paths = ['', 'a/', 'a/b/', 'b/', 'a/b/a/'].flatMap((folder) =>
    ['x.log', 'y', 'Y.txt'].map((name) => folder + name),
  )
  const rule = fc.tuple(
    fc.constantFrom('', '', '!'),
    fc.constantFrom('*.log', 'y', '/y', 'a', 'b/', '/b', 'a/b', '**/a/y', 'b/*', '*', '*/', 'y.txt', 'a/**'),
  )
  const rules = fc
    .array(
      rule.map((parts) => parts.join('')),
      { maxLength: 4 },
    )
    .map((lines) => ['!/kept', ...lines, '!/kept'].join('\r\n'))
  const folder = folderOf(Object.fromEntries([...paths, 'kept'].map((path) => [path, ''])))
  const git = (...args) =>
    execFileSync('git', ['-c', 'core.excludesFile=', ...args], { cwd: folder, encoding: 'utf8' })
  git('init', '-q')
  await fc.assert(
    fc.asyncProperty(rules, rules, rules, async (...texts) => {
      for (const [at, place] of ['', 'a', 'a/b'].entries())
        writeFileSync(join(folder, place, '.gitignore'), texts[at])
      expect(await filesOf(folder)).toEqual(
        git('ls-files', '--others', '--exclude-standard').trim().split('\n').sort(),
      )
    }),
    { numRuns: 200 },
  )
})

test('a folder inside a repository follows the rules above it, even if they ignore the folder itself', async () => {
  const folder = folderOf({
    '.git/info/exclude': 'notes',
    '.gitignore': '.env\nruns/',
    'runs/one/.env': '',
    'runs/one/notes': '',
    'runs/one/a.py': '',
  })
  expect(await filesOf(join(folder, 'runs', 'one'))).toEqual(['a.py'])
})

test('.labyardignore can bring back a folder that git ignores', async () => {
  const folder = folderOf({
    '.gitignore': '\uFEFFdata/\r*.tmp',
    '.labyardignore': '!data/',
    'data/set/a': '',
    'data/b.tmp': '',
  })
  expect(await filesOf(folder)).toEqual(['.gitignore', '.labyardignore', 'data/set/a'])
})

test('what would make a wrong snapshot is refused or told', async () => {
  await expect(
    survey(folderOf({ '.gitignore': Buffer.from('\uFEFF.env', 'utf16le'), '.env': '' })),
  ).rejects.toThrow('unreadableIgnoreFile')
  await expect(survey(folderOf({ '.gitignore': '*' }))).rejects.toThrow('emptyFolder')
  const folder = folderOf({ 'src/a': 'four', b: 'b' })
  await expect(survey(join(folder, 'none'))).rejects.toThrow('no such file')
  for (const [name, target] of [
    ['data', '../data'],
    ['src/fine', '../b'],
    ['set', '/mnt/set'],
  ])
    symlinkSync(target, join(folder, name))
  expect(summaryOf(await survey(folder))).toMatchObject({
    bytes: 5,
    largest: [{ path: 'src/' }, { path: 'b' }],
    outwardLinks: ['data', 'set'],
  })
})

test('files come out of parcels as they went in', async () => {
  const sizes = fc.array(fc.array(fc.constantFrom(1, 7, PARCEL_BYTES - 1, PARCEL_BYTES), { maxLength: 3 }), {
    maxLength: 6,
  })
  await fc.assert(
    fc.asyncProperty(sizes, async (files) => {
      const totals = files.map((chunks) => chunks.reduce((sum, size) => sum + size, 0))
      async function* pieces() {
        for (const [at, chunks] of files.entries()) {
          yield { path: `f${at}`, kind: 'file', size: totals[at], modified: 0 }
          for (const size of chunks) yield Buffer.alloc(size, at)
        }
      }
      const [unpacker, got] = [new Unpacker(), []]
      for await (const parcel of parcelsOf(pieces()))
        for (const piece of unpacker.open(parcel))
          if (piece instanceof Uint8Array) got.at(-1).push(piece)
          else got.push([])
      unpacker.end()
      expect(got.map((chunks, at) => Buffer.concat(chunks).equals(Buffer.alloc(totals[at], at)))).toEqual(
        files.map(() => true),
      )
    }),
    { numRuns: 30 },
  )
})

test.for([
  ['out', ['out', 'out/a/b'], ['outer', 'a/out']],
  ['*.csv', ['a.csv'], ['a/b.csv', 'a.csv.bak']],
  ['**/*.pt', ['a.pt', 'a/b/c.pt'], ['a/b']],
  ['run\\[1\\]/x', ['run[1]/x'], ['run1/x']],
  ['!x', ['!x'], ['y']],
])('the pattern %s', ([pattern, yes, no]) => {
  const claims = new Claims()
  claims.add('/w', pattern, 'task')
  expect([...yes, ...no].filter((path) => claims.on(`/w/${path}`).length > 0)).toEqual(yes)
})

test('many tasks that share a folder each find their own files, and the node lists it once', () => {
  const claims = new Claims()
  for (let index = 0; index < 50_000; index++)
    for (const pattern of [`*-${index}.txt`, `runs/**/out${index}`]) claims.add('/w', pattern, index)
  expect(claims.places).toEqual([
    { folder: '/w', pattern: '*' },
    { folder: '/w', pattern: 'runs' },
  ])
  for (let index = 0; index < 50_000; index += 7)
    expect([`/w/a-${index}.txt`, `/w/runs/x/out${index}/y`].map((path) => claims.on(path)[0].asker)).toEqual([
      index,
      index,
    ])
})
