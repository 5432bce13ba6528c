import { mkdirSync, statSync } from 'node:fs'
import { copyFile, open } from 'node:fs/promises'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { clientOver } from '../../src-main/contract/api'
import { migrate } from '../../src-main/store/migrations'
import { hostController } from '../../src-main/transports/host'
import { millisecondsOf, report } from './measure'

const JOBS = 1_000_000

/** A year's million jobs, each with an attempt, padded to the gigabyte that a year takes with its charts. */
function writeYear(file) {
  const database = new Sqlite(file)
  migrate(database)
  const spec = JSON.stringify({
    command: { shell: 'python train.py '.padEnd(560, 'x') },
    request: { cpuMilli: 1000, memoryMiB: 1024, gpus: 0 },
  })
  database.exec(`
    WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids LIMIT ${JOBS})
    INSERT INTO jobs (name, member, queue, priority, spec, commandHash, taskCount, state, succeededTasks,
      failedTasks, cancelRequested, held, files, submittedAt)
    SELECT '', 'member' || (id % 50), 'root.default', 0, '${spec}', hex(randomblob(8)), 1, 'succeeded', 1, 0, 0, 0, 4, id
    FROM ids;
    INSERT INTO attempts (id, jobId, position, nodeId, nodeName, root, bootId, confirmed, intent, startedAt, cause)
    SELECT hex(randomblob(9)), id, 0, 'node' || (id % 50), 'node', '/home/lab/.labyard/labyard-0123456789',
      hex(randomblob(18)), 1, 'run', id, 'exited' FROM jobs`)
  database.close()
}

async function syncedCopy(file, target) {
  await copyFile(file, target)
  const copy = await open(target, 'r+')
  await copy.sync().finally(() => copy.close())
}

/** Submits one job after another while `work` runs. Each waits for the controller and for its synced commit. */
async function underWrites(client, work) {
  let [ms, longest] = [undefined, 0]
  const working = millisecondsOf(work).then((took) => (ms = took))
  while (ms === undefined) {
    const submit = () => client.call('jobs.submit', { command: { shell: 'true' }, held: true })
    longest = Math.max(longest, await millisecondsOf(submit))
    await Promise.race([working, new Promise((resolve) => setTimeout(resolve, 5))])
  }
  return { ms, longest }
}

export async function backups(lab) {
  mkdirSync(lab.data)
  const [file, peer] = [join(lab.data, 'labyard.sqlite'), join(lab.folder, 'peer.sqlite')]
  writeYear(file)
  await syncedCopy(file, peer)
  const size = `${(statSync(file).size / 1e9).toFixed(1)} GB`

  const hosted = await hostController(lab.data, console.error)
  lab.cleanups.push(() => hosted.stop())
  const client = clientOver(hosted.controller.openSession({ kind: 'owner' }))
  const backup = await underWrites(client, () => client.call('backups.make', {}))
  const copy = await underWrites(client, () => syncedCopy(peer, `${peer}.copy`))
  const restoreMs = await millisecondsOf(() => client.call('backups.restore', {}))

  const copying = ['synced file copy', copy.ms / 1000]
  report(`Checked backup of ${size}, under continuous submits`, backup.ms / 1000, ' s', { peer: copying })
  report('Slowest submit meanwhile', backup.longest, ' ms', { peer: ['during the file copy', copy.longest] })
  report(`Restore of ${size}, until the lab answers`, restoreMs / 1000, ' s', { peer: copying })
}
