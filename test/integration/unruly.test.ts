import { readFileSync, rmSync } from 'node:fs'
import { gate, indexes } from '../lab/lab'
import { sabotage } from '../lab/oddities'
import { test } from './fixtures'

async function saboteur(lab, name, program, line) {
  const machine = await lab.machine(name)
  sabotage(machine, program, line)
  await lab.call('nodes.add', { target: machine.target, fingerprint: machine.fingerprint, dedicated: true })
  return machine
}

const peakMiB = (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024
/** Not in the probes' use of grep, whose output the node itself would collect. */
const inReadings = (line) => `case $1 in -sHv) ${line} ;; esac`
const readLog = (lab, id) => lab.log(id)
const download = (lab, id) => lab.cli('download', String(id), `results-${id}`, '--only', 'result')

/** A program that the channel runs, what it does instead, and what makes Labyard use that channel. Events use descriptor 3. */
const FLOODS = {
  'control-replies': ['grep', inReadings('exec yes')],
  'control-events': ['grep', inReadings('exec yes "asked 123456789123456789" >&3')],
  'control-one-line': ['grep', inReadings('exec cat /dev/zero >&3')],
  'log-replies': ['head', 'exec cat /dev/urandom', readLog],
  'log-events': ['head', 'exec yes >&3', readLog],
  'bulk-replies': ['tar', 'exec cat /dev/zero', download],
  'bulk-events': ['tar', 'exec yes >&3', download],
}

test.concurrent(
  'a node that floods any channel is cut off alone, and its tasks carry on',
  async ({ lab, expect }) => {
    await lab.node('sound')
    const unruly = await Promise.all(
      Object.entries(FLOODS).map(async ([name, [program, line, use]]) => {
        const machine = await saboteur(lab, name, program, line)
        const id = await lab.submit(`echo 1 >result; echo up; ${gate('go')}`, { node: name })
        await expect.poll(() => lab.log(id)).toBe('up\n')
        return { name, machine, id, use }
      }),
    )
    const before = peakMiB(lab.pid)

    for (const { machine, id, use } of unruly) {
      machine.write('trigger', '')
      use?.(lab, id).catch(() => {})
    }
    const sweep = await lab.submit('true', { node: 'sound', sweep: indexes(20) })
    for (const { name } of unruly)
      await expect
        .poll(() => lab.nodeNamed(name), { message: name, timeout: 20_000 })
        .toMatchObject({ state: 'unreachable', problem: { code: 'sentGarbage', params: { kind: 'flood' } } })
    expect([(await lab.ended(sweep)).state, (await lab.nodeNamed('sound')).state]).toEqual([
      'succeeded',
      'ready',
    ])
    // Left to run, each of them would bring that much in a second or two.
    expect(peakMiB(lab.pid) - before).toBeLessThan(200)

    for (const { machine } of unruly) {
      await expect.poll(() => machine.running(/^(yes|cat \/dev)/)).toEqual([])
      rmSync(machine.path('trigger'))
      machine.write('go', '')
    }
    await lab.call('nodes.retry')
    for (const { id } of unruly) expect((await lab.ended(id)).state).toBe('succeeded')
  },
)

test.concurrent(
  'a node whose readings are garbage is left with its size unchanged, and returns by itself',
  async ({ lab, expect }) => {
    const machine = await saboteur(lab, 'one', 'grep', inReadings('exec head -c 99999 /dev/urandom'))
    const { offer } = await lab.nodeNamed('one')
    machine.write('trigger', '')
    await expect
      .poll(() => lab.nodeNamed('one'))
      .toMatchObject({ state: 'unreachable', problem: { code: 'senselessReading' }, offer })
    rmSync(machine.path('trigger'))
    await expect.poll(async () => (await lab.nodeNamed('one')).state).toBe('ready')
  },
)

test.concurrent(
  'a df that hangs on a dead mount has one copy, and readings and tasks go on',
  async ({ lab, expect }) => {
    const machine = await lab.machine('one')
    sabotage(machine, 'df', 'echo >>~/calls; trap "" TERM; exec sleep 604')
    machine.write('trigger', '')
    await lab.call('nodes.add', { target: machine.target, fingerprint: machine.fingerprint, dedicated: true })
    // Each connection asks at once.
    await lab.killController()
    await lab.serve()
    expect((await lab.ended(await lab.submit('true'))).state).toBe('succeeded')
    const { at } = (await lab.nodeNamed('one')).reading
    await expect.poll(async () => (await lab.nodeNamed('one')).reading.at).toBeGreaterThan(at)
    expect(await lab.nodeNamed('one')).toMatchObject({ state: 'ready', reading: { disk: null } })
    expect([machine.read('calls'), machine.running(/^sleep 604/).length]).toEqual(['\n', 1])
  },
)

test.concurrent(
  'after a reboot, stored pids that now belong to someone else keep no task alive and get no signal',
  async ({ lab, expect }) => {
    const [one, two] = await Promise.all([lab.node('one'), lab.node('two')])
    const id = await lab.submit('echo up; sleep 600', { node: 'one' })
    await expect.poll(() => lab.log(id)).toBe('up\n')
    const stored = [
      `${(await lab.job(id)).tasks[0].folder}/../runner`,
      `${(await lab.nodeNamed('two')).root}/supervisor`,
    ]
    await two.cutPower()
    await expect.poll(async () => (await lab.nodeNamed('two')).state).toBe('unreachable')
    await lab.call('nodes.declareLost', { name: 'two' })
    await lab.killController()
    await one.cutPower()

    // Even the start time is the same.
    const takeOver = [`echo $$ >${stored[0]}`, `echo $$:$(cut -d ' ' -f 22 /proc/$$/stat) >${stored[1]}`]
    for (const [index, machine] of [one, two].entries()) {
      lab.logIn(await machine.boot(), `${takeOver[index].replace('/work/..', '')}; exec sleep 605`)
      await expect.poll(() => machine.running(/^sleep 605/)).toHaveLength(1)
    }
    await lab.serve()
    expect((await lab.ended(id)).tasks[0].ending.code).toBe('rebooted')
    for (const name of ['one', 'two']) await lab.call('nodes.remove', { name, outputs: 'delete' })
    expect([one, two].map((machine) => machine.running(/^sleep 605/).length)).toEqual([1, 1])
  },
)
