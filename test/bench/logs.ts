import { dirname } from 'node:path'
import { lastLines } from '../../src-main/contract/last-lines'
import { searchLog } from '../../src-main/contract/search-log'
import { goTo, launchApp } from '../lab/window'
import { clickToPaint } from './in-page'
import { medianOf, millisecondsOf, report } from './measure'
import { sshPeer } from './ssh-peer'

const LINE = 'epoch 12 step 3400 loss 0.1234 accuracy 0.9876 学习率 0.0003'
const LAST = 'The Last Line'

/** Times `work`, which must bring the log's last line. */
const timed = (runs, work) =>
  medianOf(runs, () =>
    millisecondsOf(async () => {
      if (!String(await work()).includes(LAST)) throw new Error('The last line is missing')
    }),
  )

export async function logs(lab) {
  await lab.serve()
  await lab.call('settings.update', { adminName: 'admin' })
  const machine = await lab.node('one')
  // Half the limit goes to the first file, so this keeps the log in one that the peer can read.
  await lab.json('queue', 'set', 'default', '--log-size', '4G')
  const command = `yes '${LINE}' | head -c ${1024 ** 3}; echo; printf '\\033[1m%s\\033[0m\\n' '${LAST}'`
  const { id, tasks } = await lab.ended(await lab.submit(command, { name: 'long log' }))
  const file = `${dirname(tasks[0].folder)}/log`
  const ssh = sshPeer(lab)
  ssh.trust(machine)
  const cli = async (...options) => (await lab.cli('logs', String(id), ...options)).stdout

  const tail = { aim: 300, peer: ['ssh tail', await timed(9, () => ssh.run(machine, `tail -n 50 ${file}`))] }
  report('End of a 1 GiB log, API', await timed(9, () => lastLines(lab, { id }, 50)), ' ms', tail)
  report('End of a 1 GiB log, `labyard logs --tail`', await timed(9, () => cli('--tail', '50')), ' ms', tail)

  const text = LAST.toLowerCase()
  const grep = {
    peer: ['ssh grep', await timed(3, () => ssh.run(machine, `LC_ALL=C grep -iF '${text}' ${file}`))],
  }
  async function search() {
    for await (const { offsets } of searchLog(lab, { id, text })) if (offsets.length > 0) return LAST
  }
  report('Search of a 1 GiB log, API', await timed(3, search), ' ms', grep)
  report(
    'Search of a 1 GiB log, `labyard logs --grep`',
    await timed(3, () => cli('--grep', text)),
    ' ms',
    grep,
  )

  await lab.killController()
  const { page } = await launchApp(lab)
  while ((await lab.nodeNamed('one')).reading === null) await page.waitForTimeout(50)
  async function open() {
    await goTo(page, 'Jobs')
    return clickToPaint(page.getByRole('link', { name: 'long log' }), '[role=log] .bold')
  }
  report('End of a 1 GiB log, window, first time', await open(), ' ms', tail)
  report('End of a 1 GiB log, window', await medianOf(9, open), ' ms', tail)

  await page.getByLabel('Search the log').fill(text)
  const find = await medianOf(3, async () => {
    await page.getByRole('button', { name: 'Start of the log' }).click()
    await page.locator('[role=log]:not(:has(.bold, mark))').waitFor()
    return clickToPaint(page.getByRole('button', { name: 'Next match' }), '[role=log] mark')
  })
  report('Search of a 1 GiB log, window', find, ' ms', grep)
}
