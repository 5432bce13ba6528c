import type { Client } from '../contract/api'

/** Whether the lab depends on this computer being awake and this app being open. It needs no network. */
export const controllerIsHere = (client: Client): Promise<boolean> =>
  client.call('computer.status', {}).then(
    ({ remote }) => !remote,
    () => true,
  )
