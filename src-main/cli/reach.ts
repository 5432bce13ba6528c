import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { clientOver } from '../contract/api'
import { connectTo, type Connection } from '../transports/socket-client'
import { converse, isAtTerminal } from './conversation'

async function connectRemotely(folder: string): Promise<Connection> {
  const { computerAlone } = await import('../transports/remote/alone')
  const computer = computerAlone(folder)
  const open = () => computer.openSession({ kind: 'owner' })
  if (computer.needsPerson && isAtTerminal()) {
    const session = open()
    const client = clientOver(session)
    await client.call('computer.reconnect', converse(client)).finally(() => session.close())
  }
  return { ...clientOver(open()), close: () => computer.close() }
}

function isRemote(folder: string): boolean {
  const file = join(folder, 'remote.json')
  return existsSync(file) && readFileSync(file, 'utf8').includes('"current":')
}

/** The lab that this data folder belongs to: by way of the Labyard that runs here, or else straight over SSH. */
export const reachLab = (folder: string): Promise<Connection> =>
  connectTo(folder).catch((error: Error) =>
    isRemote(folder) ? connectRemotely(folder) : Promise.reject(error),
  )
