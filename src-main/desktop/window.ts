import { join } from 'node:path'
import { BrowserWindow, nativeTheme, type IpcMainInvokeEvent } from 'electron'
import { clientOver, outcomeOf } from '../contract/api'
import { CHANNELS, type Local } from '../contract/bridge'
import type { Actor, Session } from '../controller/controller'
import { appIcon } from './icon'
import { localFor } from './local'

interface Sessions {
  openSession(actor: Actor): Session
}

interface WindowOptions {
  title: string
  partition?: string
  /** In place of the usual. */
  local: Partial<Local> & Pick<Local, 'switchDemo'>
}

/** Gives the window's own page, and no frame inside it, a session with the controller. */
function bridge(window: BrowserWindow, controller: Sessions, options: WindowOptions): void {
  const { webContents } = window
  let session: Session | undefined
  let local: Local | undefined
  const handle = (channel: string, work: (...args: unknown[]) => unknown) =>
    webContents.ipc.handle(channel, (event: IpcMainInvokeEvent, ...args: unknown[]) => {
      if (event.senderFrame !== webContents.mainFrame) throw new Error('Unexpected sender')
      return work(...args)
    })

  // A page that is reloaded can no longer answer the questions that were put to it.
  webContents.on('did-navigate', () => {
    session?.close()
    session = controller.openSession({ kind: 'owner' })
    local = { ...localFor(window, clientOver(session)), ...options.local }
    session.onEvent((event) => webContents.send(CHANNELS.event, event))
  })
  window.on('closed', () => session?.close())

  handle(CHANNELS.request, (method, input) => session?.request(String(method), input))
  handle(CHANNELS.local, (name, args) =>
    outcomeOf(() =>
      (local?.[name as keyof Local] as (...args: unknown[]) => Promise<unknown>)(...(args as unknown[])),
    ),
  )
}

export function openWindow(controller: Sessions, options: WindowOptions): BrowserWindow {
  const window = new BrowserWindow({
    ...{ width: 1280, height: 800, minWidth: 900, minHeight: 560 },
    title: options.title,
    icon: appIcon(),
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171c' : '#f5f6f8',
    webPreferences: {
      preload: join(__dirname, '..', 'preload', 'preload.cjs'),
      partition: options.partition,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // The spelling checker would download dictionaries.
      spellcheck: false,
    },
  })
  const { webContents } = window
  webContents.on('will-navigate', (event) => event.preventDefault())
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  window.on('page-title-updated', (event) => event.preventDefault())
  bridge(window, controller, options)
  void window.loadFile(join(__dirname, '..', 'renderer', 'index.html'))
  return window
}
