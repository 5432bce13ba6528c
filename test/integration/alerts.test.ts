import { once } from 'node:events'
import { expect } from 'vitest'
import { startHook } from '../lab/hook'
import { test } from './fixtures'

test('a real job’s failure reaches a watcher, and reaches the webhook past a killed controller', async ({
  lab,
}) => {
  const hook = await startHook(lab)
  await lab.node('one')
  const setting = lab.spawn('alerts', 'webhook', '-')
  setting.stdin.end(`${hook.url}\n`)
  expect(await once(setting, 'close')).toEqual([0, null])
  const watcher = lab.spawn('alerts', 'watch')
  lab.cleanups.push(() => watcher.kill())
  const closed = once(watcher, 'close')
  let watched = ''
  watcher.stdout.on('data', (data) => (watched += data))
  await once(watcher.stderr, 'data')

  hook.status = null
  const id = await lab.submit('echo s3cret; exit 3', { name: 'fit', env: { KEY: 's3cret' } })
  await expect.poll(() => watched).toMatch(/Job 1 of \S+ failed: fit\. Exited with code 3/)
  await expect.poll(() => hook.posts.length).toBeGreaterThan(0)
  await lab.killController()
  expect(await closed).toEqual([1, null])
  hook.status = 200
  await lab.serve()

  await expect.poll(() => lab.call('alerts.get')).toMatchObject({ waiting: 0, last: { problem: null } })
  const post = hook.posts.at(-1)
  expect(post).toMatchObject({
    ...{ id: hook.posts[0].id, path: '/hooks/s3cret', event: 'jobEnded' },
    headers: { 'content-type': 'application/json', 'content-length': `${post.raw.length}` },
    job: { id, name: 'fit', cause: { code: 'exited' } },
  })
  expect(post.raw).not.toContain('s3cret')
})

test('a test says how it went, follows no redirect and never shows the URL', async ({ lab }) => {
  const [hook, elsewhere] = [await startHook(lab), await startHook(lab)]
  const said = []
  const run = async (...args) => {
    const { code, stdout, stderr } = await lab.cli('alerts', ...args)
    said.push(stdout + stderr)
    return `${code} ${stdout}${stderr}`
  }
  expect(await run()).toMatch(/^0 .*Webhook +off/s)
  expect(await run('test')).toMatch(/^1 .*No webhook is set/)
  expect(await run('webhook', 'hooks/s3cret')).toMatch(/^1 .*not a web address/)
  expect(await run('webhook', hook.url.replace('//', '//me:s3cret@'), '--jobs', 'failed')).toContain(
    `failed jobs, node trouble, to ${hook.host}`,
  )
  expect(await run('test')).toMatch(/^0 /)
  expect(hook.posts).toMatchObject([
    { event: 'test', headers: { authorization: `Basic ${btoa('me:s3cret')}` } },
  ])

  Object.assign(hook, { status: 307, headers: { location: elsewhere.url } })
  expect(await run('test')).toMatch(/^1 .*redirect/)
  expect(elsewhere.posts).toEqual([])
  hook.close()
  expect(await run('test')).toMatch(/^1 .*ECONNREFUSED/)
  expect((await lab.json('alerts')).last.problem.code).toBe('webhookUnreachable')
  expect(await run('desktop', '--others', 'on', '--nodes', 'off')).toMatch(/Desktop +everyone's ended jobs\n/)
  expect(await run('webhook', 'off')).toMatch(/Webhook +off/)
  expect(said.join()).not.toContain('s3cret')
})
