import { randomBytes } from 'node:crypto'
import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { gate } from '../lab/lab'
import { refusal, test } from './fixtures'

const archivesOn = async (lab, machine) => {
  const folder = machine.path(`${(await lab.nodeNamed(machine.name)).root}/archives`)
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.includes('.tar'))
        .map((name) => join(folder, name))
    : []
}
const identities = (files) =>
  execFileSync('stat', ['-c', '%i', ...files.filter((file) => file.endsWith('.tar'))]).toString()

test('a folder arrives as it is, less what is ignored, and scripts from Windows run', async ({ lab }) => {
  await lab.node('one')
  const long = `${'深い/'.repeat(30)}${'n'.repeat(200)}`
  const project = lab.files('project', {
    '.gitignore': '.env\r\n*.log\r\nbuild/\r\n',
    '.labyardignore': '!keep.log\ndata/\n',
    ...{ '.env': 'secret', 'a.log': '', 'keep.log': '', 'build/x': '', 'data/x': '', '.git/config': '' },
    ...{ 'src/.gitignore': '/local.txt', 'src/local.txt': '', 'src/deep/local.txt': '' },
    ...{ "it's $(odd) *\n.txt": 'odd', '-dash': '', [long]: 'far', 'table.csv': 'a\r\nb\r\n' },
    'run.sh':
      '\uFEFF#!/bin/sh\r\nfind . ! -type d | LC_ALL=C sort\r\ncat link; od -c table.csv | head -n 1\r\nls -d empty\r\n',
  })
  symlinkSync(long, join(project, 'link'))
  mkdirSync(join(project, 'empty'))

  const { stderr, stdout } = await lab.cli(
    'submit',
    '--memory',
    '64M',
    '--upload',
    'project',
    '--',
    './run.sh',
  )

  expect(stderr).toMatch(/project: 11 files, \d+ B\nIgnored: .env, .git, a.log, build, data and 1 more\n/)
  expect((await lab.ended(Number(stdout))).state).toBe('succeeded')
  const names = [
    '-dash',
    '.gitignore',
    '.labyardignore',
    "it's $(odd) *",
    'keep.log',
    'link',
    'run.sh',
    'src/.gitignore',
    'src/deep/local.txt',
    'table.csv',
    long,
  ]
  expect((await lab.log(1)).replace(/ +/g, ' ').split('\n')).toEqual([
    ...names.map((name) => `./${name}`),
    ...['.txt', 'far0000000 a \\r \\n b \\r \\n', 'empty', ''],
  ])
  expect(readFileSync(join(project, 'run.sh'), 'utf8')).toContain('\r\n')
})

test('a snapshot is sent once to a node, each attempt has its own copy, and a reboot is not trusted', async ({
  lab,
}) => {
  const machine = await lab.node('one')
  lab.files('project', { count: 'x' })
  const run = async () => {
    const id = await lab.submitted(
      '--upload',
      'project',
      '--array',
      '1-6',
      '--shell',
      'printf y >>count; cat count',
    )
    expect((await lab.ended(id)).state).toBe('succeeded')
    expect(await lab.log(id, 6)).toBe('xy')
    return identities(await archivesOn(lab, machine))
  }
  const first = await run()
  await lab.killController()
  await lab.serve()
  expect(await run()).toBe(first)

  await machine.cutPower()
  const [archive] = (await archivesOn(lab, machine)).filter((file) => file.endsWith('.tar'))
  writeFileSync(archive, Buffer.alloc(readFileSync(archive).length))
  await machine.boot()
  await expect.poll(async () => (await lab.nodeNamed('one')).state).toBe('ready')
  await run()
})

