import { statSync } from 'node:fs'
import { join } from 'node:path'
import { Chores } from '../../src-main/controller/use/chores'
import { Recorder } from '../../src-main/controller/use/recorder'
import { usageReport } from '../../src-main/controller/use/report'
import { UNSTARTED } from '../../src-main/model/job'
import { mapMeasures } from '../../src-main/model/use'
import { dayOf, formatDay } from '../../src-main/model/use-days'
import { bucketOf, LINES, minuteOf, TIERS } from '../../src-main/model/use-series'
import { Store } from '../../src-main/store/store'
import { medianOf, millisecondsOf, report } from './measure'

const [NODES, QUEUES, RUNNING, JOBS, MEMBERS] = [50, 100, 1000, 1_000_000, 50]
/** Pairs of a member and a queue that are active on every day. */
const HOLDERS = 300
/** One job in this many is written, and the size of their tables is scaled up. */
const JOB_SAMPLE = 20
const DAY_MS = 86_400_000
const JOB_MS = (365 * DAY_MS * RUNNING) / JOBS

const some = (scale) => Math.round(scale * (0.5 + Math.random()))
const sumsOf = (ms) => ({
  longestMs: some(ms),
  ...mapMeasures(() => ({
    ...{ booked: some(ms * 4000), asked: some(ms * 4000), used: some(ms * 3000) },
    ...{ measuredMs: some(ms), peak: some(4000), peakPercent: some(90) },
  })),
})
const specOf = (index) => ({
  command: { shell: `python train.py --config configs/base.yaml --seed ${index}` },
  workdir: '/home/someone/projects/study',
  ...{ env: {}, request: { cpuMilli: 4000, memoryMiB: 8192, gpus: 1 }, placement: {}, restartable: false },
})

/** Every job succeeds, uses a GPU and has a command of its own, which is what takes most room. */
function addJobs(store, now) {
  for (let index = 0; index < JOBS / JOB_SAMPLE; index++) {
    const spec = specOf(index)
    const times = { submittedAt: now, startedAt: now, endedAt: now }
    const job = store.jobs.insert({
      ...{ name: spec.command.shell, member: `member${index % MEMBERS}`, queue: 'root.group.queue', spec },
      ...{
        ...UNSTARTED,
        priority: 0,
        taskCount: 1,
        state: 'succeeded',
        succeededTasks: 1,
        held: false,
        steering: null,
      },
      ...{ files: 'logsOnly', filesAt: now, ...times },
    })
    const nodeId = `0123456789${index % NODES}`
    const attempt = {
      ...{
        id: '1'.repeat(18),
        jobId: job.id,
        position: 0,
        sequel: null,
        nodeId,
        nodeName: 'node-12',
        account: null,
        bootId: 'b'.repeat(36),
      },
      ...{ root: `/home/lab/.labyard/labyard-${nodeId}`, confirmed: true, intent: 'run', ...times },
      ...{ cause: 'exited', exitCode: 0, peakMemoryMiB: 4000, cpuSeconds: 1234.56, stoppedAtMiB: null },
      grant: { cards: [`GPU-${'c'.repeat(36)}`], cores: [] },
    }
    store.jobs.update(job)
    store.attempts.insert(attempt)
    store.attempts.update(attempt)
    store.use.add(job.id, sumsOf(JOB_MS))
    store.use.noteSuccess(job)
  }
}

/** What is left of a year once it has been thinned: every tier is full, and every line has a value. */
async function addPoints(store, now) {
  const pointOf = (kind) => ({ samples: 200, values: LINES[kind].map(() => some(1000)) })
  const [node, queue, job] = ['node', 'queue', 'job'].map(pointOf)
  const everything = [
    ...Array.from({ length: RUNNING }, (_, index) => [`j${JOBS - index}`, job]),
    ...Array.from({ length: NODES }, (_, index) => [`n0123456789${index}`, node]),
    ...Array.from({ length: QUEUES }, (_, index) => [`qroot.group.queue${index}`, queue]),
  ]
  for (const tier of TIERS) {
    const last = bucketOf(minuteOf(now), tier)
    for (let bucket = last - tier.kept / tier.step; bucket <= last; bucket++)
      for (const [subject, point] of everything) store.series.add(tier, bucket, subject, point)
    await store.committed()
  }
}

