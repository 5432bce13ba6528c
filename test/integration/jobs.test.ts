import { randomBytes } from 'node:crypto'
import { describe, expect } from 'vitest'
import { gate } from '../lab/lab'
import { refusal, test } from './fixtures'

const AWKWARD = [
  ...[
    'two words',
    `"double" and 'single'`,
    '$(touch ~/ran) `touch ~/ran` $HOME',
    'first\nsecond\n\n',
    '中文参数 🧪',
  ],
  ...['', ' ', '*', '\\n \\', '-n', '--json', '%s', 'a\tb\r', '\u0001\u001f\u007f\u0081ÿ', '; exit 3 #'],
]

describe.for([
  ['dash', {}],
  ['bash', { sh: '/bin/bash', loginShell: '/bin/bash' }],
  ['BusyBox', { sh: '/bin/busybox' }],
])('with %s as sh', ([, machineOptions]) => {
  test('arguments, variables and the folder arrive unchanged', async ({ lab }) => {
    const machine = await lab.node('one', { machine: machineOptions })
    const folder = `it's a "$(folder)" 文件夹`
    machine.write(`${folder}/.keep`, '')
    const variables = AWKWARD.flatMap((value, index) => ['--env', `V${index}=${value}`])
    const names = AWKWARD.map((_, index) => `V${index}`)

    const jobs = [
      await lab.json('submit', '--', 'printf', '%s\\0', ...AWKWARD),
      await lab.json('submit', ...variables, '--', '/usr/bin/printenv', '-0', ...names),
      await lab.json('submit', '--workdir', `~/${folder}`, '--', 'pwd'),
    ].map(({ id }) => String(id))

    expect((await lab.cli('wait', ...jobs)).code).toBe(0)
    const expected = AWKWARD.map((text) => `${text}\0`).join('')
    expect((await lab.cli('logs', jobs[0])).stdout).toBe(expected)
    expect((await lab.cli('logs', jobs[1])).stdout).toBe(expected)
    expect((await lab.cli('logs', jobs[2])).stdout).toBe(`/home/lab/${folder}\n`)
    expect(machine.read('ran')).toBeUndefined()
  })

  test('a task starts with default signals, no stray files open and none of the agent’s variables', async ({
    lab,
  }) => {
    await lab.node('one', { machine: machineOptions })
    const logOf = async (...argv) =>
      lab.log((await lab.ended(await lab.submit('', { command: { argv } }))).id)

    expect(await logOf('grep', '-E', '^Sig(Ign|Blk)', '/proc/self/status')).toMatch(
      /^SigBlk:\s0+\nSigIgn:\s0+\n$/,
    )
    // The fourth is the folder that ls is reading.
    expect(await logOf('/bin/ls', '/proc/self/fd')).toBe('0\n1\n2\n3\n')
    const environment = await logOf('env')
    expect(environment).not.toMatch(/LC_ALL|LABYARD_ORDER/)
    expect(environment).toMatch(/^LABYARD_NODE=one$/m)
  })

  test('the account’s own variables reach a task, and writing to /dev/stderr loses no output', async ({
    lab,
  }) => {
    const machine = await lab.machine('one', { ...machineOptions, loginShell: '/bin/bash' })
    machine.write('.bashrc', `export folder="/data/it's" job=mine line=$'a\\nb' LC_ALL=C.UTF-8`)
    await lab.call('nodes.add', { target: machine.target, fingerprint: machine.fingerprint, dedicated: true })
    const { id } = await lab.ended(
      await lab.submit('echo "$folder $job $line $LC_ALL"; echo warning >/dev/stderr; echo end'),
    )
    expect(await lab.log(id)).toBe("/data/it's mine a\nb C.UTF-8\nwarning\nend\n")
  })

  test('cancel ends children that left the session and shed their environment', async ({ lab }) => {
    const machine = await lab.node('one', { machine: machineOptions })
    const neighbour = await lab.submit('exec sleep 600')
    const id = await lab.submit('(setsid env -i /bin/sleep 601 &); sleep 602 & sleep 603')
    await expect.poll(() => machine.running(/^(\/bin\/)?sleep 60\d$/)).toHaveLength(4)

    await lab.call('jobs.cancel', { ids: [id] })

    expect((await lab.ended(id)).state).toBe('cancelled')
    expect(machine.running(/sleep 60\d$/).map(({ command }) => command)).toEqual(['sleep 600'])
    expect((await lab.job(neighbour)).state).toBe('running')
  })
})