test.for([
  ['two channels at most', { sshd: ['MaxSessions 2'] }],
  ['BusyBox', { sh: '/bin/busybox' }],
])('large files go there and back whole, with %s', async ([, options], { lab }) => {
  const machine = await lab.node('one', { machine: options })
  for (const tool of options.sh ? ['tar', 'find', 'stat', 'xargs', 'cat', 'touch'] : [])
    symlinkSync(options.sh, machine.path(`bin/${tool}`))
  const bytes = randomBytes(9_000_001)
  lab.files('project', { 'in.bin': bytes, '数据/a b': 'text' })
  const id = await lab.submitted(
    '--upload',
    'project',
    '--shell',
    'echo hi; cp in.bin out.bin; ln out.bin same.bin; ln -s out.bin latest; ln -s / root; cp -r 数据 结果; : >empty',
  )
  await lab.ended(id)
  expect(await lab.log(id)).toBe('hi\n')

  expect(await lab.json('download', String(id), 'got')).toMatchObject({ files: 5, gaps: [] })

  expect(Object.keys(lab.filesIn('got')).sort()).toEqual([
    '0/empty',
    '0/latest',
    '0/out.bin',
    '0/same.bin',
    '0/结果/a b',
  ])
  for (const name of ['out.bin', 'same.bin', 'latest'])
    expect(readFileSync(join(lab.home, 'got/0', name)).equals(bytes)).toBe(true)
})

test('only declared outputs are saved, and what is there is never replaced unasked', async ({ lab }) => {
  await lab.node('one')
  const make =
    'mkdir -p out/deep run_a; for f in out/a.csv out/b.txt out/deep/c.csv run_a/.hidden top.json other; do echo $LABYARD_JOB_ID >$f; done'
  const outputs = ['out/**/*.csv', './run_*/', '*.{json,yaml}', 'absent'].flatMap((pattern) => [
    '--output',
    pattern,
  ])
  for (let run = 0; run < 2; run++) await lab.ended(await lab.submitted(...outputs, '--shell', make))
  const saved = (text) =>
    Object.fromEntries(
      ['out/a.csv', 'out/deep/c.csv', 'run_a/.hidden', 'top.json'].map((path) => [`0/${path}`, text]),
    )

  expect((await lab.cli('download', '1', 'got')).stderr).toBe(
    'note: No file matches the output absent in task 0.\n',
  )
  await lab.json('download', '1', 'got')
  const clash = await lab.cli('download', '2', 'got')

  expect([clash.code, clash.stderr]).toEqual([1, expect.stringContaining('is there already and differs')])
  expect(lab.filesIn('got')).toEqual(saved('1\n'))
  expect([(await lab.job(1)).files, (await lab.job(2)).files]).toEqual(['collected', 'kept'])
  await lab.json('download', '2', 'got', '--overwrite')
  expect(lab.filesIn('got')).toEqual(saved('2\n'))

  expect((await lab.json('files', '1', 'out')).entries.map(({ name }) => name)).toEqual([
    'deep',
    'a.csv',
    'b.txt',
  ])
  await lab.json('download', '1', 'one', '--only', 'out/b.txt')
  expect(lab.filesIn('one')).toEqual({ '0/out/b.txt': '1\n' })
  await expect(lab.call('files.list', { id: 1, path: '../..' })).rejects.toMatchObject(refusal('noSuchFile'))
  await expect(lab.submit('true', { outputs: ['../x'] })).rejects.toMatchObject(
    refusal('outputOutside', 'outputs'),
  )
})

test('what a failed attempt made is an output until the task succeeds, and so is a file in place of a link', async ({
  lab,
}) => {
  await lab.node('one')
  symlinkSync('base.pt', join(lab.files('project', { 'base.pt': 'base' }), 'model.pt'))
  symlinkSync('base.pt', join(lab.home, 'project', 'untouched.pt'))
  const train = String.raw`[ -e ~/ran ] || { : >~/ran; echo trained >t; mv t model.pt; echo x >'out\train.csv'; }; exit 1`
  const id = String(await lab.submitted('--upload', 'project', '--shell', train))
  await lab.cli('wait', id)
  await lab.json('rerun', id)
  await lab.cli('wait', id)

  expect((await lab.cli('clean', id)).stderr).toContain('outputs that nobody has downloaded')
  expect((await lab.json('files', id, '--attempt', '1')).entries).toHaveLength(4)
  await lab.json('download', id, 'got')
  expect(lab.filesIn('got')).toEqual({
    '0.attempt1/model.pt': 'trained\n',
    '0.attempt1/out\\train.csv': 'x\n',
  })
})

