import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Actor, Controller } from '../controller/controller'
import { problemOf } from '../model/notices'
import { Budgets, type Budget } from './budget'
import { endpointFile, membersAddress } from './data-folder'
import { firstLine } from './first-line'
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

type Sessions = Pick<Controller, 'openSession'>

function serve(socket: Socket, controller: Sessions, actor: Actor, budget?: Budget): void {
  const session = controller.openSession(actor, (why) => end(why))
  socket.on('close', () => session.close())
  const end = serveOver(socket, session, budget)
}

/** The gate writes the first line, and passes nothing on until it has the answer: an empty line, or a refusal. */
async function serveMember(socket: Socket, controller: Sessions, budgets: Budgets): Promise<void> {
  const fingerprint = await firstLine(socket)
  if (fingerprint === undefined || socket.destroyed) return void socket.destroy()
  try {
    serve(socket, controller, { kind: 'key', fingerprint }, budgets.of(fingerprint))
    socket.write('\n')
  } catch (error) {
    socket.end(`${JSON.stringify(problemOf(error))}\n`, () => socket.destroy())
  }
}

/** Serves the command line and the gate. The caller holds the data folder's lock. */
export async function listen(controller: Sessions, dataFolder: string): Promise<() => void> {
  const sockets = new Set<Socket>()
  const budgets = new Budgets()
  const serverThat = (accepts: (socket: Socket) => unknown) =>
    createServer((socket) => {
      sockets.add(socket)
      socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket))
      accepts(socket)
    })
  const forOwner = serverThat((socket) => serve(socket, controller, { kind: 'owner' }))
  const forMembers = serverThat((socket) => serveMember(socket, controller, budgets))

  const folder = process.platform === 'win32' ? undefined : privateFolderIn(dataFolder)
  const address = folder ? join(folder, 'socket') : `\\\\.\\pipe\\labyard-${randomUUID()}`
  const stop = () => {
    rmSync(endpointFile(dataFolder), { force: true })
    for (const server of [forOwner, forMembers]) server.close()
    for (const socket of sockets) socket.destroy()
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
  try {
    await once(forOwner.listen(address), 'listening')
    await once(forMembers.listen(membersAddress(address)), 'listening')
    writeFileSync(endpointFile(dataFolder), address, { mode: 0o600 })
  } catch (error) {
    stop()
    throw error
  }
  return stop
}