/** The longest that anything else had to wait while the chore ran, commits included. */
async function longestStall(clock, chore) {
  const chores = new Chores(clock)
  let longest = 0
  chores.add(chore)
  for (let spare = 3; spare > 0; spare -= chores.waiting.length === 0 ? 1 : 0)
    longest = Math.max(longest, await millisecondsOf(() => new Promise(setImmediate)))
  return longest
}

export async function history(lab) {
  const file = join(lab.folder, 'year.sqlite')
  const store = new Store(file, {
    defer: (commit) => setImmediate(() => setImmediate(commit)),
    onFailure: console.error,
  })
  const megabytes = async () => {
    await store.committed()
    store.connection.all('PRAGMA wal_checkpoint(TRUNCATE)')
    return statSync(file).size / 1e6
  }
  let now = Date.now()
  const clock = { now: () => now, soon: setImmediate }
  const today = dayOf(now)

  addJobs(store, now)
  const ofJobs = await megabytes()
  for (let day = today - 364; day <= today; day++)
    for (let holder = 0; holder < HOLDERS; holder++)
      store.report.add(day, {
        member: `member${holder % MEMBERS}`,
        queue: `root.group.queue${Math.floor(holder / 3)}`,
        sums: sumsOf(3 * DAY_MS),
      })
  await addPoints(store, now)
  const ofHistory = (await megabytes()) - ofJobs
  report('A year’s charts and reports, 50 nodes, 100 queues, 1,000 running tasks', ofHistory, ' MB')
  report('The database with that and 1,000,000 jobs', ofHistory + ofJobs * JOB_SAMPLE, ' MB', { aim: 1000 })

  const use = new Recorder({ store, clock })
  const time = (work, runs = 9) => medianOf(runs, (run) => millisecondsOf(() => work(run)))
  const year = { from: formatDay(today - 364), by: 'both' }
  report(
    'A year’s usage report, 300 rows',
    await time(() => usageReport({ context: { use, clock } }, year)),
    ' ms',
    { aim: 100 },
  )
  report(
    'A node’s charts for a year',
    await time(() => use.series.between('node', '01234567891', now - 365 * DAY_MS, now)),
    ' ms',
  )
  const lookUp = (index) => store.use.pastUse(`member${index % MEMBERS}`, specOf(index))
  report('Past use of a command', 1000 * (await time(lookUp, 5000)), ' µs', { aim: 100 })

  const emptyJob = (id) => {
    const record = { id, member: 'member1', queue: 'root.group.queue1', spec: specOf(id) }
    const end = {
      id: String(id),
      startedAt: now - 5,
      endedAt: now,
      cause: 'exited',
      exitCode: 0,
      cpuSeconds: 0,
    }
    const attempt = { job: { record }, booking: record.spec, record: end }
    use.accounts.open(attempt)
    use.accounts.close(attempt)
    store.use.noteSuccess(record)
  }
  report('Accounting for an empty job', 1000 * (await time((run) => emptyJob(JOBS + run), 5000)), ' µs')

  const sample = Object.fromEntries(LINES.job.map((line) => [line, 1]))
  for (let index = 0; index < RUNNING; index++) use.series.add('job', JOBS - index, sample)
  const stalls = {
    'saving a minute of 1,000 jobs': use.series.save(),
    'deleting a node': use.series.delete('node', '01234567891'),
  }
  for (const [name, chore] of Object.entries(stalls))
    report(`Longest stall, ${name}`, await longestStall(clock, chore), ' ms', { aim: 50 })
  now += 14 * 3_600_000
  report(
    'Longest stall, thinning after 14 h asleep',
    await longestStall(
      clock,
      use.series.thin(() => false),
    ),
    ' ms',
    { aim: 50 },
  )
  store.close()
}
