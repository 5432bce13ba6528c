import type { Transport } from '../contract/api'
import { MEMBER_LIMITS } from '../model/member-limits'
import type { Member } from '../model/members'
import { Refusal, type Problem } from '../model/notices'
import type { Services } from './call'
import type { Surroundings } from './context'
import { DoorKeeper } from './door'
import { UploadSpace } from './files/upload-space'
import { Lab } from './lab'
import { LabSession } from './session'
import { SubmissionRates } from './submission-rates'

/** Who is calling. A transport sets it, and nothing in a request can change it. */
export type Actor =
  /** The account that the controller runs under, which is the lab's first admin. */
  | { kind: 'owner' }
  /** Whoever has this key now, so that a rename changes nothing and a name alone gives nothing. */
  | { kind: 'key'; fingerprint: string }

export interface Session extends Transport {
  close(): void
}

/** The one door to the lab. */
export class Controller {
  private readonly lab: Lab
  private readonly services: Services
  private readonly byKey = new Set<LabSession>()

  constructor(surroundings: Surroundings) {
    const lab = (this.lab = new Lab(surroundings))
    this.services = {
      lab,
      door: new DoorKeeper(lab),
      rates: new SubmissionRates(lab),
      space: new UploadSpace(lab),
    }
    lab.members.onChange = () => {
      for (const session of this.byKey) session.endIfRemoved()
    }
    lab.open()
    void this.services.door.follow()
  }

  /** Throws for a key that may not connect. `onEnd` hears when the key or its member is removed. */
  openSession(actor: Actor, onEnd: (why: Problem) => void = () => {}): Session {
    const { members } = this.lab
    if (actor.kind === 'owner') return new LabSession(this.services, () => members.owner, { onEnd })
    const member = members.holding(actor.fingerprint)
    this.checkMayConnect(member)
    const identify = () => (members.holding(actor.fingerprint) === member ? member : undefined)
    const session = new LabSession(this.services, identify, {
      onEnd,
      onClose: () => this.byKey.delete(session),
    })
    this.byKey.add(session)
    return session
  }

  close(): void {
    this.services.door.close()
    this.lab.close()
  }

  private checkMayConnect(member: Member | undefined): void {
    if (!member) throw new Refusal('unknownKey', {})
    const most = MEMBER_LIMITS.connections
    const open = [...this.byKey].filter((session) => session.identify() === member)
    if (open.length >= most && !this.lab.members.isOwner(member))
      throw new Refusal('tooManyConnections', { most })
  }
}
