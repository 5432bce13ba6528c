import { contextBridge, ipcRenderer } from 'electron'
import { CHANNELS, type Bridge } from '../contract/bridge'

/** One listener on the channel serves any number of the page's. */
function subscription<Args extends unknown[]>(
  channel: string,
): (listener: (...args: Args) => void) => () => void {
  const listeners = new Set<(...args: Args) => void>()
  ipcRenderer.on(channel, (_, ...args) => listeners.forEach((listener) => listener(...(args as Args))))
  return (listener) => {
    listeners.add(listener)
    return () => listeners.delete(listener)
  }
}

const bridge: Bridge = {
  request: (method, input) => ipcRenderer.invoke(CHANNELS.request, method, input),
  local: (name, args) => ipcRenderer.invoke(CHANNELS.local, name, args),
  onEvent: subscription(CHANNELS.event),
  onProgress: subscription(CHANNELS.progress),
}
contextBridge.exposeInMainWorld('labyard', bridge)
