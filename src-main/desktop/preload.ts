import { contextBridge, ipcRenderer } from 'electron'
import type { LabEvent } from '../contract/api'
import { CHANNELS, type Bridge } from '../contract/bridge'

const listeners = new Set<(event: LabEvent) => void>()
ipcRenderer.on(CHANNELS.event, (_, event: LabEvent) => listeners.forEach((listener) => listener(event)))

const bridge: Bridge = {
  request: (method, input) => ipcRenderer.invoke(CHANNELS.request, method, input),
  chooseKeyFile: () => ipcRenderer.invoke(CHANNELS.chooseFile),
  saveText: (suggestedName, text) => ipcRenderer.invoke(CHANNELS.saveFile, suggestedName, text),
  onEvent(listener) {
    listeners.add(listener)
    return () => listeners.delete(listener)
  },
}
contextBridge.exposeInMainWorld('labyard', bridge)
