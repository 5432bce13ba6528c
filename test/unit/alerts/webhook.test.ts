import { expect, test } from 'vitest'
import { postOf } from '../../../src-main/controller/alerts/posts'
import { AlertingLab, HOOK_URL } from '../../lab/alerting-lab'
import { HOUR, MINUTE } from '../../lab/clocked-lab'

const status =
  (code, retryAfterSeconds = 0) =>
  () => ({ status: code, retryAfterSeconds })
const silence = (signal) =>
  new Promise((resolve) => signal.addEventListener('abort', () => resolve({ errorCode: 'ABORT_ERR' })))
const gaps = ({ posts }) => posts.slice(1).map(({ sentAt }, index) => (sentAt - posts[index].sentAt) / 1000)

async function hookedLab(answer = status(200)) {
  const lab = await AlertingLab.open()
  await lab.turnOn()
  return Object.assign(lab, { answer })
}

test('a post is tried again ever more slowly under one id, and given up in the end', async () => {
  const lab = await hookedLab(status(503))
  await lab.run(1000)
  await lab.pass(2 * HOUR)
  expect(gaps(lab)).toEqual([5, 10, 20, 40, 80, 160, ...Array(13).fill(300)])
  expect(new Set(lab.posts.map(({ id }) => id)).size).toBe(1)
  expect(await lab.call('alerts.get')).toMatchObject({
    ...{ waiting: 0, dropped: 1 },
    last: { problem: { code: 'webhookRefused', params: { status: 503 } } },
  })
})

test.each([
  [404, 0, []],
  [302, 0, []],
  [429, 40, [40]],
])('status %i with Retry-After %i is tried again after %j seconds', async (code, seconds, expected) => {
  const lab = await hookedLab(status(code, seconds))
  await lab.run(1000)
  await lab.pass(MINUTE)
  expect(lab.posts).not.toEqual([])
  expect(gaps(lab)).toEqual(expected)
})

test('a silent webhook meets a deadline, holds up no job, and later gets everything in order', async () => {
  const lab = await hookedLab(silence)
  const ids = [await lab.run(1000), await lab.run(6000), await lab.run(6000)]
  expect((await lab.call('jobs.list')).map(({ state }) => state)).toEqual(Array(3).fill('succeeded'))
  expect((await lab.call('alerts.get')).last.problem.code).toBe('webhookSilent')
  lab.answer = status(200)
  await lab.pass(2 * MINUTE)
  expect(lab.posts.map(({ job }) => job.id)).toEqual([ids[0], ...ids])
})

test('a crash loses no post and repeats none that was taken', async () => {
  const lab = await hookedLab(() => new Promise(() => {}))
  const id = await lab.run(1000)
  await lab.restart()
  await lab.pass(2000)
  expect(lab.posts).toMatchObject([{ job: { id } }])

  lab.answer = status(200)
  for (let crash = 0; crash < 2; crash++) {
    await lab.restart()
    await lab.pass(MINUTE)
  }
  expect(lab.posts.map(({ raw }) => raw)).toEqual([lab.posts[0].raw, lab.posts[0].raw])
})

test('waiting posts follow a corrected URL, and are dropped when the webhook is turned off', async () => {
  const lab = await hookedLab(silence)
  await lab.run(1000)
  await lab.pass(2000)
  await lab.turnOn(`${HOOK_URL}2`)
  await lab.pass(1000)
  await lab.turnOn(null)
  await lab.turnOn()
  await lab.pass(MINUTE)
  expect(lab.posts.map(({ url }) => url)).toEqual([HOOK_URL, `${HOOK_URL}2`])
})

test('only what was chosen is posted', async () => {
  const lab = await hookedLab()
  await lab.call('alerts.update', { webhook: { jobs: 'failed' } })
  await lab.call('alerts.update', { webhook: { jobs: undefined, nodes: false } })
  await lab.run(1000)
  const id = await lab.run(1000, {}, { exitCode: 1 })
  lab.faults.n = 'loginRefused'
  await lab.pass(MINUTE)
  expect(lab.heard).toHaveLength(3)
  expect(lab.posts).toMatchObject([{ job: { id } }])
})

test('no command or environment is posted, alone or in a summary, and the URL is shown nowhere', async () => {
  const lab = await hookedLab()
  const job = { command: { shell: 'train --token s3cret' }, env: { KEY: 's3cret' } }
  await lab.run(1000, job, { exitCode: 1 })
  await lab.pass(1000)
  for (let run = 0; run < 4; run++) await lab.run(0, job, { exitCode: 1 })
  await lab.pass(MINUTE)
  expect(lab.posts.map(({ event }) => event)).toEqual(['jobEnded', 'jobsEnded'])
  expect(lab.posts[0].text).toBe('Job 1 of ada failed\nExited with code 1. It ran for 1s.')

  const refusal = await lab.turnOn('ftp://chat.example/s3cret').catch(({ problem }) => problem)
  const [view, audit] = [await lab.call('alerts.get'), await lab.call('audit.list')]
  expect([refusal.code, view.host, audit[0].change.code]).toEqual([
    'badWebhookUrl',
    'chat.example',
    'webhookSet',
  ])
  expect(JSON.stringify([lab.posts.map(({ raw }) => raw), refusal, view, audit])).not.toContain('s3cret')
})

const posted = (job, member = 'ada') =>
  postOf(
    { kind: 'jobEnded', member, job: { id: 1, name: '', state: 'failed', seconds: 1, ...job } },
    0,
    Math.random,
  ).body

test.each([
  { code: 'noFolder', params: { folder: '/s3cret', node: 'n' } },
  { code: 'agentFailed', params: { detail: 's3cret' } },
])('of the cause $code, nothing that a member wrote is posted', (cause) => {
  expect(JSON.parse(posted({ cause })).job.cause.code).toBe(cause.code)
  expect(posted({ cause })).not.toContain('s3cret')
})

test('a member’s text can mention nobody, link nowhere and forge no line', () => {
  const name = '<!channel> @here [a](http://x.example) <http://x.example|b> ~town\nJob 2 failed'
  const { text, job } = JSON.parse(posted({ name, isNamed: true }, 'a @all'))
  expect(text).not.toMatch(/[<>]|[@~]\w|]\(|:\/\/|x\.example/)
  expect(text.split('\n')).toHaveLength(2)
  expect(text.replaceAll('\u200b', '')).toContain('&lt;!channel&gt; @here [a](http://x.example)')
  expect(job.name).toBe(name)
})
