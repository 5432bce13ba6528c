import { app, type BrowserWindow } from 'electron'
import { demoTitle } from '../contract/words/en/demo'
import { systemClock } from '../transports/host'
import { setMenu } from './menu'
import { openWindow } from './window'

/** A window on a simulated lab, which lasts as long as the window. */
export async function openDemoWindow(): Promise<BrowserWindow> {
  const [{ openDemoLab }, { refusing }] = await Promise.all([
    import('../simulator/demo/demo-lab'),
    import('../simulator/demo/refusals'),
  ])
  const lab = await openDemoLab(systemClock)
  const [machines, files] = [refusing('machines'), refusing('files')]
  const window: BrowserWindow = openWindow(lab, {
    title: demoTitle,
    // Without "persist:", the page's storage and caches stay in memory.
    partition: 'demo',
    local: {
      ...{ chooseKeyFile: machines, chooseRuntime: machines },
      ...{ chooseFolder: files, survey: files, upload: files, download: files },
      switchDemo: () => Promise.resolve(void setImmediate(() => window.close())),
    },
  })
  window.on('closed', () => lab.close())
  return window
}

/** The demo alone. It has no tray, no socket and no data folder, and Electron's own files go into `profile`. */
export function startDemoApp(profile: string): void {
  app.setPath('userData', profile)
  app
    .whenReady()
    .then(() => {
      setMenu()
      for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.quit())
      return openDemoWindow()
    })
    .catch((error: unknown) => {
      console.error(error)
      app.exit(1)
    })
}
