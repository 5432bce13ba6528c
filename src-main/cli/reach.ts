import { existsSync } from 'node:fs'
import { clientOver } from '../contract/api'
import { remotesFile } from '../transports/data-folder'
import { connectTo, type Connection } from '../transports/socket-client'
import { converse, isAtTerminal } from './conversation'

async function connectRemotely(folder: string, absence: Error): Promise<Connection> {
  if (!existsSync(remotesFile(folder))) throw absence
  const { computerAlone } = await import('../transports/remote/alone')
  const computer = computerAlone(folder)
  if (!computer.isRemote) throw absence
  const open = () => computer.openSession({ kind: 'owner' })
  if (computer.needsPerson && isAtTerminal()) {
    const session = open()
    const client = clientOver(session)
    await client.call('computer.reconnect', converse(client)).finally(() => session.close())
  }
  return { ...clientOver(open()), close: () => computer.close() }
}

/** The lab that this data folder belongs to: by way of the Labyard that runs here, or else straight over SSH. */
export const reachLab = (folder: string): Promise<Connection> =>
  connectTo(folder).catch((error: Error) => connectRemotely(folder, error))
