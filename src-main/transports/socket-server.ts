import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Controller } from '../controller/controller'
import { endpointFile } from './data-folder'
import { serveOver } from './stream-rpc'

/** A socket's path has room for 104 bytes on macOS, and 108 on Linux. */
const MAX_FOLDER_BYTES = 90

/** Whoever can open the socket is the admin, so it lies in a new folder that only this account can enter. */
function privateFolderIn(dataFolder: string): string {
  const folder = join(dataFolder, 'run')
  if (Buffer.byteLength(folder) > MAX_FOLDER_BYTES) return mkdtempSync(join(tmpdir(), 'labyard-'))
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { mode: 0o700 })
  return folder
}

/** Serves the command line. The caller holds the data folder's lock. */
export async function listen(
  controller: Pick<Controller, 'openSession'>,
  dataFolder: string,
): Promise<() => void> {
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    const session = controller.openSession({ kind: 'owner' })
    sockets.add(socket)
    socket.on('close', () => {
      sockets.delete(socket)
      session.close()
    })
    serveOver(socket, session)
  })

  const folder = process.platform === 'win32' ? undefined : privateFolderIn(dataFolder)
  const address = folder ? join(folder, 'socket') : `\\\\.\\pipe\\labyard-${randomUUID()}`
  await once(server.listen(address), 'listening')
  const stop = () => {
    rmSync(endpointFile(dataFolder), { force: true })
    server.close()
    for (const socket of sockets) socket.destroy()
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
  try {
    writeFileSync(endpointFile(dataFolder), address, { mode: 0o600 })
  } catch (error) {
    stop()
    throw error
  }
  return stop
}
