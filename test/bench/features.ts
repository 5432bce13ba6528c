// The commands that no other part times, in a lab of the usual size and in one of ten times that.
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { computerBeside, moveToStation } from '../lab/station'
import { failedJobs, fill, heldJobs, publicKey, USUAL } from './feature-lab'
import { median, millisecondsOf, report } from './measure'
import { leafNumber } from './trees'

const [SCALE, DELAY_MS] = [10, 50]
/** Over the link the round trips count for most, and they do not vary. */
const RUNS = { near: 3, far: 1 }
const LINK = `${DELAY_MS} ms link`
const UNITS = { history: 'jobs', chosen: 'jobs', failed: 'jobs', megabytes: 'MB' }

/** Stands in for a reader that costs nothing, so that only the command is timed. */
async function timed(lab, words, expectedCode = 0) {
  const start = performance.now()
  const child = lab.spawn(...words.flat().map(String))
  child.stdin.end()
  child.stdout.resume()
  const [complaint, [code]] = await Promise.all([text(child.stderr), once(child, 'close')])
  if (code !== expectedCode) throw new Error(`labyard ${words[0]} exited with ${code}: ${complaint}`)
  return performance.now() - start
}

/** Times each command once, and tells `note` its name, the size that it depends on, and its time. */
async function timeCommands(lab, { size, jobs }, run, note) {
  const time = async (name, sizeName, words, code) => note(name, sizeName, await timed(lab, words, code))

  await time('list', 'history', ['list'])
  await time('list --json', 'history', ['list', '--json'])
  await time('list --search', 'history', ['list', '--search', 'nowhere'])
  await time('show --json', 'tasks', ['show', jobs.sweep, '--json'])
  await time('show --csv', 'tasks', ['show', jobs.sweep, '--csv'])

  const held = await heldJobs(lab, size.chosen)
  await time('move', 'chosen', ['move', held.join(), leafNumber(1)])
  await time('hold', 'chosen', ['hold', held])
  await time('cancel', 'chosen', ['cancel', held])

  const failed = await failedJobs(lab, size)
  await time('wait, failed', 'failed', ['wait', failed], 1)
  await time('rerun', 'failed', ['rerun', failed])
  await lab.call('jobs.wait', { ids: failed })
  await time('clean', 'failed', ['clean', failed])

  await time('queue export', 'queues', ['queue', 'export', '--format', 'capacity'])
  await time('queue set', 'queues', ['queue', 'set', leafNumber(2), '--maximum', '50%'])
  await time('queue import', 'queues', ['queue', 'import', 'queues.xml', '--default-queue', leafNumber(0)])
  await time('member add --key', 'members', ['member', 'add', `new-${run}`, '--key', publicKey()])
  await time('member list', 'members', ['member', 'list'])
  await time('usage', 'members', ['usage'])
  await time('audit', 'history', ['audit'])
  await time('template save', 'templates', ['template', 'save', `new-${run}`, '--', 'true'])
  await time('submit --file', 'stages', ['submit', '--hold', '--file', 'job.yaml'])
  await time('submit --upload', 'files', ['submit', '--hold', '--upload', 'code', '--', 'true'])

  await time('logs', 'megabytes', ['logs', jobs.log])
  await time('logs --grep', 'megabytes', ['logs', jobs.log, '--grep', 'last'])
  await time('download', 'megabytes', ['download', jobs.large, `large-${run}`])
  await time('download', 'files', ['download', jobs.small, `small-${run}`])
}

/** The times of each measure, by its words. */
async function timeLab(lab, scale) {
  const times = new Map()
  const note = (measure, time) => times.set(measure, [...(times.get(measure) ?? []), time])
  await lab.serve()
  const filled = await fill(lab, scale)
  async function timeAll(way, runs) {
    for (let run = 0; run < runs; run++)
      await timeCommands(lab, filled, `${way ? 'far' : 'near'}${run}`, (name, sizeName, time) => {
        const amount = (USUAL[sizeName] * SCALE).toLocaleString('en')
        note(`\`${name}\`, ${amount} ${UNITS[sizeName] ?? sizeName}${way}`, time)
      })
  }

  await timeAll('', RUNS.near)
  await moveToStation(lab, 'hub', { delayMs: DELAY_MS })
  await lab.call('nodes.drain', { name: 'hub' })
  note(`The first command, which opens a gate, ${LINK}`, await timed(lab, ['status']))
  await timeAll(`, ${LINK}`, RUNS.far)
  note(`Taking this lab back, ${LINK}`, await millisecondsOf(() => lab.call('computer.takeBack')))
  await lab.killController()
  return times
}

export async function features(lab) {
  const small = await timeLab(computerBeside(lab), 1)
  for (const [measure, times] of await timeLab(lab, SCALE))
    report(measure, median(times), ' ms', { peer: ['a tenth', median(small.get(measure))] })
}
