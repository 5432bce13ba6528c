import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { clientOver, type Client } from '../contract/api'
import { Refusal } from '../model/notices'
import { endpointFile } from './data-folder'
import { transportOver } from './stream-rpc'

export async function socketTo(folder: string): Promise<Socket> {
  try {
    const socket = connect({ path: readFileSync(endpointFile(folder), 'utf8') })
    await once(socket, 'connect')
    return socket
  } catch {
    throw new Refusal('noController', { folder })
  }
}

export async function connectTo(folder: string): Promise<Client & { close(): void }> {
  const socket = await socketTo(folder)
  return { ...clientOver(transportOver(socket)), close: () => socket.destroy() }
}
