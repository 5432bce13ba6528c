import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { clientOver, type Client } from '../contract/api'
import { Refusal } from '../model/notices'
import { endpointFile } from './data-folder'
import { transportOver } from './stream-rpc'

export async function connectTo(folder: string): Promise<Client & { close(): void }> {
  try {
    const socket = connect({ path: readFileSync(endpointFile(folder), 'utf8') })
    await once(socket, 'connect')
    return { ...clientOver(transportOver(socket)), close: () => socket.destroy() }
  } catch {
    throw new Refusal('noController', { folder })
  }
}