test('downloads that nobody reads hold up no launch', async ({ lab }) => {
  await lab.node('one')
  const { id } = await lab.ended(await lab.submit('head -c 30000000 /dev/zero >big'))
  const opened = await Promise.all(Array.from({ length: 8 }, () => lab.call('downloads.open', { id })))
  await Promise.any(opened.map(({ transfer }) => lab.call('downloads.read', { transfer })))

  const next = await lab.submitted('--upload', lab.files('project', { a: '' }), '--', 'true')

  expect((await lab.ended(next)).state).toBe('succeeded')
})

test('a download does not follow a link that lies in its way', async ({ lab }) => {
  await lab.node('one')
  await lab.ended(await lab.submit('mkdir out; echo x >out/file'))
  const elsewhere = lab.files('elsewhere', { mine: '' })
  symlinkSync(elsewhere, join(lab.files('got/0', { other: '' }), 'out'))

  expect((await lab.cli('download', '1', 'got', '--overwrite')).code).toBe(1)
  expect(lab.filesIn('elsewhere')).toEqual({ mine: '' })
})

test('an upload that could write outside its folder is refused, and leaves nothing', async ({ lab }) => {
  const entry = (path, more) => ({ path, kind: 'file', size: 0, modified: 0, ...more })
  for (const entries of [
    [entry('../up')],
    [entry('/etc/x')],
    [entry('way', { kind: 'link', target: '/tmp' }), entry('way/deep/x')],
    [entry('way/x'), entry('way', { kind: 'link', target: '/tmp' })],
    [entry('x', { kind: 'link', target: '/tmp/x' }), entry('x')],
    [entry('x', { kind: 'copy', target: '/etc/passwd' })],
  ]) {
    const { transfer } = await lab.call('uploads.open')
    await expect(lab.call('uploads.write', { transfer, entries, chunks: [] })).rejects.toMatchObject(
      refusal('unsafePath'),
    )
    await expect(lab.call('uploads.finish', { transfer })).rejects.toMatchObject(refusal('unsafePath'))
  }
  const { transfer } = await lab.call('uploads.open')
  await lab.call('uploads.write', {
    transfer,
    entries: [entry('x', { size: 5 })],
    chunks: [new Uint8Array(2)],
  })
  await expect(lab.call('uploads.finish', { transfer })).rejects.toMatchObject(refusal('filesCutShort'))
  await expect.poll(() => readdirSync(join(lab.data, 'archives'), { recursive: true })).toEqual(['arriving'])
})

test('a node with no room for the snapshot says so, and the job runs on another', async ({ lab }) => {
  await lab.node('small', { folder: '/run/small' })
  lab.files('project', { big: randomBytes(5_000_000) })
  const id = await lab.submitted('--upload', 'project', '--shell', 'echo $LABYARD_NODE $(wc -c <big)')
  await expect
    .poll(async () => (await lab.nodeNamed('small')).problems)
    .toContainEqual({ code: 'launchRefused', params: { detail: expect.stringContaining('No space left') } })

  await lab.node('roomy')

  await lab.ended(id)
  expect(await lab.log(id)).toBe('roomy 5000000\n')
})

test('a task whose node goes away while its files are being sent runs elsewhere', async ({ lab }) => {
  const first = await lab.node('first')
  // Its disk takes the snapshot's first bytes and then stalls.
  first.write(
    'bin/cat',
    '#!/bin/sh\ncase $(readlink /proc/$$/fd/1) in *.part*) exec sleep 600 ;; esac\nexec /bin/cat "$@"',
  )
  chmodSync(first.path('bin/cat'), 0o755)
  lab.files('project', { big: randomBytes(20_000_000) })
  const id = await lab.submitted('--upload', 'project', '--shell', 'echo $LABYARD_NODE')
  await expect.poll(async () => (await lab.job(id)).tasks[0].sent).toBeGreaterThan(0)
  await lab.node('second')

  await first.cutPower()

  expect((await lab.ended(id)).tasks[0]).toMatchObject({ state: 'succeeded', node: 'second', attempts: 1 })
})

