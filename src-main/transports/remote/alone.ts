import type { Controller } from '../../controller/controller'
import { NodeLogins } from '../../nodes/node-logins'
import { Switchboard } from '../switchboard'
import { Computer } from './computer'
import { Remotes } from './remotes'

/** For one command on a computer where Labyard is not running. It opens no database. */
export function computerAlone(
  dataFolder: string,
): Pick<Controller, 'openSession'> & { isRemote: boolean; needsPerson: boolean; close(): void } {
  const remotes = new Remotes(dataFolder)
  const logins = new NodeLogins(dataFolder, undefined)
  const computer = new Computer(new Switchboard(() => {}), remotes, logins)
  computer.plugIn()
  const ssh = remotes.current?.ssh
  return {
    openSession: (actor) => computer.openSession(actor),
    isRemote: computer.isRemote,
    needsPerson: ssh !== undefined && [...(ssh.via ?? []), ssh].some(({ asks }) => asks),
    close() {
      computer.unplug()
      logins.client.close()
    },
  }
}
