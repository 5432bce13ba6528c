import { writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { clipboard, dialog, type BrowserWindow, type OpenDialogOptions } from 'electron'
import type { Client } from '../contract/api'
import { CHANNELS, type Local } from '../contract/bridge'
import { download } from '../folders/download'
import { openAny } from '../folders/job-files'
import { summaryOf, survey } from '../folders/survey'
import { throttled, type Watch } from '../folders/transfer'
import { upload } from '../folders/upload'
import { causeOf, Refusal } from '../model/notices'

export function localFor(window: BrowserWindow, client: Client): Omit<Local, 'switchDemo'> {
  const running = new Map<string, AbortController>()
  const choose = async (options: OpenDialogOptions) =>
    (await dialog.showOpenDialog(window, options)).filePaths[0] ?? null

  async function watched<T>(ticket: string, work: (watch: Watch) => Promise<T>): Promise<T> {
    const abort = new AbortController()
    running.set(ticket, abort)
    const onProgress = throttled((progress) => {
      if (!window.isDestroyed()) window.webContents.send(CHANNELS.progress, ticket, progress)
    })
    try {
      return await work({ onProgress, signal: abort.signal })
    } finally {
      running.delete(ticket)
    }
  }

  return {
    chooseKeyFile: () =>
      choose({ defaultPath: join(homedir(), '.ssh'), properties: ['openFile', 'showHiddenFiles'] }),
    chooseFolder: () => choose({ properties: ['openDirectory', 'createDirectory'] }),
    chooseRuntime: () => choose({ properties: ['openFile'] }),
    copy: (text) => Promise.resolve(clipboard.writeText(text)),
    async openJobFile(only) {
      const file = await choose({ properties: ['openFile'] })
      return file === null ? null : openAny(client, file, only ? true : undefined)
    },
    async saveText(suggestedName, text) {
      const { filePath } = await dialog.showSaveDialog(window, { defaultPath: basename(suggestedName) })
      if (!filePath) return false
      await writeFile(filePath, text).catch((error: unknown) => {
        throw new Refusal('cannotSave', { file: filePath, detail: causeOf(error) })
      })
      return true
    },
    survey: (ticket, folder) =>
      watched(ticket, async ({ signal }) => summaryOf(await survey(folder, signal))),
    upload: (ticket, folder) =>
      watched(ticket, async (watch) => upload(client, await survey(folder, watch.signal), watch)),
    download: (ticket, request) => watched(ticket, (watch) => download(client, request, watch)),
    stop: (ticket) => Promise.resolve(running.get(ticket)?.abort()),
  }
}
