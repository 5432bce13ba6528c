import { Menu } from 'electron'

export function setMenu(): void {
  const first = process.platform === 'darwin' ? 'appMenu' : 'fileMenu'
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([{ role: first }, { role: 'editMenu' }, { role: 'windowMenu' }]),
  )
}