test('a task that ignores TERM keeps its room until it has been killed', async ({ lab }) => {
  const machine = await lab.node('one', { cpuMilli: 1000 })
  const stubborn = await lab.submit(`setsid sh -c 'trap "" TERM; exec sleep 600' & wait`)
  await expect.poll(() => machine.running(/^sleep 600/)).toHaveLength(1)
  const next = await lab.submit('! grep -qsa "^sleep.600" /proc/[0-9]*/cmdline')

  await lab.call('jobs.cancel', { ids: [stubborn] })

  expect(await lab.job(stubborn)).toMatchObject({ state: 'running', cancelRequested: true })
  expect((await lab.ended(next)).state).toBe('succeeded')
  expect((await lab.job(stubborn)).state).toBe('cancelled')
})

test('each way of ending is told apart', async ({ lab }) => {
  await lab.node('one', { cpuMilli: 8000 })
  const endingOf = async (shell, options) => {
    const { state, tasks } = await lab.ended(await lab.submit(shell, options))
    return [state, tasks[0].ending.code, tasks[0].exitCode]
  }
  expect(
    await Promise.all([
      endingOf('true'),
      endingOf('exit 42'),
      endingOf('', { command: { argv: ['no-such-program'] } }),
      endingOf('kill -9 $$'),
      endingOf('trap "exit 7" TERM; kill 0; sleep 5'),
      endingOf('sleep 600', { timeLimitSeconds: 1 }),
      endingOf('kill -9 $PPID'),
      endingOf('kill -9 0'),
    ]),
  ).toEqual([
    ['succeeded', 'exited', 0],
    ['failed', 'exited', 42],
    ['failed', 'exited', 127],
    ['failed', 'exited', 137],
    ['failed', 'exited', 7],
    ['failed', 'timeLimit', 143],
    ['failed', 'vanished', null],
    ['failed', 'vanished', null],
  ])
})

test('what a finished task left running is ended', async ({ lab }) => {
  const machine = await lab.node('one')
  const id = await lab.submit(`setsid sleep 600 & ${gate('go')}`)
  await expect.poll(() => machine.running(/^sleep 600/)).toHaveLength(1)
  machine.write('go', '')
  expect((await lab.ended(id)).state).toBe('succeeded')
  await expect.poll(() => machine.running(/^sleep 600/)).toEqual([])
})

test('a large binary log comes back byte for byte, also when followed', async ({ lab }) => {
  const machine = await lab.node('one')
  const bytes = randomBytes(2_500_000)
  machine.write('bytes', bytes)
  const id = String(await lab.submit(`cat ~/bytes; ${gate('go')}; echo last >&2`))
  const followed = lab.cli('logs', '-f', id)
  await expect.poll(async () => (await lab.cli('logs', id)).bytes.equals(bytes)).toBe(true)
  machine.write('go', '')
  expect((await followed).bytes.equals(Buffer.concat([bytes, Buffer.from('last\n')]))).toBe(true)
})

