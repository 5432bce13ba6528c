// What the Labyard on the caller's own computer answers, wherever the controller is.
import { z } from 'zod'
import type { Backup } from '../model/backups'
import type { Notice } from '../model/notices'
import type { MoveStep, Starter } from '../model/station'
import { enrolling, type EnrolmentOutcome } from './enrolment'
import { conversation, fingerprints } from './nodes'
import { between, nothing, path, text } from './schemas'

const login = { keyFile: path.optional(), fingerprint: fingerprints.optional(), ...conversation }

export const computerInputs = {
  'computer.status': nothing,
  /** `runtime` is an archive of Node.js on this computer. */
  'computer.move': z.strictObject({ node: text, folder: path.optional(), runtime: path.optional() }),
  /** A move that has not reached its last step is given up. */
  'computer.stopMove': nothing,
  'computer.takeBack': nothing,
  /** For a controller whose machine has died. The lab goes back to this computer's newest backup. */
  'computer.takeOver': nothing,
  'computer.upgrade': z.strictObject({ runtime: path.optional() }),
  /** Makes this computer a member's way into the lab at `target`. */
  'computer.join': z.strictObject({
    target: text,
    port: between(1, 65_535).optional(),
    sshConfig: path.optional(),
    ...login,
  }),
  'computer.leave': nothing,
  /** Logs in afresh to the controller's machine. */
  'computer.reconnect': z.strictObject(login),
  /** Logs in to the nodes with the member's own keys or password, and enrols them. */
  'computer.enrol': enrolling.extend({
    keyFile: path.optional(),
    sshConfig: path.optional(),
    ...conversation,
  }),
}
export type ComputerMethod = keyof typeof computerInputs

export const isComputerMethod = (name: string): name is ComputerMethod => Object.hasOwn(computerInputs, name)

export interface RemoteView {
  /** As `user@host:port`. */
  address: string
  /** Why it does not answer. */
  problem: Notice | null
  /** It is not tried again until someone logs in afresh. */
  needsPerson: boolean
  /** Null on a member's computer. */
  station: {
    node: string
    folder: string
    startsBy: Starter
    /** The newest copy of its database on this computer, and why the last try to get one failed. */
    backup: Backup | null
    backupProblem: Notice | null
    /** Set if this app is newer. The versions may be alike, for two builds of one. */
    upgrade: { from: string; to: string } | null
  } | null
}

export interface ComputerStatus {
  /** Null while the controller runs here. */
  remote: RemoteView | null
  work: 'move' | 'takeBack' | 'takeOver' | 'upgrade' | null
  step: MoveStep | null
  /** The nodes from which a former controller has yet to be cleared. */
  leftovers: string[]
}

export interface ComputerResults {
  'computer.status': ComputerStatus
  'computer.join': { member: string }
  'computer.enrol': EnrolmentOutcome[]
}
