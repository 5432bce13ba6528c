import { chmodSync, existsSync, readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { gate } from '../lab/lab'
import { CHATTER, GERMAN, NOEXEC_TMP, ONLY_BUSYBOX, replacing } from '../lab/oddities'
import { refusal, test } from './fixtures'

const FISH = '.config/fish/config.fish'
const MACHINES = {
  'fish, chatter, gawk, German and a noexec /tmp': {
    loginShell: '/usr/bin/fish',
    atBoot: [GERMAN.atBoot, NOEXEC_TMP, replacing('/usr/bin/awk', '/usr/bin/gawk')].join('\n'),
    sshd: [GERMAN.sshd],
    files: { [FISH]: CHATTER },
    says: [
      '/usr/bin/printf %.1f 1; awk -W version | head -c 7; grep -c " /tmp .*noexec" /proc/mounts',
      '1,0GNU Awk1\n',
    ],
  },
  'tcsh, chatter, mawk, bash as sh and MaxSessions 2': {
    loginShell: '/usr/bin/tcsh',
    atBoot: [replacing('/usr/bin/awk', '/usr/bin/mawk'), replacing('/bin/sh', '/bin/bash')].join('\n'),
    sshd: ['MaxSessions 2'],
    files: { '.cshrc': CHATTER },
    says: [`awk -W version 2>&1 | head -c 4; sh -c 'echo \${BASH_VERSION:+bash}'`, 'mawkbash\n'],
  },
  'zsh, chatter, and bash as sh in German': {
    loginShell: '/usr/bin/zsh',
    atBoot: [GERMAN.atBoot, replacing('/bin/sh', '/bin/bash')].join('\n'),
    sshd: [GERMAN.sshd],
    files: { '.zshenv': CHATTER },
    says: ['echo $SHELL $LC_ALL', '/usr/bin/zsh de_DE\n'],
  },
  'dropbear and nothing but BusyBox': {
    dropbear: true,
    atBoot: ONLY_BUSYBOX,
    says: ['readlink /bin/tar; readlink /bin/awk; ls /bin | grep -c bash', 'busybox\nbusybox\n0\n'],
  },
  'bash that switches to fish at a login, and to zsh otherwise': {
    loginShell: '/bin/bash',
    files: {
      '.bash_profile': 'exec fish\n',
      '.bashrc': `${CHATTER}case $- in *i*) exec fish ;; esac\nexec zsh\n`,
    },
    says: ['echo $SHELL', '/bin/bash\n'],
  },
}

async function addAwkward(lab, name, { files = {}, ...options }, offer = {}) {
  const machine = await lab.machine(name, options)
  for (const [path, text] of Object.entries(files)) machine.write(path, text)
  const { target, fingerprint } = machine
  const { warnings } = await lab.call('nodes.add', {
    target,
    fingerprint,
    dedicated: true,
    cpuMilli: 16_000,
    ...offer,
  })
  return Object.assign(machine, { warnings })
}

const WORKLOAD = {
  async files({ lab, expect }) {
    const folder = lab.files('code', {
      'run.sh': '#!/bin/sh\nmkdir out; tr a-z A-Z <"in put" >out/数据.txt\n',
      'in put': 'abc',
    })
    chmodSync(join(folder, 'run.sh'), 0o755)
    const id = await lab.submitted('--upload', folder, '--output', 'out/*', '--', './run.sh')
    await lab.ended(id)
    expect(await lab.log(id)).toBe('')
    await lab.json('download', String(id), 'results')
    expect(Object.values(lab.filesIn('results'))).toEqual(['ABC'])
  },

  async logs({ lab, expect }) {
    const { id } = await lab.ended(await lab.submit('echo 训练; seq 30000; echo Loss: 0.5 >&2; exit 3'))
    const log = await lab.log(id)
    expect([(await lab.job(id)).tasks[0].exitCode, log.split('\n').length, log.slice(0, 2)]).toEqual([
      3,
      30_003,
      '训练',
    ])
    expect((await lab.call('jobs.searchLog', { id, text: 'loss' })).offsets).toEqual([
      Buffer.from(log).indexOf('Loss'),
    ])
  },

  async readingsAndCancel({ lab, expect, machine }) {
    const holder = `awk 'BEGIN { s = "x"; for (n = 0; n < 25; n++) s = s s; system("echo full; sleep 600") }'`
    const id = await lab.submit(`(trap '' TERM; exec setsid env -i sleep 601 &); ${holder}`, {
      memoryMiB: 256,
    })
    await expect.poll(async () => (await lab.job(id)).tasks[0].usage?.memoryMiB).toBeGreaterThan(31)
    await expect.poll(async () => (await lab.nodeNamed('odd')).reading.disk?.totalMiB).toBeGreaterThan(0)
    expect(machine.running(/^sleep 601/)).toHaveLength(1)
    await lab.call('jobs.cancel', { ids: [id] })
    expect([(await lab.ended(id)).state, machine.running(/^sleep 60[01]/)]).toEqual(['cancelled', []])
  },

  async limits({ lab, expect }) {
    const hog = `exec awk 'BEGIN { s = "x"; for (n = 0; n < 26; n++) s = s s; system("sleep 602") }'`
    const ids = [
      await lab.submit('sleep 603', { timeLimitSeconds: 1 }),
      await lab.submit(hog, { memoryMiB: 16 }),
    ]
    const jobs = await Promise.all(ids.map((id) => lab.ended(id)))
    expect(jobs.map(({ tasks }) => tasks[0].ending.code)).toEqual(['timeLimit', 'memoryLimit'])
  },

  async driver({ lab, expect }) {
    const lines = [
      'labyard-driver request part --memory 16M -- echo 42',
      'labyard-driver wait part',
      'labyard-driver log part',
    ]
    const { id, state } = await lab.ended(
      await lab.submit(lines.join(' && '), { driver: true, cpuMilli: 100 }),
    )
    expect([await lab.log(id), state]).toEqual([expect.stringMatching(/succeeded.*\n42\n$/), 'succeeded'])
  },
}

test.concurrent.for(Object.keys(MACHINES))(
  'the whole agent works with %s, and without SFTP',
  async (kind, { lab, expect }) => {
    const {
      says: [question, answer],
      ...options
    } = MACHINES[kind]
    const machine = await addAwkward(lab, 'odd', options)
    expect(machine.warnings).toEqual([])
    await lab.editQueues((plan) => (plan.root.strictMemory = true))
    expect(await lab.log((await lab.ended(await lab.submit(question))).id)).toBe(answer)

    await Promise.all(Object.values(WORKLOAD).map((part) => part({ lab, expect, machine })))

    await lab.call('nodes.remove', { name: 'odd', outputs: 'delete' })
    expect(existsSync(machine.path('.labyard'))).toBe(false)
    await expect.poll(() => machine.running(/agent\/|sleep/)).toEqual([])
  },
)

test.concurrent(
  'a .bashrc that hands even commands to fish is named, with the line that mends it',
  async ({ lab, expect }) => {
    const adding = addAwkward(lab, 'odd', { loginShell: '/bin/bash', files: { '.bashrc': 'exec fish\n' } })
    await expect(adding).rejects.toMatchObject(refusal('loginRunsFish'))
  },
)

test.concurrent('a folder on a noexec disk runs commands, and is warned of', async ({ lab, expect }) => {
  const { warnings } = await addAwkward(lab, 'odd', { atBoot: NOEXEC_TMP }, { folder: '/var/tmp' })
  expect(warnings).toEqual([{ code: 'folderNoexec', params: { folder: '/var/tmp' } }])
  expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')
})

test.concurrent(
  'nodes that share a home keep their tasks and files apart, and one outlasts the other’s removal',
  async ({ lab, expect }) => {
    const one = await lab.node('one')
    const two = await lab.node('two', { machine: { homeOf: one } })
    const start = (node) => lab.submit(`hostname; ${gate('go')}; hostname`, { node })
    const [first, second] = [await start('one'), await start('two')]
    for (const id of [first, second]) await expect.poll(() => lab.log(id)).not.toBe('')
    expect(readdirSync(one.path('.labyard'))).toHaveLength(2)

    await lab.call('jobs.cancel', { ids: [first] })
    await lab.ended(first)
    await lab.call('nodes.remove', { name: 'one', outputs: 'delete' })
    two.write('go', '')
    expect(await lab.log((await lab.ended(second)).id)).toBe('two\ntwo\n')
    expect(readdirSync(one.path('.labyard'))).toHaveLength(1)
  },
)

test('twenty log views and a sweep of 200 with a folder work together under MaxSessions 2', async ({
  lab,
  expect,
}) => {
  const machine = await lab.node('one', { machine: { sshd: ['MaxSessions 2'] } })
  const watched = await lab.submit(`echo start; ${gate('go')}; echo end`)
  await expect.poll(() => lab.log(watched)).toBe('start\n')
  let isSwept = false
  const view = async () => {
    while (!isSwept) expect(await lab.log(watched)).toBe('start\n')
  }
  const views = Promise.all(Array.from({ length: 20 }, view))

  const folder = lab.files('code', { 'word.txt': 'hello' })
  const id = await lab.submitted(
    '--upload',
    folder,
    '--array',
    '1-200',
    '--output',
    'copy',
    '--',
    'cp',
    'word.txt',
    'copy',
  )
  expect((await lab.ended(id)).state).toBe('succeeded')
  await lab.json('download', String(id), 'results')
  isSwept = true
  await views
  expect(Object.values(lab.filesIn('results')).filter((text) => text === 'hello')).toHaveLength(200)
  machine.write('go', '')
  expect(await lab.log((await lab.ended(watched)).id)).toBe('start\nend\n')
})

test.concurrent(
  'the install calls no sudo, downloads nothing and brings no binary',
  async ({ lab, expect }) => {
    const spies = ['sudo', 'su', 'curl', 'wget'].map(
      (name) =>
        `rm -f /run/bin/${name}; printf '#!/bin/sh\\necho ${name} >>~/called' >/run/bin/${name}; chmod 755 /run/bin/${name}`,
    )
    const machine = await addAwkward(lab, 'odd', { atBoot: [ONLY_BUSYBOX, ...spies].join('\n') })
    // The job's own call shows that one would be noticed.
    await lab.ended(await lab.submit('/bin/sudo'))
    const installed = Object.values(
      lab.filesIn(relative(lab.home, machine.path(`${(await lab.nodeNamed('odd')).root}/agent`))),
    )
    expect([machine.read('called'), installed.filter((text) => text.includes('\0'))]).toEqual(['sudo\n', []])
  },
)
