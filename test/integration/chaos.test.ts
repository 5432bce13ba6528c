import { expect } from 'vitest'
import { seeded } from '../simulation/virtual-clock'
import { test } from './fixtures'

const [ROUNDS, JOBS_A_ROUND] = [20, 50]
const codeOf = (id) => (id % 7 === 0 ? id % 5 : 0)
/** The working folder is named after the attempt. */
const LINE = `mark() { echo "$1 $LABYARD_JOB_ID $PWD" >>~/runs; }; mark start; sleep 0.$((LABYARD_JOB_ID % 4))
mark end; exit $((LABYARD_JOB_ID % 7 ? 0 : LABYARD_JOB_ID % 5))`

test(
  '1,000 jobs come through kill -9, cut links and reboots: none lost, run twice or misreported',
  { timeout: 400_000 },
  async ({ lab }) => {
    const random = seeded(Number(process.env.SEED ?? 1))
    const machines = await Promise.all(
      ['a', 'b', 'c'].map((name) => lab.node(name, { cpuMilli: 16_000, unpluggable: true })),
    )
    const marks = () =>
      machines.flatMap(({ name }, at) =>
        (machines[at].read('runs')?.match(/.+/g) ?? []).map((line) => {
          const [kind, id, folder] = line.split(' ')
          return { kind, id: Number(id), folder, node: name }
        }),
      )
    const reboots = []
    const FAULTS = [
      () => lab.killController().then(() => lab.serve()),
      ({ cable }) => (cable.unplug(), cable.plugIn()),
      () => lab.killController().then(() => lab.serve()),
      ({ cable }) => (cable.silence(), cable.plugIn()),
      async (machine) => {
        await machine.cutPower()
        const unfinished = await lab.call('jobs.list', {
          states: ['waiting', 'running', 'unknown'],
          limit: 1000,
        })
        reboots.push({ node: machine.name, before: new Set(unfinished.map(({ id }) => id)) })
        await machine.boot()
      },
    ]

    const ids = []
    for (let round = 0; round < ROUNDS; round++) {
      ids.push(...(await Promise.all(Array.from({ length: JOBS_A_ROUND }, () => lab.submit(LINE)))))
      // Each fault strikes at another depth of a flood of launches.
      const depth = marks().length + random.between(5, JOBS_A_ROUND)
      await expect.poll(() => marks().length, { interval: 5 }).toBeGreaterThanOrEqual(depth)
      await FAULTS[round % FAULTS.length](random.oneOf(machines))
      await lab.call('nodes.retry', { hasSlept: true })
    }
    await lab.call('jobs.wait', { ids })

    const byJob = Map.groupBy(marks(), ({ id }) => id)
    const cutShort = []
    for (const id of ids) {
      const {
        state,
        tasks: [task],
      } = await lab.job(id)
      const seen = byJob.get(id) ?? []
      const whole = ['start', 'end'].map((kind) => ({ kind, id, folder: task.folder, node: task.node }))
      expect(task.attempts).toBe(1)
      if (task.ending.code === 'rebooted') {
        cutShort.push(id)
        expect(seen).toEqual(whole.slice(0, seen.length))
        expect(reboots.some(({ node, before }) => node === task.node && before.has(id))).toBe(true)
      } else {
        expect(seen).toEqual(whole)
        expect([state, task.exitCode]).toEqual([codeOf(id) === 0 ? 'succeeded' : 'failed', codeOf(id)])
      }
    }
    expect([...byJob.keys()].filter((id) => !ids.includes(id))).toEqual([])
    expect(new Set(ids).size).toBe(1000)
    // A reboot can take no more than its node held.
    expect(cutShort.length).toBeGreaterThan(0)
    expect(cutShort.length).toBeLessThanOrEqual(reboots.length * 16)
  },
)
