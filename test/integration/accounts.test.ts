// Jobs run under the account of whoever set what they run.
import { describe, expect, test } from 'vitest'
import { EnrolledLab } from '../lab/enrolled-lab'
import { RTX, uuidOf } from '../lab/gpus'
import { gate, holdMemory, indexes } from '../lab/lab'
import { hasAccounts } from '../lab/machine'
import { refusal } from './fixtures'

const WHO = { command: { shell: 'id -un' }, memoryMiB: 64 }

async function labWithAda(options) {
  const lab = await EnrolledLab.open()
  const one = await lab.node('one', options)
  return { lab, one, ada: await lab.enrol('ada') }
}

describe.skipIf(!hasAccounts)('with real accounts', () => {
  test('a member’s job waits until they enrol, and goes only where they have', async () => {
    const lab = await EnrolledLab.open()
    await Promise.all([lab.node('one'), lab.node('two')])
    const id = await lab.as('ada').submit('id -un; ls /home/lab/.labyard/* /home/bo 2>/dev/null; true')
    expect((await lab.job(id)).waiting).toEqual({ code: 'notEnrolled', params: { member: 'ada' } })

    const ada = await lab.enrol('ada', { nodes: ['two'] })
    expect(await ada.ended(id)).toMatchObject({ runsAs: 'ada', tasks: [{ node: 'two', account: 'ada' }] })
    expect(await ada.log(id)).toBe('ada\n')
    expect((await ada.ended(await ada.submit('true', { sweep: indexes(8) }))).nodes).toEqual(['two'])
    expect(await lab.whyWaiting(await ada.submit('true', { node: 'one' }))).toBe('notEnrolled')
    expect(await lab.whyWaiting(await lab.as('bo').submit('true'))).toBe('notEnrolled')
    expect(await lab.printed('id -un', { node: 'two' })).toBe('lab')
  })

  test('stages, drivers, folders, outputs and cleaning all use the member’s account', async () => {
    const { lab, one, ada } = await labWithAda()
    const stages = [
      { name: 'map', command: { shell: 'id -un >who' }, outputs: ['who'], sweep: indexes(2) },
      { name: 'sum', command: { shell: 'cat "$LABYARD_INPUTS"/*/who >all; id -un >>all' }, outputs: ['all'] },
    ]
    const pipeline = await ada.submit(undefined, { stages })
    expect((await ada.ended(pipeline)).state).toBe('succeeded')
    const { entries } = await ada.call('files.list', { id: pipeline, task: 'sum/0' })
    expect(entries.map(({ name }) => name)).toEqual(['all'])
    const { transfer } = await ada.call('downloads.open', { id: pipeline, task: 'sum' })
    const { chunks } = await ada.call('downloads.read', { transfer })
    expect(Buffer.concat(chunks).toString()).toBe('ada\nada\nada\n')
    await ada.call('transfers.end', { transfer })

    const all = `${(await ada.job(pipeline)).tasks.at(-1).folder}/all`
    expect(one.read(all, 'ada')).toBeDefined()
    await ada.call('files.delete', { id: pipeline, evenUncollected: true })
    expect(one.read(all, 'ada')).toBeUndefined()

    const driver = [
      `labyard-driver request w --memory 64M --shell 'id -un | tee who'`,
      'labyard-driver wait w >/dev/null; labyard-driver log w; labyard-driver fetch w; cat $(find "$LABYARD_INPUTS" -name who)',
    ]
    expect(await ada.printed(driver.join('\n'), { driver: true })).toBe('ada\nada')

    one.write('mine/file', '', 'ada')
    one.write('miniconda3/envs/torch/conda-meta/history', '', 'ada')
    one.write('admins/file', '')
    expect(await ada.printed('pwd', { workdir: '~/mine' })).toBe('/home/ada/mine')
    expect(await lab.printed('pwd', { workdir: '~/admins' })).toBe('/home/lab/admins')
    await expect(ada.submit('pwd', { workdir: '~/admins' })).rejects.toMatchObject(refusal('noNodeHasIt'))
    await expect(lab.submit('pwd', { workdir: '~/mine' })).rejects.toMatchObject(refusal('noNodeHasIt'))
    expect(await ada.call('nodes.folders', { name: 'one', path: '~' })).toMatchObject({ path: '/home/ada' })
    const environments = async (who) => (await who.call('environments.list')).map(({ name }) => name)
    expect(await environments(ada)).toContain('torch')
    expect(await environments(lab)).not.toContain('torch')
  })

  test('a job follows whoever last set its command, environment or files', async () => {
    const { lab, ada } = await labWithAda()
    const ranAs = async (id) => {
      const { runsAs, member } = await lab.ended(id)
      return [member, runsAs === 'ada', (await lab.log(id)).trim()]
    }
    const edited = async (by, submitter, change, asMe) => {
      const { id } = await submitter.call('jobs.submit', { ...WHO, member: 'ada', held: true })
      await by.call('jobs.edit', {
        id,
        job: { ...(await by.call('jobs.describe', { id })), ...change },
        asMe,
      })
      await lab.call('jobs.release', { ids: [id] })
      return ranAs(id)
    }
    const [asAda, asAdmin] = [
      ['ada', true, 'ada'],
      ['ada', false, 'lab'],
    ]

    const { id } = await lab.call('jobs.submit', { ...WHO, member: 'ada' })
    expect(await ranAs(id)).toEqual(asAdmin)
    expect(await ranAs((await ada.call('jobs.runAgain', { id })).id)).toEqual(asAda)
    expect(await edited(ada, lab, { env: { LD_PRELOAD: '' } })).toEqual(asAda)
    expect(await edited(ada, lab, { memoryMiB: 128 })).toEqual(asAda)
    await expect(edited(lab, ada, { env: { A: '1' } })).rejects.toMatchObject(refusal('wouldRunAsYou'))
    expect(await edited(lab, ada, { env: { A: '1' } }, true)).toEqual(asAdmin)
    expect(await edited(lab, ada, { memoryMiB: 128 })).toEqual(asAda)

    const failed = await ada.submit('id -un; false')
    await lab.ended(failed)
    await lab.call('jobs.rerun', { id: failed })
    expect(await ranAs(failed)).toEqual(asAda)
    expect(await ranAs((await lab.call('jobs.runAgain', { id: failed })).id)).toEqual(asAda)
    await expect(ada.call('jobs.submit', { ...WHO, author: 'x' })).rejects.toMatchObject(
      refusal('badRequest'),
    )
  })

  test('members’ tasks count as tasks in a node’s reading, get GPUs, and can be resized and cancelled', async () => {
    const { lab, one, ada } = await labWithAda({ machine: { gpus: [RTX] } })
    one.setMemoryInUse(1000)
    const id = await ada.submit(holdMemory(200), { memoryMiB: 300, gpus: 1 })
    const next = await ada.submit('echo $CUDA_VISIBLE_DEVICES', { gpus: 1 })
    await expect.poll(async () => (await lab.job(id)).tasks[0].usage?.memoryMiB).toBeGreaterThanOrEqual(200)

    await ada.call('jobs.resize', { id, memoryMiB: 400 })
    expect(one.read(`${(await ada.job(id)).tasks[0].folder}/../resized`, 'ada')).toMatch(/^400 /)
    await ada.call('jobs.cancel', { ids: [id] })
    expect((await ada.ended(id)).state).toBe('cancelled')
    expect(one.running(/perl/)).toEqual([])
    expect([(await ada.ended(next)).state, await ada.log(next)]).toEqual(['succeeded', `${uuidOf(0)}\n`])
  })

  test('an account that fails stops only its member’s jobs, until they enrol again', async () => {
    const { lab, one, ada } = await labWithAda()
    await lab.enrol('bo')
    await ada.printed('true')
    one.write('.ssh/authorized_keys', lab.accounts.ada, 'ada')
    await one.cutPower()
    await one.boot()
    const id = await ada.submit('id -un')
    await expect
      .poll(async () => (await lab.job(id)).waiting)
      .toMatchObject({ code: 'accountFailing', params: { node: 'one', why: { code: 'accountRefuses' } } })
    expect([await lab.printed('id -un'), await lab.as('bo').printed('id -un')]).toEqual(['lab', 'bo'])
    await lab.call('nodes.reconnect', { name: 'one' })
    expect((await lab.nodeNamed('one')).state).toBe('ready')
    expect(one.log.match(/Failed publickey for ada/g)).toHaveLength(1)

    await lab.enrol('ada')
    expect((await lab.ended(id)).state).toBe('succeeded')

    // Where its tasks' folders go, nothing can be made any more.
    await lab.paste('ada', `ssh -p ${one.port} ada@127.0.0.1 'chmod 500 .labyard/*/attempts'`)
    const refused = await ada.submit('true')
    await expect.poll(async () => (await lab.job(refused)).waiting?.params.why?.code).toBe('launchRefused')
    expect(await lab.nodeNamed('one')).toMatchObject({ state: 'ready', takesWork: true })
  })

  test('the shared account serves members who are not enrolled, for as long as it is allowed', async () => {
    const { lab, ada } = await labWithAda()
    const bo = lab.as('bo')
    const share = (shared) => lab.call('nodes.shareAccount', { name: 'one', shared })
    const id = await bo.submit('id -un')
    await share(true)
    expect(await bo.ended(id)).toMatchObject({ runsAs: 'bo', tasks: [{ account: 'lab' }] })
    expect([await bo.log(id), await ada.printed('id -un')]).toEqual(['lab\n', 'ada'])
    expect((await lab.call('audit.list', { limit: 1 }))[0].change.code).toBe('accountShared')

    await share(false)
    for (const method of ['jobs.log', 'files.list', 'downloads.open'])
      await expect(bo.call(method, { id })).rejects.toMatchObject(refusal('noLongerShared'))
    expect(await lab.whyWaiting(await bo.submit('true'))).toBe('notEnrolled')
  })

  test('no member’s job runs under an account that holds the controller or shares its home', async () => {
    const lab = await EnrolledLab.open()
    const one = await lab.node('one')
    await lab.node('twin', { machine: { homeOf: one } })
    await lab.call('nodes.shareAccount', { name: 'one', shared: true })
    const gated = await lab.as('bo').submit(gate('go'))
    await expect.poll(async () => (await lab.job(gated)).state).toBe('running')

    one.write('.labyard/controller-here/marker', '')
    await lab.becomeStation()
    await lab.printed('true', { node: 'one' })
    for (const name of ['one', 'twin']) {
      await expect(lab.call('nodes.shareAccount', { name, shared: true })).rejects.toMatchObject(
        refusal('cannotShareAccount'),
      )
      expect(await lab.nodeNamed(name)).toMatchObject({ holdsController: true, sharedAccount: false })
    }
    expect(await lab.whyWaiting(await lab.as('bo').submit('true'))).toBe('notEnrolled')
    await expect(lab.as('bo').log(gated)).rejects.toMatchObject(refusal('noLongerShared'))
  })
})
