import type { Controller } from '../../controller/controller'
import { NodeLogins } from '../../nodes/node-logins'
import { Switchboard } from '../switchboard'
import { Computer } from './computer'
import { Remotes } from './remotes'

/** For one command on a computer where Labyard is not running. It opens no database. */
export function computerAlone(
  dataFolder: string,
): Pick<Controller, 'openSession'> & { needsPerson: boolean; close(): void } {
  const remotes = new Remotes(dataFolder)
  const computer = new Computer(new Switchboard(() => {}), remotes, new NodeLogins(dataFolder, undefined))
  computer.plugIn()
  const ssh = remotes.current?.ssh
  return {
    openSession: (actor) => computer.openSession(actor),
    needsPerson: ssh !== undefined && [...(ssh.via ?? []), ssh].some(({ asks }) => asks),
    close: () => computer.unplug(),
  }
}
