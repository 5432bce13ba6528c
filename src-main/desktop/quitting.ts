import { app, dialog, powerMonitor } from 'electron'
import type { Client } from '../contract/api'
import { desktopWords } from '../contract/words/en/desktop'
import { controllerIsHere } from './whereabouts'

async function adminAgrees(client: Client): Promise<boolean> {
  if (!(await controllerIsHere(client))) return true
  // A controller that has stopped cannot say, and must not keep the app from quitting.
  const detail = await client.call('lab.status', {}).then(desktopWords.quitConsequences, () => '')
  if (!detail) return true
  const buttons = [desktopWords.quit, desktopWords.keepOpen]
  const { response } = await dialog.showMessageBox({
    type: 'question',
    message: desktopWords.quitQuestion,
    detail,
    buttons,
    cancelId: 1,
  })
  return response === 0
}

/** While jobs are unfinished and the controller runs here, quitting first says what becomes of them. */
export function confirmQuitting(client: Client): void {
  let state: 'running' | 'asking' | 'agreed' = 'running'
  app.on('before-quit', (event) => {
    if (state === 'agreed') return
    event.preventDefault()
    if (state === 'asking') return
    state = 'asking'
    void adminAgrees(client).then((agrees) => {
      state = agrees ? 'agreed' : 'running'
      if (agrees) setImmediate(() => app.quit())
    })
  })

  // Nobody is there to ask when the system shuts down or a script ends the app.
  const quitAtOnce = () => {
    state = 'agreed'
    app.quit()
  }
  powerMonitor.on('shutdown', quitAtOnce)
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, quitAtOnce)
}