test('twenty log readers work where sshd allows two channels and the login prints a greeting', async ({
  lab,
}) => {
  const machine = await lab.machine('one', { sshd: ['MaxSessions 2'], loginShell: '/bin/bash' })
  machine.write('.bashrc', 'printf "Welcome!"; printf "mind the gap" >&2')
  await lab.call('nodes.add', { target: machine.target, fingerprint: machine.fingerprint, dedicated: true })
  const ids = await Promise.all(Array.from({ length: 20 }, () => lab.submit('echo job $LABYARD_JOB_ID')))
  await lab.call('jobs.wait', { ids })
  expect(await Promise.all(ids.map((id) => lab.log(id)))).toEqual(ids.map((id) => `job ${id}\n`))
})

test('readings cover the machine and each task’s whole tree', async ({ lab }) => {
  const machine = await lab.node('one', { machine: { memoryMiB: 4096 } })
  machine.setMemoryInUse(1000)
  const hog =
    'x=$(head -c 50000000 /dev/zero | tr "\\0" x); while :; do dd if=/dev/zero of=file bs=64k count=1 conv=fsync 2>/dev/null; done'
  const id = await lab.submit(`cp /bin/bash "a) b (c"; setsid "./a) b (c" -c '${hog}' & wait`)

  await expect.poll(async () => (await lab.job(id)).tasks[0].usage?.memoryMiB).toBeGreaterThan(45)
  await expect.poll(async () => (await lab.job(id)).tasks[0].usage?.cpuMilli).toBeGreaterThan(0)
  const { tasks } = await lab.job(id)
  expect(tasks[0].usage.processes).toBeGreaterThan(1)
  expect(tasks[0].peakMemoryMiB).toBeLessThan(500)
  const { reading } = await lab.call('nodes.show', { name: 'one' })
  expect(reading).toMatchObject({ machine: { memoryMiB: 4096 }, availableMemoryMiB: 3096 })
  expect(reading.load).toHaveLength(3)
  expect(reading.disk.freeMiB).toBeGreaterThan(0)
  expect(reading.cpuMilli).toBeGreaterThan(0)
})

test('a job waits while outside work holds the memory, says so, and starts when it is free', async ({
  lab,
}) => {
  const machine = await lab.node('one', { machine: { memoryMiB: 8192 } })
  machine.setMemoryInUse(4000)
  await expect.poll(async () => (await lab.call('nodes.list'))[0].outside.memoryMiB).toBe(4000)

  const { id } = await lab.json('submit', '--memory', '4G', '--', 'true')

  expect(await lab.json('show', String(id))).toMatchObject({
    state: 'waiting',
    waiting: { code: 'outsideUse', message: expect.stringMatching(/4 GiB of memory.* one.* 3.9 GiB/) },
  })
  machine.setMemoryInUse(0)
  expect((await lab.ended(id)).state).toBe('succeeded')
})

test('a node that cannot start tasks gives them back, and they run elsewhere', async ({ lab }) => {
  await lab.node('full', { folder: '/run/small' })
  await lab.ended(await lab.submit('cat /dev/zero >/run/small/filler; seq 100000'))
  const id = await lab.submit('echo $LABYARD_NODE')
  await expect
    .poll(async () => (await lab.call('nodes.list'))[0])
    .toMatchObject({ state: 'unhealthy', problem: { code: 'launchRefused' } })
  expect(await lab.job(id)).toMatchObject({
    state: 'waiting',
    startedAt: null,
    waiting: { code: 'nodesUnavailable' },
  })

  await lab.node('roomy')

  await lab.ended(id)
  expect(await lab.log(id)).toBe('roomy\n')
})

test('the longest command that is accepted also runs', async ({ lab }) => {
  await lab.node('one')
  const argv = ['sh', '-c', 'echo $#', 'sh', ...Array(20_000).fill('四')]
  await lab.ended(await lab.submit('', { command: { argv }, env: { BIG: 'x\n'.repeat(11_000) } }))
  expect(await lab.log(1)).toBe('20000\n')
  await expect(lab.submit('', { command: { argv }, env: { BIG: 'x'.repeat(23_000) } })).rejects.toMatchObject(
    refusal('jobTooLarge', 'env'),
  )
})