test('outputs on a node that is away are reported, and do not count as collected', async ({ lab }) => {
  const [, two] = await Promise.all([
    lab.node('one', { cpuMilli: 1000 }),
    lab.node('two', { cpuMilli: 1000 }),
  ])
  const id = await lab.submitted('--array', '1-2', '--shell', 'echo $LABYARD_NODE >where')
  await lab.ended(id)
  await two.cutPower()
  await expect.poll(async () => (await lab.nodeNamed('two')).state).toBe('unreachable')

  const { code, stderr } = await lab.cli('download', String(id), 'got')

  expect([code, stderr]).toEqual([1, expect.stringContaining('are on two, which does not answer')])
  expect(Object.values(lab.filesIn('got'))).toEqual(['one\n'])
  expect((await lab.job(id)).files).toBe('kept')
})

test('a job in a folder of its own goes only where that is, and its files are never deleted', async ({
  lab,
}) => {
  const [, two] = await Promise.all([lab.node('one'), lab.node('two')])
  await expect(lab.submit('true', { workdir: '~/study' })).rejects.toMatchObject(
    refusal('noNodeHasIt', 'workdir'),
  )
  two.write('study/.keep', '')

  const id = await lab.submitted(
    '--workdir',
    '~/study',
    '--array',
    '9-20',
    '--output',
    'out-{index}.txt',
    '--shell',
    'echo $LABYARD_INDEX >out-$LABYARD_INDEX.txt',
  )

  expect(new Set((await lab.ended(id)).tasks.map(({ node, state }) => `${node} ${state}`))).toEqual(
    new Set(['two succeeded']),
  )
  await lab.json('download', String(id), 'got')
  expect(
    Object.entries(lab.filesIn('got')).filter(
      ([path, text]) => path === `${text.trim()}/out-${text.trim()}.txt`,
    ),
  ).toHaveLength(12)
  await lab.json('clean', String(id))
  expect(two.read('study/out-9.txt')).toBe('9\n')
})

test('a job may wait for a folder that an earlier job makes', async ({ lab }) => {
  const [one] = await Promise.all([lab.node('one'), lab.node('two')])
  const first = await lab.submit(`${gate('go')}; mkdir ~/made`, { node: 'one' })
  const after = [{ id: first, on: 'success' }]
  const [second, never] = [
    await lab.submit('echo $LABYARD_NODE', { workdir: 'made', after }),
    await lab.submit('true', { workdir: 'later', after }),
  ]
  one.write('go', '')

  await lab.ended(second)
  expect(await lab.log(second)).toBe('one\n')
  expect((await lab.job(never)).waiting).toEqual({
    code: 'noNodeHasItYet',
    params: { kind: 'folder', name: 'later' },
  })
  one.write('later/.keep', '')
  expect((await lab.ended(never)).state).toBe('succeeded')
})

test('files are deleted on request, but outputs that nobody has only if that is said too', async ({
  lab,
}) => {
  const machine = await lab.node('one')
  lab.files('project', { 'code.py': '' })
  const quiet = await lab.submitted(
    '--upload',
    'project',
    '--shell',
    'mkdir __pycache__; : >__pycache__/x; chmod 500 __pycache__',
  )
  const fruitful = await lab.submitted('--upload', 'project', '--shell', 'echo changed >code.py')
  const folders = await Promise.all(
    [quiet, fruitful].map(async (id) => machine.path((await lab.ended(id)).tasks[0].folder)),
  )

  const { code, stderr } = await lab.cli('clean', String(quiet), String(fruitful))

  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining(`Job ${fruitful} has outputs that nobody has downloaded`),
  ])
  expect(folders.map(existsSync)).toEqual([false, true])
  await lab.json('clean', String(fruitful), '--even-uncollected')
  expect(existsSync(join(folders[1], '..'))).toBe(false)
  expect((await lab.cli('download', String(fruitful), 'got')).stderr).toContain('have been deleted')
})

test('a task whose snapshot was deleted from the data folder fails and says why', async ({ lab }) => {
  await lab.node('one')
  lab.files('project', { a: '' })
  const id = await lab.submitted('--upload', 'project', '--hold', '--', 'true')
  rmSync(join(lab.data, 'archives'), { recursive: true })
  await lab.json('release', String(id))
  expect(await lab.ended(id)).toMatchObject({ state: 'failed', ending: { code: 'noSnapshot' } })
})
