import { indexes } from '../lab/lab'
import { goTo, launchApp } from '../lab/window'
import { clickToPaint } from './in-page'
import { medianOf, millisecondsOf, report } from './measure'

const TASKS = 100_000
const RUN = 3000

async function submissions(lab) {
  const rows = Array.from(
    { length: TASKS },
    (_, at) => `${1 / (at + 1)},${at % 7},resnet${at % 50},data/part-${at}.bin`,
  )
  lab.files('.', { 'runs.csv': ['lr,seed,model,input', ...rows].join('\r\n') })
  const timeOf = (...sweep) =>
    medianOf(5, async () => {
      let id
      const milliseconds = await millisecondsOf(
        async () => (id = await lab.submitted(...sweep, '--', 'sleep', '600')),
      )
      await lab.call('jobs.cancel', { ids: [id] })
      await lab.call('jobs.wait', { ids: [id] })
      return milliseconds
    })
  const peer = ['one task', await timeOf()]
  for (const [kind, sweep] of [
    ['indexes', ['--array', `1-${TASKS}`]],
    ['a grid', ['--grid', 'a=1..100', '--grid', 'b=1..1000']],
    ['a CSV', ['--csv', 'runs.csv']],
  ])
    report(`\`labyard submit\`, 100,000 tasks from ${kind}`, await timeOf(...sweep), ' ms', {
      aim: 1000,
      peer,
    })
}

async function tasksPerSecond(lab, count, more) {
  const milliseconds = await millisecondsOf(async () => {
    const id = await lab.submit('', { command: { argv: ['true'] }, sweep: indexes(count), ...more })
    await lab.call('jobs.wait', { ids: [id] })
  })
  return (count * 1000) / milliseconds
}

export async function sweeps(lab) {
  await lab.serve()
  await lab.call('settings.update', { adminName: 'admin' })
  for (const name of ['one', 'two', 'three']) await lab.node(name, { cpuMilli: 16_000 })
  await submissions(lab)

  const plain = await tasksPerSecond(lab, RUN)
  report('Empty tasks of a sweep, a second', plain, '')
  const { upload } = await lab.call('jobs.describe', {
    id: await lab.submitted('--upload', lab.files('code', { 'a.py': 'pass' }), '--', 'true'),
  })
  report('The same, each in its copy of a folder', await tasksPerSecond(lab, RUN, { upload }), '', {
    peer: ['without', plain],
  })

  const driver = await lab.submit(
    'for n in $(seq 100); do labyard-driver request $n --memory 32M -- true; labyard-driver wait $n; done',
    { driver: true },
  )
  const { startedAt, endedAt } = await lab.ended(driver)
  report("A driver's round: ask for a task and wait for it", (endedAt - startedAt) / 100, ' ms')

  const id = await lab.submit('sleep 600', { name: 'large', sweep: indexes(TASKS) })
  report(
    '`labyard show --json`, 100,000 tasks',
    await millisecondsOf(() => lab.json('show', String(id))),
    ' ms',
  )
  await lab.killController()
  const { page } = await launchApp(lab)
  const open = await medianOf(5, async () => {
    await goTo(page, 'Jobs')
    return clickToPaint(page.getByRole('link', { name: 'large' }), '.cells button')
  })
  report('Window: open a job of 100,000 tasks', open, ' ms')
}
