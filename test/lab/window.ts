import { _electron } from '@playwright/test'
import { PROJECT } from './lab'

/** Starts the real app on the lab's data folder. Whatever goes wrong in its page, or is left unhandled, is added to `errors`. */
export async function launchApp(lab, { args = [], isAway = false, program = PROJECT } = {}) {
  const { DISPLAY, XAUTHORITY } = process.env
  const flags = process.getuid() === 0 ? ['--no-sandbox'] : []
  const app = await _electron.launch({
    args: [...args, program, ...flags],
    env: { ...lab.env, DISPLAY, XAUTHORITY },
  })
  const child = app.process()
  const exited = new Promise((resolve) => child.once('exit', resolve))
  lab.cleanups.push(() => child.kill() && exited)

  const errors = []
  const page = await app.firstWindow()
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  app.on('console', (message) => message.text().startsWith('Unhandled:') && errors.push(message.text()))
  await app.evaluate(
    () => void process.on('unhandledRejection', (error) => console.log(`Unhandled: ${error}`)),
  )
  if (!isAway) await lab.connect()
  return { app, page, errors, exited }
}

export const goTo = (page, screen) => page.getByRole('navigation').getByRole('link', { name: screen }).click()
